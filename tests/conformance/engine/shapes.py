"""Generates a table: its schema, retention column, partition specs, paths, properties and rows."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

from .harness import Json, Rig, to_text
from .retention import LENGTH
from .table import Table
from .vacuum import OPTED_IN

# Each pattern in Python's spelling, with the period that one label covers.
PATTERNS = {
    "yyyy-MM-dd": ("%Y-%m-%d", "DAY"),
    "yyyy-MM-dd-HH": ("%Y-%m-%d-%H", "HOUR"),
    "yyyy-MM-dd HH:mm:ss": ("%Y-%m-%d %H:%M:%S", "SECOND"),
    "yyyy/MM/dd": ("%Y/%m/%d", "DAY"),
    "yyyy.MM.dd": ("%Y.%m.%d", "DAY"),
    "yyyy-MM": ("%Y-%m", "MONTH"),
    "yyyyMM": ("%Y%m", "MONTH"),
    "yyyyMMdd": ("%Y%m%d", "DAY"),
    "yyyyMMddHH": ("%Y%m%d%H", "HOUR"),
    "MM-dd-yyyy": ("%m-%d-%Y", "DAY"),
    "yyyy-dd-MM": ("%Y-%d-%m", "DAY"),
}
NUMERIC_PATTERNS = ["yyyyMMdd", "yyyyMMdd", "yyyyMMddHH", "yyyyMM"]
BY_PERIOD = ["days($c)", "days($c)", "months($c)", "years($c)"]
# The partition fields that each type allows; "" leaves the column out of the spec.
FIELDS = {
    "string": ["$c", "$c", "$c", "", "truncate(7, $c)", "truncate(4, $c)", "bucket(2, $c)"],
    "int": ["$c", "$c", "", "truncate(100, $c)", "bucket(2, $c)"],
    "bigint": ["$c", "$c", "", "truncate(100, $c)", "bucket(2, $c)"],
    "date": [*BY_PERIOD, "$c", "$c", "", "bucket(2, $c)"],
    "timestamp": [*BY_PERIOD, "hours($c)", "hours($c)", "$c", "", "bucket(2, $c)"],
    "timestamp_ntz": [*BY_PERIOD, "hours($c)", "", "bucket(2, $c)"],
}
NOWS = ["2027-01-01T12:00Z", "2027-01-13T00:20Z", "2026-03-31T22:45Z", "2026-08-10T05:00Z"]
ZONES = ["Asia/Tokyo", "Asia/Kolkata", "America/Los_Angeles", "Europe/Berlin"]
STRAY_LABELS = {"string": ["'latest'", "''", "'1970.01.01'"], "int": ["0"], "bigint": ["-1"]}
SPREADS: list[list[float]] = [[-40, -2], [0, 1, 40], [-40, -2, -1, 0, 0.5, 2, 40]]
OTHER_VALUES = ["a+b", "c d", "e:f", "g%3A", "é/h"]


def round_down(at: datetime, unit: str) -> datetime:
    least: Json = {"microsecond": 0, "second": 0, "minute": 0, "hour": 0, "day": 1, "month": 1}
    finer = {"SECOND": 1, "HOUR": 3, "DAY": 4, "MONTH": 5, "YEAR": 6}.get(unit, 0)
    return at.replace(**dict(list(least.items())[:finer]))


@dataclass
class Shape:
    """The retention column and its policy."""

    now: datetime
    type: str
    column: str
    written_as: str  # The pattern that the rows follow, which the policy may get wrong.
    pattern: str
    count: int
    granularity: str
    zone: str | None
    session_zone: str

    def local(self, at: datetime) -> datetime:
        return at.astimezone(ZoneInfo(self.zone or "UTC"))

    def literal(self, at: datetime) -> str:
        if self.type == "timestamp":
            return f"timestamp '{to_text(at)}'"
        if self.type == "timestamp_ntz":
            return f"timestamp_ntz '{self.local(at):%Y-%m-%d %H:%M:%S}'"
        if self.type == "date":
            return f"date '{self.local(at):%Y-%m-%d}'"
        label = self.local(at).strftime(PATTERNS[self.written_as][0])
        return f"'{label}'" if self.type == "string" else label

    def promise(self) -> datetime:
        """The policy keeps the current period and `count` before it, sliding with a finer label."""
        units = ["SECOND", "HOUR", "DAY", "MONTH"]
        label_unit = PATTERNS[self.pattern][1] if self.pattern else "MONTH"
        start = round_down(self.local(self.now), min(self.granularity, label_unit, key=units.index))
        if self.granularity == "HOUR":
            return start.astimezone(UTC) - timedelta(hours=self.count)
        if self.granularity == "DAY":
            return start - timedelta(days=self.count)
        month = start.replace(day=1)
        for _ in range(self.count):
            last_day = month - timedelta(days=1)
            month = last_day.replace(day=1)
        return month.replace(day=min(start.day, last_day.day))

    def is_expired(self, at: datetime) -> bool:
        """Whether the row's value, as the policy reads it, lies wholly before the promise."""
        reading, unit = self.local(at).replace(tzinfo=None), "DAY" if self.type == "date" else ""
        if self.written_as:
            label = reading.strftime(PATTERNS[self.written_as][0])
            spelling, unit = PATTERNS[self.pattern]
            try:
                reading = datetime.strptime(label, spelling)
            except ValueError:
                return False
            if reading.strftime(spelling) != label:
                return False
        promise = self.local(self.promise()).replace(tzinfo=None)
        return round_down(reading, unit) < round_down(promise, unit)

    def delete_statement(self) -> str:
        """As OpenHouse's retention job writes it."""
        now = f"timestamp '{self.local(self.now):%Y-%m-%dT%H:%M:%S}'"
        earlier = f"{now} - INTERVAL {self.count} {self.granularity}s"
        cutoff = f"date_trunc('{self.granularity}', {earlier})"
        if self.pattern:
            cutoff = f"cast(date_format({earlier}, '{self.pattern}') as string)"
        return f"DELETE FROM $t WHERE {self.column} < {cutoff}"


def draw_shape(random: Random) -> Shape:
    kind = random.choice([*FIELDS, "string", "string", "timestamp"])
    written_as = pattern = ""
    if kind in STRAY_LABELS:
        usual = ["yyyy-MM-dd"] * 4 + list(PATTERNS) if kind == "string" else NUMERIC_PATTERNS
        written_as = pattern = random.choice(usual)
    if random.random() < (0.12 if written_as else 0.35):
        pattern = random.choice(["yyyy-MM-dd", "yyyy-MM-dd", "yyyyMMddHH", *PATTERNS])
    granularity = random.choice(["HOUR", "DAY", "DAY", "DAY", "MONTH"])
    return Shape(
        now=datetime.fromisoformat(random.choice(NOWS)),
        type=kind,
        column=random.choice(["at", "at", "at", "Event_At", "event.at"]),
        written_as=written_as,
        pattern=pattern,
        count=random.choice({"HOUR": [1, 30], "DAY": [1, 2, 10], "MONTH": [1, 2]}[granularity]),
        granularity=granularity,
        zone=random.choice(ZONES) if random.random() < 0.35 else None,
        session_zone=random.choice(ZONES) if random.random() < 0.15 else "UTC",
    )


def draw_properties(random: Random, name: str) -> Json:
    choices = {
        "format-version": ["1"],
        "write.format.default": ["orc", "orc", "avro"],
        "write.metadata.metrics.default": ["none", "counts", "full", "truncate(8)"],
        "write.delete.mode": ["merge-on-read"],
        "write.data.path": [f"s3://lake/_warehouse/elsewhere/{name}"],
        "write.object-storage.enabled": ["true"],
        "write.metadata.compression-codec": ["gzip"],
        "write.avro.compression-codec": ["zstd", "snappy"],
        "commit.manifest.min-count-to-merge": ["2"],
        "history.expire.min-snapshots-to-keep": ["2"],
        "history.expire.max-snapshot-age-ms": [str(30 * 86_400_000)],
    }
    drawn = {key: random.choice(values) for key, values in choices.items() if random.random() < 0.2}
    if "format-version" in drawn:
        drawn.pop("write.delete.mode", None)
    return OPTED_IN | drawn


class Author:
    """Has Spark write a table of the shape, and remembers which of its rows are expired."""

    def __init__(self, rig: Rig, name: str, random: Random) -> None:
        self.random = random
        self.shape = draw_shape(random)
        self.table = Table(rig, name, self.shape.now - timedelta(days=8))
        self.properties = draw_properties(random, name)
        self.expired: list[bool] = []  # By the row's id.
        self.is_nested = "." in self.shape.column
        self.column = self.shape.column
        if not self.is_nested and random.random() < 0.15:
            self.column = "first_name"
        self.field = random.choice(FIELDS[self.shape.type])
        self.share_of_nulls = random.choice([0, 0, 0.2])
        self.share_of_strays = random.choice([0, 0, 0, 0, 0.15])

    def write(self) -> None:
        self.create()
        self.insert()
        for _ in range(self.random.choice([0, 1, 1, 2])):
            self.table.now += timedelta(days=self.random.choice([1, 3]))
            self.random.choice([self.change_spec, self.change_spec, self.delete_rows])()
            self.insert()
        if self.column != self.shape.column:
            self.table.sql(f"ALTER TABLE $t RENAME COLUMN {self.column} TO {self.shape.column}")
        self.table.leave("data/other=a+b/stray.parquet")
        self.set_policy()
        self.table.now = self.shape.now

    def create(self) -> None:
        kind = self.shape.type
        if kind == "bigint" and self.random.random() < 0.3:
            kind = "int"
        column = f"event struct<n: int, at: {kind}>" if self.is_nested else f"{self.column} {kind}"
        fields = [self.field.replace("$c", self.column), self.random.choice(["", "", "other"])]
        self.random.shuffle(fields)
        spec = f" PARTITIONED BY ({', '.join(filter(None, fields))})" if any(fields) else ""
        self.table.create(f"(id int, other string, {column}){spec}", self.properties)
        if kind != self.shape.type:
            self.insert()
            self.table.sql(f"ALTER TABLE $t ALTER COLUMN {self.column} TYPE bigint")

    def change_spec(self) -> None:
        field = self.random.choice(FIELDS[self.shape.type])
        if field == self.field:
            return
        for verb, each in [("DROP", self.field), ("ADD", field)]:
            if each:
                term = each.replace("$c", self.column)
                if "error" in self.table.attempt(f"ALTER TABLE $t {verb} PARTITION FIELD {term}"):
                    return  # Iceberg refuses some histories, as when a field's name comes back.
            self.field = each if verb == "ADD" else ""

    def delete_rows(self) -> None:
        self.table.attempt(f"DELETE FROM $t WHERE id = {self.random.randrange(len(self.expired))}")

    def draw_value(self, spread: list[float]) -> tuple[str, bool]:
        shape, chance = self.shape, self.random.random()
        if chance < self.share_of_nulls:
            return f"cast(null as {'int' if shape.type == 'bigint' else shape.type})", False
        if 1 - chance < self.share_of_strays and shape.type in STRAY_LABELS:
            return self.random.choice(STRAY_LABELS[shape.type]), False
        periods = self.random.choice(spread) * self.random.random()
        at = min(shape.now, shape.promise().astimezone(UTC) + LENGTH[shape.granularity] * periods)
        at = at.replace(microsecond=0)
        return shape.literal(at), shape.is_expired(at)

    def insert(self) -> None:
        """Rows lie some periods from the promise: all before it, all after it, or around it."""
        spread = self.random.choice(SPREADS)
        rows = []
        for _ in range(self.random.randint(2, 5)):
            value, is_expired = self.draw_value(spread)
            if self.is_nested:
                value = f"named_struct('n', 1, 'at', {value})"
            other = self.random.choice(OTHER_VALUES[len(self.expired) % 4 :][:2])
            rows.append(f"({len(self.expired)}, '{other}', {value})")
            self.expired.append(is_expired)
        self.table.sql(f"INSERT INTO $t SELECT /*+ COALESCE(1) */ * FROM VALUES {', '.join(rows)}")

    def set_policy(self) -> None:
        shape = self.shape
        retention: Json = {"count": shape.count, "granularity": shape.granularity}
        if shape.zone:
            retention["timeZone"] = shape.zone
        if shape.pattern or self.field not in [*BY_PERIOD, "hours($c)"]:
            retention["columnPattern"] = {"columnName": shape.column, "pattern": shape.pattern}
        policies = json.dumps({"retention": retention})
        self.table.sql(f"ALTER TABLE $t SET TBLPROPERTIES ('policies' = '{policies}')")
