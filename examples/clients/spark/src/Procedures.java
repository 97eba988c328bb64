import java.util.Map;
import org.apache.spark.sql.SparkSession;
import retsim.adapter.Adapter;

/** Spark's expire_snapshots and remove_orphan_files, in an adapter so that Spark starts once. */
public final class Procedures {
  private Procedures() {}

  public static void main(String[] arguments) throws Exception {
    Adapter adapter = new Adapter("Spark");
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "rest")
            .config("spark.sql.catalog.lake.uri", System.getenv("RETSIM_CATALOG"))
            .config("spark.sql.catalog.lake.cache-enabled", false)
            .getOrCreate();
    spark.sparkContext().setLogLevel("OFF");
    adapter.client(env -> run(spark, env)).serve();
    spark.stop();
  }

  private static void run(SparkSession spark, Map<String, String> env) {
    String job = env.get("RETSIM_JOB");
    String given = "table => '%s', older_than => TIMESTAMP '%s'".formatted(
        env.get("RETSIM_TABLE"), env.get("RETSIM_OLDER_THAN"));
    if (!job.equals("orphans")) spark.sql("CALL lake.system.expire_snapshots(" + given + ")");
    if (!job.equals("expire")) {
      spark.sql("CALL lake.system.remove_orphan_files(" + given + ", prefix_listing => true)");
    }
  }
}
