"""Generated VACUUM runs: which snapshots and files the real procedures remove."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from .harness import Json, Rig, to_text

HOUR, MILLISECOND = timedelta(hours=1), timedelta(milliseconds=1)
OPTED_IN = {"openhouse.tableId": "t", "openhouse.vacuum.enabled": "true"}
REMOVED = ["orphans", "expired_snapshots", "expired_files"]

# In the second and third, the usual cutoffs fall in the hour that the session's zone repeats.
CLOCKS = [
    ("2026-08-10T12:00:00Z", "UTC"),
    ("2024-11-04T09:30:00Z", "America/Los_Angeles"),
    ("2024-10-30T02:15:00Z", "Antarctica/Troll"),
    ("2050-03-15T10:00:00.000500Z", "Asia/Kathmandu"),
]
AGES = [0, 1, 23, 24, 48, 72, 120, 400]  # In hours. Every cutoff is one of them.
RETAIN = [0, 23, 24, 24, 48, 72, 72, 120, 17_760_000, 99_999_999, 2**31 - 1]
HISTORIES: list[Json] = [
    {"maxAge": 1, "granularity": "DAY"},
    {"maxAge": 48, "granularity": "hour", "versions": 2},
    {"maxAge": 0, "versions": 3},
    {"maxAge": "2", "granularity": "WEEK", "versions": "x"},
    {"maxAge": None, "versions": 2.9},
    {"maxAge": -1, "versions": -1},
    {"maxAge": 1, "granularity": "MONTH"},
]
PROPERTIES = [
    ("ofd.one_day_ttl.enabled", "TRUE", 0.3),
    ("history.expire.min-snapshots-to-keep", "3", 0.15),
    ("history.expire.max-snapshot-age-ms", "1", 0.15),
    ("history.expire.max-ref-age-ms", str(48 * 3_600_000), 0.15),
    ("openhouse.tableType", "REPLICA_TABLE", 0.1),
    ("gc.enabled", "no", 0.04),
    ("openhouse.vacuum.enabled", "true ", 0.03),
]
STRAYS = [
    *("t/data/stray", "t/data/d=1/stray", "t/notes.txt", "t/data/a b", "t/data/F0", "t/data/f%30"),
    *("t/data/_SUCCESS", "t/_tmp/x", "t/data/.x.crc", "t/data/_d=1/x", "t/data/x_", "t/data/é"),
    *("t/metadata/v1.metadata.json", "t/metadata/version-hint.text", "t/version-hint.text"),
    *("t/.backup/data/data_manifest_1.json", "t2/data/x", "x"),
]
# How the metadata spells the database's folder, and how the listing does.
SPELLINGS = [
    *[("s3://lake/db/", "s3://lake/db/")] * 8,
    ("s3a://lake/db/", "s3://lake/db/"),
    ("s3://LAKE/db/", "s3n://lake/db/"),
    ("s3://lake//db/./", "s3://lake/db/"),
    ("/db/", "hdfs://ns1/db/"),
    ("hdfs://ns1/db/", "hdfs://nn1:8020/db/"),
]


@dataclass
class Generator:
    random: Random
    now: datetime

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def moment(self) -> datetime:
        """At a possible cutoff, a millisecond off it, or well clear of it."""
        nudge = self.random.choice([0, 0, -1, 1, -1_800_000, -20_000_000]) * MILLISECOND
        at = min(self.now, self.now - self.random.choice(AGES) * HOUR + nudge)
        return at.replace(microsecond=at.microsecond // 1000 * 1000)

    def snapshots(self, folder: str) -> list[Json]:
        """A tree of commits, each of which drops some of its parent's files and adds its own."""
        times = sorted(self.moment() for _ in range(self.random.choice([0, 3, 6, 8, 10, 12])))
        if times and self.chance(0.2):  # A writer with a skewed clock.
            times.insert(self.random.randrange(len(times)), times.pop())
        snapshots: list[Json] = []
        for index, at in enumerate(times):
            snapshot: Json = {"id": f"s{index}", "at": to_text(at), "files": []}
            if snapshots:
                parent = snapshots[-1] if self.chance(0.7) else self.random.choice(snapshots)
                snapshot["parent"] = parent["id"] if self.chance(0.95) else "expired"
                snapshot["files"] = [file for file in parent["files"] if self.chance(0.6)]
            name = self.random.choice(["t/data/f{}"] * 5 + ["t/data/f{}-deletes", "shared/f{}"])
            snapshot["files"].append(folder + name.format(index))
            snapshots.append(snapshot)
        return snapshots

    def ref(self, snapshot: Json, kind: str) -> Json:
        ref: Json = {"snapshot": snapshot["id"], "type": kind}
        if self.chance(0.6):
            age = (self.now - datetime.fromisoformat(snapshot["at"])) // MILLISECOND
            ref["max_ref_age_ms"] = max(1, age + self.random.choice([-1, -1, 0, 1]))
        if kind == "branch" and self.chance(0.3):
            ref["max_snapshot_age_ms"] = self.random.choice(AGES[1:]) * 3_600_000
        if kind == "branch" and self.chance(0.3):
            ref["min_snapshots_to_keep"] = self.random.randint(1, 3)
        return ref

    def refs(self, snapshots: list[Json]) -> Json:
        if not snapshots:
            return {}
        refs = {}
        if self.chance(0.95):
            refs["main"] = self.ref(self.random.choice(snapshots[-3:]), "branch")
        for index in range(self.random.randint(0, 3)):
            kind = self.random.choice(["branch", "tag"])
            refs[f"{kind}{index}"] = self.ref(self.random.choice(snapshots), kind)
        return refs

    def properties(self) -> Json:
        properties = OPTED_IN | {key: value for key, value, p in PROPERTIES if self.chance(p)}
        if self.chance(0.6):
            policies = json.dumps({"history": self.random.choice(HISTORIES)})
            properties["policies"] = policies if self.chance(0.95) else policies[:-1]
        return properties

    def statement(self) -> str:
        orphans = " REMOVE ORPHAN FILES" if self.chance(0.6) else ""
        retain = f" RETAIN {self.random.choice(RETAIN)} HOURS" if self.chance(0.4) else ""
        return f"VACUUM db.t{orphans}{retain}"

    def listing(self, paths: list[str]) -> list[Json]:
        return [
            {"path": path, "modified_at": to_text(self.moment()) if self.chance(0.95) else None}
            for path in paths
        ]


def generate(random: Random) -> Json:
    now, session_zone = random.choice(CLOCKS)
    recorded, listed = random.choice(SPELLINGS)
    make = Generator(random, datetime.fromisoformat(now))
    snapshots = make.snapshots(recorded)
    needed = sorted({file.removeprefix(recorded) for each in snapshots for file in each["files"]})
    return {
        "op": "vacuum",
        "now": now,
        "session_zone": session_zone,
        "statement": make.statement(),
        "properties": make.properties(),
        "location": recorded + random.choice(["t", "t", "t/"]),
        "snapshots": snapshots,
        "refs": make.refs(snapshots),
        "files": make.listing([listed + name for name in needed + random.sample(STRAYS, 8)]),
        "aliases": {"nn1:8020": "ns1"},
        "out_of_quota": make.chance(0.1),
    }


def outcome(reply: Json) -> Json:
    assert "unsupported" not in reply, reply
    return {key: sorted(reply.get(key, [])) for key in REMOVED} | {"failed": "error" in reply}


def vacuum(rig: Rig, request: Json) -> Json:
    """Runs the real procedures, and compares them with the model."""
    engine = outcome(rig.engine.ask(request))
    rig.compare(request, engine=engine, expected=outcome(rig.model.ask(request)))
    rig.record(request, engine)
    return engine


def check(rig: Rig, random: Random) -> None:
    request = generate(random)
    engine = vacuum(rig, request)
    refs = request["refs"]
    parents = {snapshot.get("parent") for snapshot in request["snapshots"]}
    staged = {each["id"] for each in request["snapshots"]} - parents
    staged -= {ref["snapshot"] for ref in refs.values()}
    expired = set(engine["expired_snapshots"])
    rig.reach("compared")
    rig.reach("orphans go", engine["orphans"])
    rig.reach("a delete file goes", any("deletes" in file for file in engine["expired_files"]))
    rig.reach("a staged snapshot goes", staged & expired)
    rig.reach("a ref lapses", any(ref["snapshot"] in expired for ref in refs.values()))
    rig.reach("expiry beside a branch", expired and any(name.startswith("branch") for name in refs))
    rig.reach("expiry beside a tag", expired and any(name.startswith("tag") for name in refs))
    rig.reach("the command fails", engine["failed"])
