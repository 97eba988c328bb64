package retsim.adapter;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One retention run: keep the current period and the {@code count} whole periods before it.
 *
 * @param zone null if the policy names none
 * @param pattern of a label column, else null
 * @param labels the partitions of a label column
 */
public record Retention(Instant now, ZoneId zone, Granularity granularity, long count,
    Column column, String pattern, ZoneId sessionZone, List<String> labels) {
  public Retention {
    Json.required(now, "now");
    Json.required(granularity, "granularity");
    Json.required(column, "column");
    if (column == Column.LABEL && (pattern == null || pattern.isEmpty())) {
      pattern = switch (granularity) {
        case HOUR -> "yyyy-MM-dd-HH";
        case DAY -> "yyyy-MM-dd";
        default -> throw new IllegalArgumentException("pattern is missing");
      };
    }
    sessionZone = requireNonNullElse(sessionZone, ZoneOffset.UTC);
    labels = requireNonNullElse(labels, List.of());
  }

  public ZoneId zoneOrUtc() {
    return requireNonNullElse(zone, ZoneOffset.UTC);
  }

  public enum Granularity {
    HOUR,
    DAY,
    MONTH,
    YEAR;

    public ChronoUnit unit() {
      return ChronoUnit.valueOf(name() + "S");
    }
  }

  public enum Column {
    /** Text, by the pattern, in the policy's zone. */
    LABEL,
    /** True instants, partitioned in UTC. */
    INSTANT,
    /** The producer's wall clock, stored as if it were UTC. */
    @JsonProperty("wall-clock") WALL_CLOCK
  }

  /** What the run does. Only what is stated is judged. A cutoff is null where that path fails. */
  public static final class Reply {
    @JsonValue private final Map<String, Object> fields = new LinkedHashMap<>();

    private Reply() {}

    /** @param cutoff an {@link Instant} or a label; smaller values are deleted */
    public static Reply deleting(Object cutoff) {
      return new Reply().with("delete_before", cutoff);
    }

    /** @param cutoff an {@link Instant} or a label; smaller values are backed up */
    public Reply backingUp(Object cutoff) {
      return with("backup_before", cutoff);
    }

    /** @param labels those of the request's labels that go */
    public Reply dropping(List<String> labels) {
      return with("dropped", labels);
    }

    /** @param drops whether rows whose column is NULL go; for the extension "null_partition" */
    public Reply droppingNull(boolean drops) {
      return with("drops_null", drops);
    }

    private Reply with(String key, Object value) {
      fields.put(key, value instanceof Instant at ? at.truncatedTo(ChronoUnit.MICROS) : value);
      return this;
    }
  }
}
