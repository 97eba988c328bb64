package retsim.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/**
 * Beyond the protocol: a table for benchmarks, with one append an hour until {@code now} and a
 * partition a day. Each append leaves one orphan behind. The data files exist, but are empty.
 */
record LargeTable(Instant now, String name, int snapshots, int filesPerSnapshot) {
  record Reply(String location) {}

  Reply write(Engine engine) throws IOException {
    engine.enter(timeOf(0), ZoneOffset.UTC);
    Table table = engine.create(name, RowTable.byLabel());
    // One transaction, so that the growing metadata file is not rewritten for every snapshot.
    Transaction transaction = table.newTransaction();
    for (int snapshot = 0; snapshot < snapshots; snapshot++) {
      Instant at = timeOf(snapshot);
      engine.enter(at, ZoneOffset.UTC);
      String partition = RowTable.COLUMN + "=" + at.atZone(ZoneOffset.UTC).toLocalDate();
      String prefix = "%s/data/%s/%05d-".formatted(table.location(), partition, snapshot);
      AppendFiles append = transaction.newAppend();
      for (int file = 0; file < filesPerSnapshot; file++) {
        append.appendFile(DataFiles.builder(table.spec())
                .withPath(touch(prefix + file + ".parquet", at))
                .withPartitionPath(partition)
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build());
      }
      append.commit();
      touch(prefix + "orphan.parquet", at);
    }
    transaction.commitTransaction();
    return new Reply(table.location());
  }

  private Instant timeOf(int snapshot) {
    return now.minus(Duration.ofHours(snapshots - snapshot));
  }

  private static String touch(String path, Instant at) throws IOException {
    File file = Storage.fileAt(path);
    Files.createDirectories(file.toPath().getParent());
    Files.createFile(file.toPath());
    file.setLastModified(at.toEpochMilli());
    return path;
  }
}
