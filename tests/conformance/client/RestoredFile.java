import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;

/** Shows, with no part of retsim, that Iceberg's expiry deletes a file that was added again. */
public final class RestoredFile {
  public static void main(String[] arguments) throws Exception {
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize("lake", java.util.Map.of());
    catalog.createNamespace(Namespace.of("db"));
    Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    Table table = catalog.createTable(TableIdentifier.of("db", "t"), schema);
    String path = table.location() + "/data/a.parquet";
    table.io().newOutputFile(path).create().close();
    DataFile file = DataFiles.builder(table.spec())
                        .withPath(path)
                        .withFileSizeInBytes(0)
                        .withRecordCount(1)
                        .build();

    table.newAppend().appendFile(file).commit();
    table.newDelete().deleteFile(file).commit();
    table.newAppend().appendFile(file).commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    String needed = table.newScan().planFiles().iterator().next().file().location();
    System.out.println(((InMemoryFileIO) table.io()).fileExists(needed) ? "kept" : "lost");
    System.exit(0);
  }
}
