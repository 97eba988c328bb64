package retsim.spark;

import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One local Spark session, whose default catalog keeps Iceberg tables in {@link Storage}. */
final class Engine implements AutoCloseable {
  // A hidden name, so that no request's orphan removal can list it.
  private static final String WAREHOUSE = "s3://lake/_warehouse";

  private final SparkSession spark;
  private final HadoopCatalog catalog;
  private ZonedDateTime clock;

  Engine(File scratch) throws IOException, IllegalAccessException {
    IcebergClock.install();
    Storage.mount(scratch);
    SparkSession.Builder builder = SparkSession.builder();
    for (String scheme : Storage.SCHEMES) {
      builder.config("spark.hadoop.fs." + scheme + ".impl", Storage.class.getName());
    }
    // Or the real local file system could be served from Hadoop's cache.
    builder.config("spark.hadoop.fs.file.impl.disable.cache", true);
    spark = builder.master(System.getProperty("spark.master", "local[1]"))
                .config("spark.ui.enabled", false)
                .config("spark.ui.showConsoleProgress", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.extensions", IcebergSparkSessionExtensions.class.getName())
                .config("spark.sql.defaultCatalog", "lake")
                .config("spark.sql.catalog.lake", SparkCatalog.class.getName())
                .config("spark.sql.catalog.lake.type", "hadoop")
                .config("spark.sql.catalog.lake.warehouse", WAREHOUSE)
                .config("spark.sql.catalog.lake.cache-enabled", false)
                .config("spark.sql.datetime.java8API.enabled", true)
                // A local scheduler never comes back to a task that waits for a better host.
                .config("spark.locality.wait", 0)
                .config("spark.sql.shuffle.partitions",
                    Integer.getInteger("spark.sql.shuffle.partitions", 1))
                .config("spark.sql.adaptive.enabled", false)
                .getOrCreate();
    catalog = new HadoopCatalog(spark.sparkContext().hadoopConfiguration(), WAREHOUSE);
  }

  /** Sets the time and the session's zone for the statements that follow. */
  void enter(Instant now, ZoneId sessionZone) {
    clock = now.atZone(sessionZone);
    IcebergClock.set(now);
    spark.conf().set("spark.sql.session.timeZone", sessionZone.getId());
  }

  /** The time, in the session's zone. */
  ZonedDateTime clock() {
    return clock;
  }

  List<Row> sql(String statement) {
    return spark.sql(statement).collectAsList();
  }

  Table load(String name) {
    return catalog.loadTable(TableIdentifier.parse(name));
  }

  Table create(String name, PartitionSpec spec) {
    return catalog.createTable(TableIdentifier.parse(name), spec.schema(), spec);
  }

  /** Removes the table's folder without reading it, so the table need not be sound. */
  void discard(String name) throws IOException {
    FileUtils.deleteDirectory(Storage.fileAt(WAREHOUSE + "/" + name.replace('.', '/')));
  }

  /** The first line of an engine's failure. The rest is a query plan or a stack trace. */
  static String describe(Exception failure) {
    return failure.toString().replaceFirst(": \\s+", ": ").lines().findFirst().orElseThrow();
  }

  @Override
  public void close() {
    spark.stop();
  }
}
