package retsim.spark;

import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.DateTimeUtil;
import retsim.adapter.Refused;
import retsim.adapter.Retention;

/**
 * OpenHouse's retention job, defects included. Spark computes the DELETE's cutoff and java.time the
 * backup's, each in its own way.
 */
final class RetentionJob {
  /** Beyond the protocol: the run on a table of these labels or timestamps, null among them. */
  record RowsRequest(Retention run, List<String> rows) {}

  /**
   * Rows are given by their index in the request.
   *
   * @param rewritten whether the DELETE had to write files
   * @param backup what the backup lists; null if its cutoff throws
   * @param failure why the DELETE failed, else null
   */
  record
      RowsReply(List<Integer> deleted, boolean rewritten, RowTable.Listing backup, String failure) {
  }

  private static final String TABLE = "trial.retention";

  private final Engine engine;
  private final Retention run;
  private final boolean onLabels;

  RetentionJob(Engine engine, Retention run) {
    if (run.count() < 1 || run.count() > Integer.MAX_VALUE) {
      throw new Refused("the count must be a positive 32-bit integer");
    }
    this.engine = engine;
    this.run = run;
    onLabels = run.column() == Retention.Column.LABEL;
    engine.enter(run.now(), run.sessionZone());
  }

  /** The protocol names no rows for a timestamp column, so only labels meet a real DELETE here. */
  Retention.Reply answer() throws IOException {
    Retention.Reply reply = Retention.Reply.deleting(deleteBefore()).backingUp(backupBefore());
    if (!onLabels || run.labels().isEmpty()) return reply;
    return reply.dropping(onRows(run.labels()).deleted().stream().map(run.labels()::get).toList());
  }

  RowsReply onRows(List<String> rows) throws IOException {
    PartitionSpec spec = onLabels ? RowTable.byLabel() : RowTable.byTime(run.granularity());
    try {
      RowTable table = new RowTable(engine, TABLE, spec, rows);
      Object backupBefore = backupBefore();
      RowTable.Listing backup =
          backupBefore == null ? null : table.listBefore(literal(backupBefore));
      String failure = delete();
      Set<Integer> left = table.readIds();
      List<Integer> deleted =
          IntStream.range(0, rows.size()).filter(id -> !left.contains(id)).boxed().toList();
      return new RowsReply(deleted, table.wasRewritten(), backup, failure);
    } finally {
      engine.discard(TABLE);
    }
  }

  /** The pattern is pasted in unescaped and the clock has no offset, as in OpenHouse. */
  private String cutoffSql() {
    String steppedBack = "timestamp '%s' - INTERVAL %d %ss".formatted(
        run.now().atZone(run.zoneOrUtc()).toLocalDateTime(), run.count(), run.granularity());
    return onLabels
        ? "cast(date_format(%s, '%s') as string)".formatted(steppedBack, run.pattern())
        : "date_trunc('%s', %s)".formatted(run.granularity(), steppedBack);
  }

  private String delete() {
    try {
      engine.sql("DELETE FROM %s WHERE %s < %s".formatted(TABLE, RowTable.COLUMN, cutoffSql()));
      return null;
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      return Engine.describe(e);
    }
  }

  /** A label, an instant, or null where Spark throws or computes NULL. */
  private Object deleteBefore() {
    try {
      // A select from VALUES is folded by the planner, which spares a Spark job.
      String query = "SELECT %s FROM VALUES (0)".formatted(cutoffSql());
      return engine.sql(query).get(0).get(0);
    } catch (Exception e) {
      return null;
    }
  }

  /** A label, an instant, or null where java.time throws. */
  private Object backupBefore() {
    ChronoUnit unit = run.granularity().unit();
    try {
      ZonedDateTime cutoff =
          run.now().atZone(run.zoneOrUtc()).minus(unit.getDuration().multipliedBy(run.count()));
      return onLabels ? DateTimeFormatter.ofPattern(run.pattern(), Locale.US).format(cutoff)
                      : cutoff.truncatedTo(unit).toInstant();
    } catch (DateTimeException | IllegalArgumentException e) {
      return null;
    }
  }

  private static Object literal(Object cutoff) {
    return cutoff instanceof Instant at ? DateTimeUtil.microsFromInstant(at) : cutoff;
  }
}
