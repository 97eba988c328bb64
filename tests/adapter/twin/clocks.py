"""Instants and wall-clock readings, both as microseconds since 1970, and the zones between them."""

import calendar
import re
import zoneinfo
from datetime import UTC, datetime, timedelta
from functools import cache

from retsim_adapter import instant_text, parse_instant, zone_named

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
TICK = timedelta(microseconds=1)
EPOCH = datetime(1970, 1, 1)
YEAR_1 = (datetime.min - EPOCH) // TICK
LAST = (datetime.max - EPOCH) // TICK
LENGTHS = {"MICRO": 1, "MILLI": 1000, "SECOND": SECOND, "MINUTE": MINUTE, "HOUR": HOUR, "DAY": DAY}
MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}
UNITS = [*LENGTHS, *MONTHS]
OFFSET = r"(UTC|GMT|UT)?[+-](\d|\d\d|\d{4}|\d{6}|\d\d:\d\d|\d\d:\d\d:\d\d)"


def civil(reading):
    return EPOCH + min(max(reading, YEAR_1), LAST) * TICK


def reading_of(moment):
    return (moment - EPOCH) // TICK


def instant(text):
    return (parse_instant(text) - EPOCH.replace(tzinfo=UTC)) // TICK


def text_of(at):
    return instant_text(civil(at).replace(tzinfo=UTC))


@cache
def zone_names():
    others = {"EST", "MST", "HST", "ROC", "Factory", "localtime", "posixrules"}
    return zoneinfo.available_timezones() - others


@cache
def zone_of(text):
    if text in ("Z", "UT") or text in zone_names():
        return zone_named(text)
    if re.fullmatch(OFFSET, text, re.ASCII):
        zone = zone_named(text)
        if abs(zone.utcoffset(None)) <= timedelta(hours=18):
            return zone
    raise ValueError(f"unknown zone {text!r}")


def offset(zone, at):
    moment = civil(min(max(at, YEAR_1 + 2 * DAY), LAST - 2 * DAY))
    return moment.replace(tzinfo=UTC).astimezone(zone).utcoffset() // TICK


def wall(zone, at):
    return at + offset(zone, at)


@cache
def change_on(zone, day):
    """The instant at which the offset changes during that UTC day, its end included."""
    low, high = day * DAY, (day + 1) * DAY
    before = offset(zone, low)
    if offset(zone, high) == before:
        return None
    while high - low > SECOND:
        middle = (low + high) // 2 // SECOND * SECOND
        low, high = (middle, high) if offset(zone, middle) == before else (low, middle)
    return high


def changes_after(zone, at, days):
    found = (change_on(zone, at // DAY + day) for day in range(days + 1))
    return [change for change in found if change is not None and change > at]


def settled(zone, at):
    return min(wall(zone, moment) for moment in [at, *changes_after(zone, at, 2)])


def first_reaching(zone, reading):
    begins = [reading - DAY, *changes_after(zone, reading - DAY, 2)]
    for begin, end in zip(begins, [*begins[1:], reading + 9 * DAY], strict=True):
        at = max(begin, reading - offset(zone, begin))
        if at < end:
            return at
    raise AssertionError("every reading is reached")


@cache
def skipped_dates(zone):
    """As days since 1970, latest first."""
    skipped = []
    for year in range(60, -130, -1):
        start = year * 365 * DAY
        if offset(zone, start + 365 * DAY) - offset(zone, start) < 20 * HOUR:
            continue
        for change in changes_after(zone, start, 364):
            skipped += range(wall(zone, change - 1) // DAY + 1, wall(zone, change) // DAY)
    return skipped


def round_down(reading, unit):
    if unit in LENGTHS:
        return reading - reading % LENGTHS[unit]
    moment = civil(reading)
    return reading_of(datetime(moment.year, moment.month - (moment.month - 1) % MONTHS[unit], 1))


def months_before(reading, count):
    moment = civil(reading)
    year, month = divmod(moment.year * 12 + moment.month - 1 - count, 12)
    if year < 1:
        return YEAR_1 - 2 * DAY
    day = min(moment.day, calendar.monthrange(year, month + 1)[1])
    return reading_of(moment.replace(year=year, month=month + 1, day=day))
