package retsim.adapter;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One call of Iceberg's {@code expire_snapshots}, and the table that it runs on.
 *
 * @param retainLast null if the call does not give it
 * @param files the storage listing
 */
public record Expire(Instant now, Instant olderThan, Integer retainLast,
    Map<String, String> properties, String location, List<Vacuum.Snapshot> snapshots,
    Map<String, Vacuum.Ref> refs, List<Vacuum.File> files) {
  public Expire {
    Json.required(now, "now");
    Json.required(olderThan, "older_than");
    Json.required(location, "location");
    properties = requireNonNullElse(properties, Map.of());
    snapshots = requireNonNullElse(snapshots, List.of());
    refs = requireNonNullElse(refs, Map.of());
    files = requireNonNullElse(files, List.of());
  }

  /** @param expiredFiles empty for code that declares the setting "expiry_leaves_files" */
  public record Reply(List<String> expiredSnapshots, List<String> expiredFiles) {}
}
