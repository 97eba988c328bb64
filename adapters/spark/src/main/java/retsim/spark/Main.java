package retsim.spark;

import java.io.File;
import java.nio.file.Files;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Row;
import retsim.adapter.Adapter;
import retsim.adapter.Refused;

/** OpenHouse's retention and VACUUM on real Spark and Iceberg, behind retsim's protocol. */
public final class Main {
  /** Beyond the protocol: any statement, VACUUM included, on tables that outlive the request. */
  record Sql(Instant now, String statement, ZoneId sessionZone) {}

  private Main() {}

  public static void main(String[] args) throws Exception {
    Adapter adapter = new Adapter("spark");
    boolean temporary = args.length == 0;
    File folder = temporary ? Files.createTempDirectory("retsim-").toFile() : new File(args[0]);
    try (Engine engine = new Engine(folder.getAbsoluteFile())) {
      adapter.zone(Main::isZone)
          .retention(run -> new RetentionJob(engine, run).answer())
          .vacuum(request -> new VacuumTrial(engine, request).run())
          .op("retention_rows", RetentionJob.RowsRequest.class,
              request -> new RetentionJob(engine, request.run()).onRows(request.rows()))
          .op("sql", Sql.class, request -> Map.of("rows", sql(engine, request)))
          .op("large_table", LargeTable.class, request -> request.write(engine))
          .serve();
    } finally {
      if (temporary) FileUtils.deleteDirectory(folder);
    }
  }

  private static boolean isZone(String text) {
    try {
      ZoneId.of(text);
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }

  private static List<List<String>> sql(Engine engine, Sql request) {
    engine.enter(request.now(), Objects.requireNonNullElse(request.sessionZone(), ZoneOffset.UTC));
    try {
      if (!request.statement().startsWith("VACUUM ")) {
        return engine.sql(request.statement()).stream().map(Main::cells).toList();
      }
      VacuumStatement statement = VacuumStatement.parse(request.statement());
      VacuumCommand command = new VacuumCommand(engine, statement, statement.table());
      command.removeOrphans();
      command.expireSnapshots();
      return List.of();
    } catch (Exception e) {
      throw new Refused(Engine.describe(e));
    }
  }

  private static List<String> cells(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> Objects.toString(row.get(i), null))
        .toList();
  }
}
