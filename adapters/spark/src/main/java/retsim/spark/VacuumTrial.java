package retsim.spark;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.exceptions.ValidationException;
import retsim.adapter.Unsupported;
import retsim.adapter.Vacuum;

/** Builds a request's table and listing, runs VACUUM on them, and looks at what is gone. */
final class VacuumTrial {
  private static final String TABLE = "trial.vacuum";
  private static final int MOST_FILES = 1_000;

  private final Engine engine;
  private final Vacuum request;
  private final List<File> created = new ArrayList<>();
  private final Set<String> gone = new HashSet<>();

  VacuumTrial(Engine engine, Vacuum request) {
    this.engine = engine;
    this.request = request;
  }

  Vacuum.Reply run() throws IOException {
    VacuumStatement statement = VacuumStatement.parse(request.statement());
    if (request.files().size() > MOST_FILES) {
      throw new Unsupported("a table this large takes too long to build");
    }
    engine.enter(request.now(), request.sessionZone());
    try {
      requireOneStore();
      HistoryTable table = new HistoryTable(engine, TABLE, request);
      createListedFiles();
      Storage.setOutOfQuota(request.outOfQuota());
      return observe(new VacuumCommand(engine, statement, TABLE), table);
    } catch (IllegalArgumentException | ValidationException | FileSystemException e) {
      throw new Unsupported("no real table is like this: " + Engine.describe(e));
    } finally {
      Storage.setOutOfQuota(false);
      Storage.forgetSpellings();
      created.forEach(VacuumTrial::removeWithEmptyParents);
      engine.discard(TABLE);
    }
  }

  private Vacuum.Reply observe(VacuumCommand command, HistoryTable table) {
    String error = failureOf(command::removeOrphans);
    List<String> orphans = newlyGone();
    if (error == null) error = failureOf(command::expireSnapshots);
    return new Vacuum.Reply(orphans, table.expiredSnapshots(), newlyGone(), List.of(), error);
  }

  private static String failureOf(Runnable step) {
    try {
      step.run();
      return null;
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      return Engine.describe(e);
    }
  }

  private List<String> newlyGone() {
    List<String> paths = new ArrayList<>();
    for (Vacuum.File file : request.files()) {
      if (!Storage.fileAt(file.path()).exists() && gone.add(file.path())) paths.add(file.path());
    }
    return paths;
  }

  /** {@link Storage} is a single store, so every spelling in the request must name the same one. */
  private void requireOneStore() {
    List<String> paths = new ArrayList<>(List.of(request.location()));
    request.files().forEach(file -> paths.add(file.path()));
    request.snapshots().forEach(snapshot -> paths.addAll(snapshot.files()));
    Set<String> schemes = new HashSet<>();
    Set<String> authorities = new HashSet<>();
    for (String path : paths) {
      URI uri = new Path(path).toUri();
      if (uri.getScheme() == null) continue;
      if (!Storage.SCHEMES.contains(uri.getScheme())) {
        throw new Unsupported("no file system for " + uri.getScheme());
      }
      schemes.add(uri.getScheme().toLowerCase(Locale.ROOT).replaceFirst("^s3[an]$", "s3"));
      String authority = Objects.toString(uri.getAuthority(), "");
      authorities.add(
          request.aliases().getOrDefault(authority, authority).toLowerCase(Locale.ROOT));
    }
    if (schemes.size() > 1 || authorities.size() > 1) throw new Unsupported("more than one store");
    long distinct = request.files().stream().map(f -> Storage.fileAt(f.path())).distinct().count();
    if (distinct < request.files().size()) throw new Unsupported("one file is listed twice");
  }

  /** They stay empty, as neither procedure opens a data file. */
  private void createListedFiles() throws IOException {
    Storage.fileAt(request.location()).mkdirs();
    for (Vacuum.File listed : request.files()) {
      File file = Storage.fileAt(listed.path());
      file.getParentFile().mkdirs();
      Files.createFile(file.toPath());
      created.add(file);
      // Hadoop has no unknown time; a store that lacks one reports 0.
      Instant modifiedAt = Objects.requireNonNullElse(listed.modifiedAt(), Instant.EPOCH);
      Files.setLastModifiedTime(file.toPath(), FileTime.from(modifiedAt));
      Storage.listAs(listed.path());
    }
  }

  /** Stops at the scratch folder, which holds the warehouse and so is never empty. */
  private static void removeWithEmptyParents(File file) {
    file.delete();
    File folder = file.getParentFile();
    while (folder.delete()) folder = folder.getParentFile();
  }
}
