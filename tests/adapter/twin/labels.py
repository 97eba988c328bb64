"""The numeric fields of java.time patterns, which are all that a label that sorts can hold."""

import re
from datetime import datetime, timedelta
from functools import cache

from clocks import UNITS, civil, instant, reading_of, wall, zone_of
from retsim_adapter import Unsupported

# Fields in falling order of size, each of a fixed width.
SORTED = r"yyyy( QQ?| MM( dd( TIME)?)?| DDD( TIME)?)?( [XxZ]+| VV)?".replace(
    "TIME", r"HH( mm( ss( S+)?)?)?"
)
UNIT_OF = {"y": "YEAR", "Q": "QUARTER", "M": "MONTH", "d": "DAY", "D": "DAY", "H": "HOUR"}
UNIT_OF |= {"m": "MINUTE", "s": "SECOND", "S": "MILLI"}


@cache
def parts_of(pattern):
    """Pairs of a field and a literal, one of them empty."""
    parts = []
    for match in re.finditer(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", pattern, re.DOTALL):
        if match[0] in ("'", "{", "}", "#"):
            raise ValueError(f"invalid pattern {pattern!r}")
        if match[2]:
            parts.append((match[0].replace("u", "y").replace("L", "M"), ""))
        elif match[1] is not None:
            parts.append(("", match[1].replace("''", "'") or "'"))
        elif match[0] not in "[]":
            parts.append(("", match[0]))
    return parts


def fields_of(pattern):
    return [field for field, _ in parts_of(pattern) if field]


def sorts(pattern):
    return re.fullmatch(SORTED, " ".join(fields_of(pattern))) is not None


def carries_zone(pattern):
    return any(field[0] in "VvzOXxZ" for field in fields_of(pattern))


@cache
def unit_of(pattern):
    units = [UNIT_OF.get(field[0], "YEAR") for field in fields_of(pattern)]
    return "MICRO" if "SSSS" in pattern else min(units, key=UNITS.index, default="YEAR")


def field_text(field, moment):
    if field[0] == "S":
        return f"{moment.microsecond:06}000"[: len(field)]
    numbers = {
        "y": moment.year % 100 if field == "yy" else moment.year,
        "Y": (moment + timedelta((5 - moment.weekday()) % 7)).year if field[0] == "Y" else 0,
        "Q": (moment.month + 2) // 3,
        "M": moment.month,
        "d": moment.day,
        "D": moment.toordinal() - datetime(moment.year, 1, 1).toordinal() + 1,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "k": moment.hour or 24,
        "m": moment.minute,
        "s": moment.second,
    }
    if field[0] not in numbers or (field[0] in "MQ" and len(field) > 2):
        raise Unsupported("a field that is not a number")
    return str(numbers[field[0]]).zfill(len(field))


def label_of(pattern, reading):
    moment = civil(reading)
    return "".join(
        field_text(field, moment) if field else text for field, text in parts_of(pattern)
    )


def is_well_formed(pattern, label):
    parts = parts_of(pattern)
    shape = "".join(rf"(\d{{{len(field)}}})" if field else re.escape(text) for field, text in parts)
    match = re.fullmatch(shape, label, re.ASCII)
    if not match:
        return False
    value = {field[0]: text for field, text in zip(fields_of(pattern), match.groups(), strict=True)}
    number = {"y": 1, "Q": 1, "d": 1, "D": 1} | {key: int(text) for key, text in value.items()}
    try:
        moment = datetime(
            number["y"],
            number.get("M", number["Q"] * 3 - 2),
            number["d"],
            *(number.get(letter, 0) for letter in "Hms"),
            int(value.get("S", "0").ljust(6, "0")[:6]),
        ) + timedelta(number["D"] - 1)
    except ValueError, OverflowError:
        return False
    return label_of(pattern, reading_of(moment)) == label


def answer_format(request):
    at = instant(request["at"])
    return {"label": label_of(request["pattern"], wall(zone_of(request["zone"]), at))}


def answer_zone(request):
    try:
        zone_of(request["zone"])
    except ValueError:
        return {"valid": False}
    return {"valid": True}
