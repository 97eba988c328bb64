package retsim.adapter;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/**
 * One VACUUM statement, and the table that it runs on.
 *
 * @param files the storage listing
 * @param aliases authorities that name the same store
 */
public record Vacuum(Instant now, String statement, ZoneId sessionZone,
    Map<String, String> properties, String location, List<Snapshot> snapshots,
    Map<String, Ref> refs, List<File> files, Map<String, String> aliases, boolean outOfQuota) {
  public Vacuum {
    Json.required(now, "now");
    Json.required(statement, "statement");
    Json.required(location, "location");
    sessionZone = requireNonNullElse(sessionZone, ZoneOffset.UTC);
    properties = requireNonNullElse(properties, Map.of());
    snapshots = requireNonNullElse(snapshots, List.of());
    refs = requireNonNullElse(refs, Map.of());
    files = requireNonNullElse(files, List.of());
    aliases = requireNonNullElse(aliases, Map.of());
  }

  /**
   * @param parent null for a first snapshot
   * @param files every file that the snapshot needs
   */
  public record Snapshot(String id, String parent, Instant at, List<String> files) {}

  public enum RefType { BRANCH, TAG }

  /** A limit that the ref does not set is null. */
  public record Ref(String snapshot, RefType type, Long maxRefAgeMs, Long maxSnapshotAgeMs,
      Long minSnapshotsToKeep) {}

  /** @param modifiedAt null where the store does not say */
  public record File(String path, Instant modifiedAt) {}

  /**
   * Paths are spelt as the listing spells them.
   *
   * @param moved the files that went to the backup
   * @param error why the command stopped part-way, else null
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Reply(List<String> orphans, List<String> expiredSnapshots,
      List<String> expiredFiles, List<String> moved, String error) {}
}
