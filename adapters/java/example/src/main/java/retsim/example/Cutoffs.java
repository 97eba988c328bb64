package retsim.example;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;

/** Stands for your own code, which knows nothing of retsim: retention on UTC partitions. */
final class Cutoffs {
  private Cutoffs() {}

  static Instant deleteBefore(Instant now, ZoneId zone, long count, ChronoUnit unit) {
    Instant keepFrom = unit == ChronoUnit.HOURS ? hoursBack(now, zone, count)
                                                : periodsBack(now, zone, count, unit);
    return startOf(unit, LocalDateTime.ofInstant(keepFrom, ZoneOffset.UTC))
        .toInstant(ZoneOffset.UTC);
  }

  private static Instant hoursBack(Instant now, ZoneId zone, long count) {
    LocalDateTime clock = LocalDateTime.ofInstant(now, zone);
    Duration intoHour = Duration.between(startOf(ChronoUnit.HOURS, clock), clock);
    return now.minus(intoHour).minus(count, ChronoUnit.HOURS);
  }

  private static Instant periodsBack(Instant now, ZoneId zone, long count, ChronoUnit unit) {
    LocalDateTime start = startOf(unit, settledClock(now, zone));
    for (long period = 0; period < count; period++) {
      start = start.minus(1, unit);
      if (unit == ChronoUnit.DAYS && wasSkipped(start, zone)) start = start.minusDays(1);
    }
    return start.toLocalDate().atStartOfDay(zone).toInstant();
  }

  /** A date has not begun for good if the clocks are about to go back over its midnight. */
  private static LocalDateTime settledClock(Instant now, ZoneId zone) {
    LocalDateTime clock = LocalDateTime.ofInstant(now, zone);
    ZoneOffsetTransition next = zone.getRules().nextTransition(now);
    return next != null && next.getDateTimeAfter().isBefore(clock) ? next.getDateTimeAfter()
                                                                   : clock;
  }

  /** Samoa had no 2011-12-30. */
  private static boolean wasSkipped(LocalDateTime day, ZoneId zone) {
    return !day.toLocalDate().atStartOfDay(zone).toLocalDate().equals(day.toLocalDate());
  }

  private static LocalDateTime startOf(ChronoUnit unit, LocalDateTime clock) {
    return switch (unit) {
      case YEARS -> clock.truncatedTo(ChronoUnit.DAYS).withDayOfYear(1);
      case MONTHS -> clock.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1);
      default -> clock.truncatedTo(unit);
    };
  }
}
