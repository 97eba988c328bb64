// iceberg-go's expiry and orphan removal.
package main

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/apache/iceberg-go/catalog"
	"github.com/apache/iceberg-go/catalog/rest"
	_ "github.com/apache/iceberg-go/io/gocloud/s3"
	"github.com/apache/iceberg-go/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, job := context.Background(), os.Getenv("RETSIM_JOB")
	lake := must(rest.NewCatalog(ctx, "lake", os.Getenv("RETSIM_CATALOG")))
	loaded := must(lake.LoadTable(ctx, catalog.ToIdentifier(os.Getenv("RETSIM_TABLE"))))
	age := time.Since(must(time.Parse(time.RFC3339, os.Getenv("RETSIM_OLDER_THAN"))))
	if job != "orphans" {
		transaction := loaded.NewTransaction()
		must(0, transaction.ExpireSnapshots(table.WithOlderThan(age)))
		loaded = must(transaction.Commit(ctx))
	}
	if job != "expire" {
		must(loaded.DeleteOrphanFiles(ctx, table.WithFilesOlderThan(age)))
	}
}
