package retsim.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import retsim.adapter.Refused;

/** OpenHouse's VACUUM, defects included: two gates, then two of Iceberg's procedures. */
final class VacuumCommand {
  private static final DateTimeFormatter LITERAL =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of("HOUR", ChronoUnit.HOURS, "MONTH", ChronoUnit.MONTHS, "YEAR", ChronoUnit.YEARS);

  private final Engine engine;
  private final VacuumStatement statement;
  private final String table;
  private final Map<String, String> properties;

  VacuumCommand(Engine engine, VacuumStatement statement, String table) {
    this.engine = engine;
    this.statement = statement;
    this.table = table;
    properties = engine.load(table).properties();
    if (!properties.containsKey("openhouse.tableId")) throw new Refused("not an OpenHouse table");
    if (!isOn("openhouse.vacuum.enabled"))
      throw new Refused("openhouse.vacuum.enabled is not true");
  }

  /** The first step. It does nothing unless the statement asks for it. */
  void removeOrphans() {
    if (!statement.removesOrphans()) return;
    call("remove_orphan_files", Duration.ofDays(isOn("ofd.one_day_ttl.enabled") ? 1 : 3), "");
  }

  /** The second step. */
  void expireSnapshots() {
    JsonNode history = historyPolicy();
    String unit = history.path("granularity").asText().toUpperCase(Locale.ROOT);
    Duration maxAge = UNITS.getOrDefault(unit, ChronoUnit.DAYS)
                          .getDuration()
                          .multipliedBy(history.path("maxAge").asInt(3));
    int versions = statement.retainHours() == null ? history.path("versions").asInt(0) : 0;
    call("expire_snapshots", maxAge, versions > 0 ? ", retain_last => " + versions : "");
  }

  private void call(String procedure, Duration defaultAge, String otherArguments) {
    Integer retainHours = statement.retainHours();
    Duration age = retainHours == null ? defaultAge : Duration.ofHours(retainHours);
    engine.sql("CALL system.%s(table => '%s', older_than => TIMESTAMP '%s'%s)".formatted(
        procedure, table, LITERAL.format(engine.clock().minus(age)), otherArguments));
  }

  private boolean isOn(String property) {
    return Boolean.parseBoolean(properties.get(property));
  }

  private JsonNode historyPolicy() {
    try {
      return new ObjectMapper().readTree(properties.getOrDefault("policies", "")).path("history");
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }
}
