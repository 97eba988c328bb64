package retsim.adapter;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One call of Iceberg's {@code remove_orphan_files}, and the table that it runs on. Code that does
 * not spare hidden files declares the setting "removes_hidden_files".
 *
 * @param files the storage listing
 */
public record
    Orphans(Instant now, Instant olderThan, Map<String, String> properties, String location,
        List<Vacuum.Snapshot> snapshots, Map<String, Vacuum.Ref> refs, List<Vacuum.File> files) {
  public Orphans {
    Json.required(now, "now");
    Json.required(olderThan, "older_than");
    Json.required(location, "location");
    properties = requireNonNullElse(properties, Map.of());
    snapshots = requireNonNullElse(snapshots, List.of());
    refs = requireNonNullElse(refs, Map.of());
    files = requireNonNullElse(files, List.of());
  }

  /** @param orphans the files that were deleted, spelt as the listing spells them */
  public record Reply(List<String> orphans) {}
}
