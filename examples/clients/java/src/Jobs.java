import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import retsim.adapter.Adapter;

/** Iceberg Java's expiry and append, in an adapter so that the JVM starts only once. */
public final class Jobs {
  private Jobs() {}

  private static void run(Map<String, String> env) throws Exception {
    try (RESTCatalog catalog = new RESTCatalog()) {
      catalog.initialize("lake",
          Map.of(
              "uri", env.get("RETSIM_CATALOG"), "io-impl", "org.apache.iceberg.aws.s3.S3FileIO"));
      Table table = catalog.loadTable(TableIdentifier.parse(env.get("RETSIM_TABLE")));
      if (env.get("RETSIM_JOB").equals("expire")) {
        long cutoff = Long.parseLong(env.get("RETSIM_OLDER_THAN_MS"));
        table.expireSnapshots().expireOlderThan(cutoff).commit();
        return;
      }
      // Nothing reads the rows, so an empty file stands for them.
      String path = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
      table.io().newOutputFile(path).createOrOverwrite().close();
      var file = DataFiles.builder(table.spec()).withPath(path).withFileSizeInBytes(0);
      table.newAppend().appendFile(file.withRecordCount(1).build()).commit();
    }
  }

  public static void main(String[] arguments) throws Exception {
    new Adapter("Iceberg Java").client(Jobs::run).serve();
  }
}
