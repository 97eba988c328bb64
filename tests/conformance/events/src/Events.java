import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** Each event of a scenario, with the calls of Iceberg's library that it stands for. */
final class Events {
  /** `keys` are those of the scenario's event, from `do` on. */
  record Event(String keys, Consumer<Table> run) {}

  enum Kind {
    WRITE,
    STAGE,
    WRITE_TO_BRANCH,
    OVERWRITE,
    OVERWRITE_ALL,
    COMPACT,
    TAG,
    BRANCH,
    ROLLBACK,
    PUBLISH,
    EXPIRE,
    RETENTION
  }

  static final String NOW = "2026-08-10T12:00Z";
  static final String KEEP = "7d";
  private static final String CUTOFF = "2026-08-03";
  private static final String TODAY = "2026-08-10";
  static final List<String> LABELS = List.of("2026-08-01", "2026-08-09", TODAY);

  private final Random random;
  private final Map<Long, String> names;

  Events(Random random, Map<Long, String> names) {
    this.random = random;
    this.names = names;
  }

  /** Null if the table gives such an event nothing to do. */
  Event make(Kind kind, Table table) {
    if (table.currentSnapshot() == null)
      return null;
    String label = LABELS.get(random.nextInt(LABELS.size()));
    DataFile file = file(table, label, 1);
    Snapshot target = anySnapshot(table);
    long id = target.snapshotId();
    String snapshot = "snapshot: " + names.get(id);
    String branch = table.refs().containsKey("audit") ? "other" : "audit";
    int kept = 1 + random.nextInt(3);
    return switch (kind) {
      case WRITE ->
        new Event("write, labels: " + label, t -> t.newAppend().appendFile(file).commit());
      case STAGE ->
        new Event("write, staged: true, labels: " + label,
            t -> t.newAppend().appendFile(file).stageOnly().commit());
      case WRITE_TO_BRANCH ->
        !table.refs().containsKey("audit")
            ? null
            : new Event("write, branch: audit, labels: " + label,
                  t -> t.newAppend().appendFile(file).toBranch("audit").commit());
      case OVERWRITE ->
        new Event(
            "overwrite, labels: " + label, t -> t.newReplacePartitions().addFile(file).commit());
      case OVERWRITE_ALL -> new Event("overwrite", Events::overwriteAll);
      case COMPACT -> files(table).isEmpty() ? null : new Event("compact", Events::compact);
      case TAG ->
        new Event(
            "tag, name: v1, " + snapshot, t -> t.manageSnapshots().createTag("v1", id).commit());
      case BRANCH ->
        new Event("branch, name: %s, %s".formatted(branch, snapshot),
            t -> t.manageSnapshots().createBranch(branch, id).commit());
      case ROLLBACK ->
        new Event("rollback, " + snapshot, t -> t.manageSnapshots().rollbackTo(id).commit());
      // Iceberg can also cherry-pick some overwrites, which retsim does not model.
      case PUBLISH ->
        target.operation().equals(DataOperations.OVERWRITE)
            ? null
            : new Event("publish, " + snapshot, t -> t.manageSnapshots().cherrypick(id).commit());
      case EXPIRE ->
        new Event("expiry-call, older_than: +1d, retain_last: " + kept, t -> expire(t, kept));
      // With nothing to drop Iceberg would commit an empty snapshot, and retsim none.
      case RETENTION ->
        files(table).stream().noneMatch(f -> label(f).compareTo(CUTOFF) < 0)
            ? null
            : new Event("retention",
                  t
                  -> t.newDelete().deleteFromRowFilter(Expressions.lessThan("p", CUTOFF)).commit());
    };
  }

  static DataFile file(Table table, String label, long rows) {
    return DataFiles.builder(table.spec())
        .withPath("/data/" + UUID.randomUUID())
        .withFormat(FileFormat.PARQUET)
        .withPartitionPath("p=" + label)
        .withFileSizeInBytes(1)
        .withRecordCount(rows)
        .build();
  }

  static String label(DataFile file) {
    return file.partition().get(0, CharSequence.class).toString();
  }

  /** What a scan of the main branch reads. */
  static List<DataFile> files(Table table) {
    List<DataFile> files = new ArrayList<>();
    try (var tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return files;
  }

  private Snapshot anySnapshot(Table table) {
    List<Snapshot> all = new ArrayList<>();
    table.snapshots().forEach(all::add);
    return all.get(random.nextInt(all.size()));
  }

  private static void overwriteAll(Table table) {
    var overwrite = table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    overwrite.addFile(file(table, TODAY, 1)).commit();
  }

  private static void compact(Table table) {
    var rewrite = table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    Map<String, Long> rows = new HashMap<>();
    for (DataFile file : files(table)) {
      rewrite.deleteFile(file);
      rows.merge(label(file), file.recordCount(), Long::sum);
    }
    rows.forEach((label, count) -> rewrite.addFile(file(table, label, count)));
    rewrite.commit();
  }

  /** Only the metadata is compared, so no file is deleted. */
  private static void expire(Table table, int kept) {
    var expiry = table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(kept);
    expiry.deleteWith(path -> {}).commit();
  }
}
