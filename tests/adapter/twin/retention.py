import clocks
import labels
from clocks import DAY, HOUR, MONTHS, UNITS, YEAR_1, round_down, settled, wall

DEFAULT_PATTERNS = {"HOUR": "yyyy-MM-dd-HH", "DAY": "yyyy-MM-dd"}


def days_before(zone, start, count):
    reading = start - count * DAY
    for date in clocks.skipped_dates(zone):
        if reading // DAY <= date < start // DAY:
            reading -= DAY
    return reading


def promise_of(now, zone, count, granularity, unit):
    if granularity == "HOUR":
        shown = wall(zone, now)
        return now - (shown - round_down(shown, unit)) - count * HOUR
    start = round_down(settled(zone, now), unit)
    if granularity == "DAY":
        reading = days_before(zone, start, count)
    else:
        reading = clocks.months_before(start, count * MONTHS[granularity])
    return clocks.first_reaching(zone, reading)


def pattern_of(request):
    pattern = request.get("pattern") or DEFAULT_PATTERNS.get(request["granularity"], "")
    if not labels.sorts(pattern):
        raise ValueError("the pattern does not sort")
    if request.get("zone") and labels.carries_zone(pattern):
        raise ValueError("the zone is given twice")
    return pattern


def answer(request):
    now, count, granularity = (
        clocks.instant(request["now"]),
        request["count"],
        request["granularity"],
    )
    zone = clocks.zone_of(request.get("zone") or "Z")
    if not 1 <= count < 2**31:
        raise ValueError("the count is out of range")
    unit = granularity
    if request["column"] == "label":
        pattern = pattern_of(request)
        unit = min(granularity, labels.unit_of(pattern), key=UNITS.index)
    promise = max(promise_of(now, zone, count, granularity, unit), YEAR_1)

    dropped = []
    if request["column"] == "instant":
        cutoff = clocks.text_of(round_down(promise, granularity))
    elif request["column"] == "wall-clock":
        cutoff = clocks.text_of(round_down(settled(zone, promise), granularity))
    else:
        cutoff = labels.label_of(pattern, settled(zone, promise))
        older = [label for label in request.get("labels", []) if label < cutoff]
        dropped = [label for label in older if labels.is_well_formed(pattern, label)]
    backup = cutoff
    return {"delete_before": cutoff, "backup_before": backup, "dropped": dropped}
