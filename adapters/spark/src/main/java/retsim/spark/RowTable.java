package retsim.spark;

import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericAppenderFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import retsim.adapter.Retention;

/**
 * A table partitioned on its retention column, with one Parquet file for each partition. Iceberg's
 * own writer and reader handle the rows, which is far quicker than a Spark job.
 */
final class RowTable {
  static final String COLUMN = "dt";

  /** The rows in the files that a scan lists, and whether it cuts through one of the partitions. */
  record Listing(Set<Integer> rows, boolean hasResidual) {}

  private final Table table;
  private final Map<String, List<Record>> rowsByFile = new LinkedHashMap<>();

  /** A row's id is the index of its value. A value may be null. */
  RowTable(Engine engine, String name, PartitionSpec spec, List<String> values) throws IOException {
    table = engine.create(name, spec);
    boolean holdsLabels = spec.schema().findType(COLUMN).typeId() == Type.TypeID.STRING;
    Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
    for (int id = 0; id < values.size(); id++) {
      String value = values.get(id);
      Record row = GenericRecord.create(table.schema());
      row.set(0, id);
      row.set(1, holdsLabels || value == null ? value : OffsetDateTime.parse(value));
      PartitionKey key = new PartitionKey(table.spec(), table.schema());
      key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
      partitions.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
    }
    AppendFiles append = table.newFastAppend();
    for (var partition : partitions.entrySet()) {
      append.appendFile(write(partition.getKey(), partition.getValue()));
    }
    append.commit();
  }

  static PartitionSpec byLabel() {
    return partitioned(Types.StringType.get()).identity(COLUMN).build();
  }

  static PartitionSpec byTime(Retention.Granularity width) {
    PartitionSpec.Builder spec = partitioned(Types.TimestampType.withZone());
    switch (width) {
      case HOUR -> spec.hour(COLUMN);
      case DAY -> spec.day(COLUMN);
      case MONTH -> spec.month(COLUMN);
      case YEAR -> spec.year(COLUMN);
    }
    return spec.build();
  }

  Set<Integer> readIds() throws IOException {
    table.refresh();
    Set<Integer> ids = new TreeSet<>();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      rows.forEach(row -> ids.add(idOf(row)));
    }
    return ids;
  }

  /** Whether the last commit wrote files, as a delete does when it takes part of a partition. */
  boolean wasRewritten() {
    table.refresh();
    return table.history().size() > 1
        && table.currentSnapshot().addedDataFiles(table.io()).iterator().hasNext();
  }

  /** The cutoff is a label, or microseconds since the epoch. */
  Listing listBefore(Object cutoff) throws IOException {
    Set<Integer> ids = new TreeSet<>();
    boolean hasResidual = false;
    try (CloseableIterable<FileScanTask> tasks =
             table.newScan().filter(Expressions.lessThan(COLUMN, cutoff)).planFiles()) {
      for (FileScanTask task : tasks) {
        rowsByFile.get(task.file().path().toString()).forEach(row -> ids.add(idOf(row)));
        hasResidual |= task.residual() != Expressions.alwaysTrue();
      }
    }
    return new Listing(ids, hasResidual);
  }

  private static PartitionSpec.Builder partitioned(Type column) {
    return PartitionSpec.builderFor(
        new Schema(Types.NestedField.required(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, COLUMN, column)));
  }

  private static int idOf(Record row) {
    return row.get(0, Integer.class);
  }

  private DataFile write(PartitionKey partition, List<Record> rows) throws IOException {
    String path = table.location() + "/data/" + UUID.randomUUID() + ".parquet";
    OutputFile file = table.io().newOutputFile(path);
    DataWriter<Record> writer =
        new GenericAppenderFactory(table.schema(), table.spec())
            .set("write.parquet.compression-codec", "uncompressed")
            .newDataWriter(table.encryption().encrypt(file), FileFormat.PARQUET, partition);
    try (writer) {
      writer.write(rows);
    }
    rowsByFile.put(path, rows);
    return writer.toDataFile();
  }
}
