package retsim.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneRulesProvider;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Answers retsim's protocol on standard input and output with the handlers it is given.
 *
 * <p>From its construction on, {@code System.out} goes to standard error, where it cannot corrupt a
 * reply. So construct it before starting anything that prints or sets up logging.
 */
public final class Adapter {
  /**
   * Answers one request. Throw {@link Refused} or {@link Unsupported} to decline it. Any other
   * exception ends the adapter, because passing it off as a refusal would hide a bug from the gate.
   */
  @FunctionalInterface
  public interface Handler<Request, Reply> {
    Reply answer(Request request) throws Exception;
  }

  /** A request to print an instant by a {@code java.time} pattern. */
  public record Format(Instant at, ZoneId zone, String pattern) {
    public Format {
      Json.required(at, "at");
      Json.required(zone, "zone");
      Json.required(pattern, "pattern");
    }
  }

  /** A real job, which does its work once on the table that retsim serves, or throws. */
  @FunctionalInterface
  public interface Job {
    void run(Map<String, String> env) throws Exception;
  }

  private record JobRequest(Map<String, String> env) {}

  private record ZoneText(String zone) {
    ZoneText {
      Json.required(zone, "zone");
    }
  }

  private record Hello(String name, int protocol, Set<String> ops, String tzdata,
      Map<String, Object> settings, Set<String> extensions) {}

  private static final int PROTOCOL = 1;
  private static final ObjectMapper JSON = Json.mapper();

  private final Map<String, Handler<JsonNode, Object>> handlers = new LinkedHashMap<>();
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final Set<String> extensions = new LinkedHashSet<>();

  public Adapter(String name) {
    System.setOut(System.err);
    handlers.put("hello",
        request -> new Hello(name, PROTOCOL, handlers.keySet(), tzdata(), settings, extensions));
    // With it retsim can see the JDK's zone rules, and so tell another tzdata release from a bug.
    format(Adapter::formatWithJavaTime);
  }

  /** Declares a harmless difference for the gate to judge by, such as "success_wait_hours". */
  public Adapter setting(String name, Object value) {
    settings.put(name, value);
    return this;
  }

  /** Declares an extension of the protocol that the handlers understand: "null_partition". */
  public Adapter extension(String name) {
    extensions.add(name);
    return this;
  }

  public Adapter retention(Handler<Retention, Retention.Reply> handler) {
    return op("retention", Retention.class, handler);
  }

  public Adapter vacuum(Handler<Vacuum, Vacuum.Reply> handler) {
    return op("vacuum", Vacuum.class, handler);
  }

  /** Offers Iceberg's own expiry of snapshots, with none of VACUUM's grammar or gates. */
  public Adapter expire(Handler<Expire, Expire.Reply> handler) {
    return op("expire", Expire.class, handler);
  }

  /** Offers Iceberg's own removal of orphan files. */
  public Adapter orphans(Handler<Orphans, Orphans.Reply> handler) {
    return op("orphans", Orphans.class, handler);
  }

  public Adapter schedule(Handler<Schedule, Schedule.Reply> handler) {
    return op("schedule", Schedule.class, handler);
  }

  /** Keeps a client warm for {@code --job}. retsim injects faults, so the job may well throw. */
  public Adapter client(Job job) {
    return op("client", JobRequest.class, request -> {
      try {
        job.run(request.env());
      } catch (Exception failure) {
        throw new Refused(failure.toString());
      }
      return Map.of();
    });
  }

  /** Offers the check of a zone's text, as a policy validator would make it. */
  public Adapter zone(Predicate<String> isValid) {
    return op("zone", ZoneText.class, request -> Map.of("valid", isValid.test(request.zone())));
  }

  /** Replaces java.time's label formatting. The handler returns null for an invalid pattern. */
  public Adapter format(Handler<Format, String> handler) {
    return op("format", Format.class,
        request -> Collections.singletonMap("label", handler.answer(request)));
  }

  /** Offers any operation. Request and reply are records whose camelCase is snake_case in JSON. */
  public <Request> Adapter op(String name, Class<Request> type, Handler<Request, ?> handler) {
    handlers.put(name, request -> handler.answer(parse(request, type)));
    return this;
  }

  /** Answers requests until standard input ends. */
  public void serve() throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    OutputStream replies = new FileOutputStream(FileDescriptor.out);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      // Unbuffered, so that a slow handler does not hold back the replies before it.
      if (!line.isBlank()) replies.write((replyTo(line) + "\n").getBytes(UTF_8));
    }
  }

  private ObjectNode replyTo(String line) throws Exception {
    JsonNode request;
    try {
      request = JSON.readTree(line);
    } catch (JsonProcessingException e) {
      return declined("error", "the request is not JSON: " + e.getOriginalMessage());
    }
    ObjectNode reply = dispatch(request);
    if (request.has("id")) reply.set("id", request.get("id"));
    return reply;
  }

  private ObjectNode dispatch(JsonNode request) throws Exception {
    String op = request.path("op").textValue();
    if (op == null) return declined("error", "the request has no \"op\"");
    Handler<JsonNode, Object> handler = handlers.get(op);
    if (handler == null) return declined("unsupported", "this adapter does not offer " + op);
    try {
      return JSON.valueToTree(Json.required(handler.answer(request), "the handler's reply"));
    } catch (Unsupported e) {
      return declined("unsupported", e.getMessage());
    } catch (Refused e) {
      return declined("error", e.getMessage());
    }
  }

  private static <Request> Request parse(JsonNode request, Class<Request> type) {
    try {
      return JSON.treeToValue(request, type);
    } catch (JsonProcessingException e) {
      throw new Refused(e.getOriginalMessage());
    }
  }

  private static String formatWithJavaTime(Format request) {
    try {
      return DateTimeFormatter.ofPattern(request.pattern(), Locale.US)
          .format(request.at().atZone(request.zone()));
    } catch (IllegalArgumentException | DateTimeException e) {
      return null;
    }
  }

  private static ObjectNode declined(String key, String why) {
    return JSON.createObjectNode().put(key, why);
  }

  /** The JDK carries its own zone rules, often of another release than the system's. */
  private static String tzdata() {
    return ZoneRulesProvider.getVersions("UTC").lastKey();
  }
}
