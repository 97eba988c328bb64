import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;

/**
 * A client that sends random commits both to retsim and to Iceberg's own CatalogHandlers, and
 * compares each status and each resulting table. Its arguments are a file for its findings, and a
 * seed.
 */
public final class CatalogCheck {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final URI TABLE =
      URI.create(System.getenv("RETSIM_CATALOG") + "/v1/namespaces/db/tables/t");
  private static final List<String> REFS = List.of("main", "main", "dev", "audit", "new");

  private final Random random;
  private TableMetadata table;

  private CatalogCheck(long seed) throws Exception {
    random = new Random(seed);
    table = TableMetadataParser.fromJson(served().toString());
  }

  private static JsonNode served() throws Exception {
    var reply =
        HTTP.send(HttpRequest.newBuilder(TABLE).build(), HttpResponse.BodyHandlers.ofString());
    return JSON.readTree(reply.body()).get("metadata");
  }

  private long someSnapshot() {
    var all = table.snapshots();
    if (all.isEmpty() || random.nextInt(10) == 0) return 404;
    return all.get(random.nextInt(all.size())).snapshotId();
  }

  private String someRef() {
    return REFS.get(random.nextInt(REFS.size()));
  }

  private String requirement() {
    boolean holds = random.nextInt(6) > 0;
    String name = someRef();
    Long actual = table.ref(name) == null ? null : table.ref(name).snapshotId();
    String number = "{'type':'assert-%1$s','%1$s':%2$d}";
    int off = holds ? 0 : 1;
    return switch (random.nextInt(10)) {
      case 0 ->
        "{'type':'assert-table-uuid','uuid':'%s'}".formatted(holds ? table.uuid() : "other");
      case 1 -> number.formatted("current-schema-id", off);
      case 2 -> number.formatted("default-spec-id", off);
      case 3 -> number.formatted("last-assigned-field-id", table.lastColumnId() + off);
      case 4 ->
        number.formatted("last-assigned-partition-id", table.lastAssignedPartitionId() + off);
      default ->
        "{'type':'assert-ref-snapshot-id','ref':'%s','snapshot-id':%s}".formatted(name,
            holds                      ? actual
                : random.nextBoolean() ? null
                                       : Long.valueOf(someSnapshot()));
    };
  }

  private String setRef(String name, long id) {
    boolean isTag = !name.equals("main") && random.nextBoolean();
    String limit = List.of("", "", "", ",'max-ref-age-ms':9000000000", ",'min-snapshots-to-keep':2",
                           ",'max-snapshot-age-ms':0")
                       .get(random.nextInt(6));
    return "{'action':'set-snapshot-ref','ref-name':'%s','snapshot-id':%d,'type':'%s'%s}"
        .formatted(name, id, isTag ? "tag" : "branch", limit);
  }

  private String addSnapshot(long id) {
    long sequence = table.lastSequenceNumber() + (random.nextInt(8) == 0 ? 0 : 1);
    return ("{'action':'add-snapshot','snapshot':{'snapshot-id':%d,'parent-snapshot-id':%d,"
        + "'sequence-number':%d,'timestamp-ms':%d,'manifest-list':'s3://lake/%1$d.avro',"
        + "'summary':{'operation':'append'},'schema-id':0}}")
        .formatted(id, someSnapshot(), sequence, System.currentTimeMillis());
  }

  private String update(int kind) {
    long fresh = random.nextInt(12) == 0 ? someSnapshot() : random.nextLong(1000, Long.MAX_VALUE);
    String statistics =
        "{'snapshot-id':%d,'statistics-path':'s3://lake/%d','file-size-in-bytes':9".formatted(
            someSnapshot(), random.nextInt(99));
    return switch (kind) {
      case 0 -> addSnapshot(fresh == 404 ? 405 : fresh);
      case 1 -> addSnapshot(fresh == 404 ? 405 : fresh) + "," + setRef(someRef(), fresh);
      case 2 -> setRef(someRef(), someSnapshot());
      case 3 -> "{'action':'remove-snapshots','snapshot-ids':[%d]}".formatted(someSnapshot());
      case 4 -> "{'action':'remove-snapshot-ref','ref-name':'%s'}".formatted(someRef());
      case 5 ->
        "{'action':'set-properties','updates':{'k%d':'%d'}}".formatted(random.nextInt(2), fresh);
      case 6 -> "{'action':'remove-properties','removals':['k0']}";
      case 7 ->
        "{'action':'set-statistics','statistics':" + statistics
            + ",'file-footer-size-in-bytes':4,'blob-metadata':[]}}";
      case 8 -> "{'action':'set-partition-statistics','partition-statistics':" + statistics + "}}";
      default -> "{'action':'remove-statistics','snapshot-id':%d}".formatted(someSnapshot());
    };
  }

  private String commit() {
    List<String> requirements = new ArrayList<>();
    for (int left = random.nextInt(3); left > 0; left--) requirements.add(requirement());
    // Like a real client's, a commit adds at most one snapshot, and first.
    List<String> updates =
        new ArrayList<>(List.of(update(random.nextInt(3) == 0 ? 1 : random.nextInt(10))));
    if (random.nextBoolean()) updates.add(update(random.nextBoolean() ? 3 : random.nextInt(3, 10)));
    return "{'requirements':%s,'updates':%s}".formatted(requirements, updates).replace('\'', '"');
  }

  private static <T> T proxy(Class<T> type, java.lang.reflect.InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private int commitToIceberg(String body) {
    TableOperations operations = proxy(TableOperations.class, (_, method, arguments) -> {
      if (!method.getName().equals("commit")) return table;
      table = TableMetadata.buildFrom((TableMetadata) arguments[1]).discardChanges().build();
      return null;
    });
    Catalog catalog = proxy(Catalog.class, (_, _, _) -> new BaseTable(operations, "t"));
    try {
      CatalogHandlers.updateTable(
          catalog, TableIdentifier.of("db", "t"), UpdateTableRequestParser.fromJson(body));
      return 200;
    } catch (CommitFailedException _) {
      return 409;
    } catch (ValidationException | IllegalArgumentException _) {
      return 400;
    }
  }

  /** Without what depends on a clock or on file names, and with unordered lists sorted. */
  private static String comparable(TableMetadata metadata) throws Exception {
    ObjectNode json = (ObjectNode) JSON.readTree(TableMetadataParser.toJson(metadata));
    json.remove(List.of("last-updated-ms", "metadata-log"));
    json.get("snapshot-log").forEach(entry -> ((ObjectNode) entry).remove("timestamp-ms"));
    for (String key : List.of("statistics", "partition-statistics")) {
      json.putPOJO(key,
          StreamSupport.stream(json.get(key).spliterator(), false)
              .map(JsonNode::toString)
              .sorted()
              .toList());
    }
    for (String key : List.of("refs", "properties")) {
      json.putPOJO(key, JSON.convertValue(json.get(key), TreeMap.class));
    }
    return JSON.writeValueAsString(json);
  }

  private String check(int commits) throws Exception {
    Map<Integer, Integer> statuses = new TreeMap<>();
    for (int index = 0; index < commits; index++) {
      String body = commit();
      var post =
          HttpRequest.newBuilder(TABLE).POST(HttpRequest.BodyPublishers.ofString(body)).build();
      var reply = HTTP.send(post, HttpResponse.BodyHandlers.ofString());
      int status = commitToIceberg(body);
      String expected = status + " " + comparable(table);
      String actual =
          reply.statusCode() + " " + comparable(TableMetadataParser.fromJson(served().toString()));
      if (!actual.equals(expected)) {
        return "commit %d differs: %s%nIceberg: %s%nretsim:  %s%n".formatted(
            index, body, expected, actual);
      }
      statuses.merge(status, 1, Integer::sum);
    }
    return (statuses.size() == 3 ? "agreed" : "too few kinds of reply") + " " + statuses + "\n";
  }

  public static void main(String[] arguments) throws Exception {
    Files.writeString(
        Path.of(arguments[0]), new CatalogCheck(Long.parseLong(arguments[1])).check(600));
  }
}
