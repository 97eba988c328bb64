import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Types;

/**
 * Pauses each kind of event before its commit, runs each other kind, and lets the first go on. Each
 * race is saved as a scenario that expects what Iceberg did. The arguments are a folder and a seed.
 */
public final class Races {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "p", Types.StringType.get()));
  private static final int TRIES = 30;

  private final InMemoryCatalog catalog = new InMemoryCatalog();
  private final Map<Long, String> names = new HashMap<>();
  private final List<String> lines = new ArrayList<>();
  private final Random random;
  private final Events events;
  private final boolean isRest;

  private Races(Random random, boolean isRest) {
    this.random = random;
    this.isRest = isRest;
    events = new Events(random, names);
    catalog.initialize("memory", Map.of());
    catalog.createNamespace(NAME.namespace());
    Table table =
        catalog.createTable(NAME, SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("p").build(),
            Map.of("commit.retry.min-wait-ms", "1", "commit.retry.max-wait-ms", "1"));
    var append = table.newAppend();
    Events.LABELS.forEach(label -> append.appendFile(Events.file(table, label, 1)));
    append.commit();
    names.put(table.currentSnapshot().snapshotId(), "initial");
    lines.add("version: 1\ntable: {keep: %s, catalog: %s, labels: %s}\ntimeline:".formatted(
        Events.KEEP, isRest ? "rest" : "compare-and-set", Events.LABELS));
  }

  public static void main(String[] arguments) throws IOException {
    Random random = new Random(Long.parseLong(arguments[1]));
    for (boolean isRest : new boolean[] {false, true}) {
      for (Events.Kind paused : Events.Kind.values()) {
        if (!isModelledAlike(paused, isRest))
          continue;
        for (Events.Kind rival : Events.Kind.values()) {
          for (int left = racesOf(paused, rival); left > 0; --left) {
            String name =
                "%s-%s-%s-%d.yaml".formatted(isRest ? "rest" : "cas", paused, rival, left);
            Files.write(Path.of(arguments[0], name), anyRace(random, isRest, paused, rival));
          }
        }
      }
    }
  }

  /**
   * Retention may find nothing left to drop when it retries. And through a REST catalog, retsim's
   * staged write asserts that its parent is still current, which Iceberg's does not.
   */
  private static boolean isModelledAlike(Events.Kind paused, boolean isRest) {
    return paused != Events.Kind.RETENTION && !(isRest && paused == Events.Kind.STAGE);
  }

  /** How a race with expiry ends depends on the history, if the other event names a snapshot. */
  private static int racesOf(Events.Kind paused, Events.Kind rival) {
    var naming = List.of(Events.Kind.TAG, Events.Kind.ROLLBACK, Events.Kind.PUBLISH);
    if (paused == Events.Kind.EXPIRE)
      return naming.contains(rival) ? 5 : 1;
    return rival == Events.Kind.EXPIRE && naming.contains(paused) ? 5 : 1;
  }

  private static List<String> anyRace(
      Random random, boolean isRest, Events.Kind paused, Events.Kind rival) {
    for (int attempt = 0; attempt < TRIES; ++attempt) {
      Races race = new Races(random, isRest);
      race.prepare(paused, rival);
      if (race.race(paused, rival))
        return race.lines;
    }
    throw new IllegalStateException("No table let " + paused + " race with " + rival);
  }

  /** A random history, with what the two events need. */
  private void prepare(Events.Kind... racers) {
    List<Events.Kind> kinds = new ArrayList<>();
    if (List.of(racers).contains(Events.Kind.WRITE_TO_BRANCH))
      kinds.add(Events.Kind.BRANCH);
    if (List.of(racers).contains(Events.Kind.PUBLISH))
      kinds.add(Events.Kind.STAGE);
    kinds.add(Events.Kind.WRITE);
    for (int count = random.nextInt(4); count > 0; --count) {
      kinds.add(Events.Kind.values()[random.nextInt(Events.Kind.values().length)]);
    }
    for (Events.Kind kind : kinds) runWhole(events.make(kind, table()));
  }

  /** False if the first event never came to its commit, or the second had nothing to do. */
  private boolean race(Events.Kind paused, Events.Kind rival) {
    Events.Event first = events.make(paused, table());
    Events.Event second = events.make(rival, table());
    if (first == null || second == null)
      return false;
    add("do: %s, job: paused, until: commit".formatted(first.keys()));
    if (!run(first, () -> runWhole(second)))
      return false;
    add("do: resume, job: paused, " + expectation("paused"));
    return true;
  }

  private void runWhole(Events.Event event) {
    if (event == null)
      return;
    run(event, () -> {});
    String job = "job" + lines.size();
    add("do: %s, job: %s, %s".formatted(event.keys(), job, expectation(job)));
  }

  /** True if it came to a commit. */
  private boolean run(Events.Event event, Runnable rivals) {
    var operations = new PausingOperations(catalog, NAME, isRest, rivals);
    try {
      try {
        event.run().accept(new BaseTable(operations, "t"));
      } catch (CommitFailedException | PausingOperations.StartAgain conflict) {
        // Iceberg leaves it to the caller to try a new tag or branch again.
        operations.refresh();
        event.run().accept(new BaseTable(operations, "t"));
      }
    } catch (ValidationException | IllegalArgumentException | NullPointerException refusal) {
      // What a refusal leaves is compared too. The last is how a cherry-pick ends, if it retries
      // after its snapshot has expired.
    }
    return operations.hasPaused();
  }

  /** What the table holds now. A snapshot that is new is the job's. */
  private String expectation(String job) {
    Table table = table();
    List<String> snapshots = new ArrayList<>();
    table.snapshots().forEach(
        one -> snapshots.add(names.computeIfAbsent(one.snapshotId(), id -> job)));
    List<DataFile> files = Events.files(table);
    return "expect: {snapshots: %s, refs: %s, partitions: %s, rows: %d}".formatted(snapshots,
        table.refs().keySet(), new TreeSet<>(files.stream().map(Events::label).toList()),
        files.stream().mapToLong(DataFile::recordCount).sum());
  }

  private Table table() {
    return catalog.loadTable(NAME);
  }

  private void add(String keys) {
    lines.add("  - {at: %s, %s}".formatted(Events.NOW, keys));
  }
}
