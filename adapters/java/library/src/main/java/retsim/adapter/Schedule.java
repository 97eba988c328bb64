package retsim.adapter;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Whether one table gets a new maintenance operation. Its rows come in any order. */
public record Schedule(
    Instant now, Map<String, String> properties, List<Operation> operations, List<Result> history) {
  public Schedule {
    Json.required(now, "now");
    properties = requireNonNullElse(properties, Map.of());
    operations = requireNonNullElse(operations, List.of());
    history = requireNonNullElse(history, List.of());
  }

  /**
   * @param id may be null
   * @param status PENDING, SCHEDULING, SCHEDULED or CANCELED; a database can also hold other text
   * @param scheduledAt null until a scheduler claims the operation
   */
  public record Operation(String id, String status, Instant createdAt, Instant scheduledAt) {}

  /**
   * @param id that of the operation; may be null
   * @param status SUCCESS or FAILED; a database can also hold other text
   */
  public record Result(String id, String status, Instant at) {}

  public record Reply(boolean schedule, String reason) {}
}
