package retsim.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;
import retsim.adapter.Unsupported;
import retsim.adapter.Vacuum;

/**
 * An Iceberg table with exactly a request's snapshots, refs, properties and location. Iceberg
 * writes the manifests. The metadata file is put together here, because no series of commits gives
 * every history that a request can hold. Both lie outside the location, so the listing is the
 * request's.
 */
final class HistoryTable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
  private static final long MISSING_SNAPSHOT = 1;

  private final Table table;
  private final Vacuum request;
  private final Map<String, Long> icebergIds = new HashMap<>();

  HistoryTable(Engine engine, String name, Vacuum request) throws IOException {
    this.request = request;
    table = engine.create(name, PartitionSpec.builderFor(SCHEMA).build());
    TableMetadata empty = ((HasTableOperations) table).operations().current();
    ObjectNode metadata = (ObjectNode) JSON.readTree(TableMetadataParser.toJson(empty));
    metadata.put("location", request.location());
    metadata.set("properties", JSON.valueToTree(request.properties()));
    addSnapshots(metadata);
    addRefs(metadata);
    JSON.writeValue(Storage.fileAt(empty.metadataFileLocation().replace("/v1.", "/v2.")), metadata);
  }

  List<String> expiredSnapshots() {
    table.refresh();
    return request.snapshots()
        .stream()
        .map(Vacuum.Snapshot::id)
        .filter(id -> table.snapshot(icebergIds.get(id)) == null)
        .toList();
  }

  private void addSnapshots(ObjectNode metadata) {
    Map<String, Snapshot> written = new HashMap<>();
    request.snapshots().forEach(wanted -> written.put(wanted.id(), writeManifests(wanted.files())));
    written.forEach((id, snapshot) -> icebergIds.put(id, snapshot.snapshotId()));

    ArrayNode snapshots = metadata.put("last-sequence-number", 1).putArray("snapshots");
    for (Vacuum.Snapshot wanted : request.snapshots()) {
      ObjectNode snapshot =
          snapshots.addObject()
              .put("snapshot-id", icebergIds.get(wanted.id()))
              .put("sequence-number", 1)
              .put("timestamp-ms", wanted.at().toEpochMilli())
              .put("manifest-list", written.get(wanted.id()).manifestListLocation());
      if (wanted.parent() != null) {
        snapshot.put(
            "parent-snapshot-id", icebergIds.getOrDefault(wanted.parent(), MISSING_SNAPSHOT));
      }
    }
  }

  /** A file with "deletes" in its path is entered as a position delete file, any other as data. */
  private Snapshot writeManifests(List<String> paths) {
    RowDelta change = table.newRowDelta();
    for (String path : paths) {
      if (path.contains("deletes")) {
        change.addDeletes(FileMetadata.deleteFileBuilder(table.spec())
                .ofPositionDeletes()
                .withPath(path)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build());
      } else {
        change.addRows(DataFiles.builder(table.spec())
                .withPath(path)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build());
      }
    }
    return change.apply();
  }

  private void addRefs(ObjectNode metadata) {
    ObjectNode refs = metadata.putObject("refs");
    request.refs().forEach((name, wanted) -> {
      Long snapshotId = icebergIds.get(wanted.snapshot());
      if (snapshotId == null) throw new Unsupported("Iceberg loads no ref without its snapshot");
      if (name.equals("main")) makeCurrent(metadata, snapshotId);
      ObjectNode ref = refs.putObject(name)
                           .put("snapshot-id", snapshotId)
                           .put("type", wanted.type().name().toLowerCase(Locale.ROOT));
      putIfSet(ref, "max-ref-age-ms", wanted.maxRefAgeMs());
      putIfSet(ref, "max-snapshot-age-ms", wanted.maxSnapshotAgeMs());
      putIfSet(ref, "min-snapshots-to-keep", wanted.minSnapshotsToKeep());
    });
  }

  private void makeCurrent(ObjectNode metadata, long snapshotId) {
    metadata.put("current-snapshot-id", snapshotId)
        .putArray("snapshot-log")
        .addObject()
        .put("snapshot-id", snapshotId)
        .put("timestamp-ms", request.now().toEpochMilli());
  }

  private static void putIfSet(ObjectNode ref, String key, Long limit) {
    if (limit != null) ref.put(key, limit);
  }
}
