"""Spark writes a table, `retsim audit` predicts, and then the real maintenance runs."""

import json
import subprocess
from datetime import datetime, timedelta
from random import Random

from .harness import RETSIM, Json, Rig, to_text
from .table import Table
from .vacuum import OPTED_IN

START = datetime.fromisoformat("2026-03-01T00:00:00Z")
KEEP_DAYS = 6


class Writer:
    """The things that people do to a table. Each public method is one step of its history."""

    def __init__(self, table: Table, random: Random) -> None:
        self.table, self.random = table, random
        self.next_id = 0

    def _rows(self) -> str:
        """Three rows of one partition and one of another, so that deleting one splits a file."""
        rows = []
        for hours_ago in [0, 0, 0, self.random.randint(1, 100)]:
            at = to_text(self.table.now - timedelta(hours=hours_ago))
            rows.append(f"({self.next_id}, timestamp '{at}', 'k{hours_ago % 2}')")
            self.next_id += 1
        return "VALUES " + ", ".join(rows)

    def insert(self) -> None:
        self.table.sql(f"INSERT INTO $t {self._rows()}")

    def delete_rows(self) -> None:
        self.table.sql(f"DELETE FROM $t WHERE id % 4 = {self.random.randrange(3)}")

    def evolve(self) -> None:
        changes = ["REPLACE PARTITION FIELD ts_day WITH hours(ts)", "ADD PARTITION FIELD _kind"]
        self.table.sql(f"ALTER TABLE $t {self.random.choice(changes)}")
        self.insert()
        self.table.leave("data/_kind=k0/stray.parquet")

    def branch(self) -> None:
        name = f"b{self.next_id}"
        limits = ["", "RETAIN 2 DAYS", "WITH SNAPSHOT RETENTION 2 SNAPSHOTS 1 DAYS"]
        self.table.sql(f"ALTER TABLE $t CREATE BRANCH {name} {self.random.choice(limits)}")
        self.table.sql(f"INSERT INTO $t.branch_{name} {self._rows()}")

    def tag(self) -> None:
        limit = self.random.choice(["", "RETAIN 1 DAYS", "RETAIN 30 DAYS"])
        self.table.sql(f"ALTER TABLE $t CREATE OR REPLACE TAG t{self.next_id} {limit}")

    def stage(self) -> None:
        self.table.sql(f"SET spark.wap.id = w{self.next_id}")
        self.insert()
        self.table.sql("RESET spark.wap.id")

    def roll_back(self) -> None:
        [current] = self.table.column("SELECT snapshot_id FROM $t.refs WHERE name = 'main'")
        self.insert()
        self.table.sql(f"CALL system.rollback_to_snapshot('$t', {current}L)")

    def compact(self) -> None:
        self.table.sql(
            "CALL system.rewrite_data_files(table => '$t', options => map('rewrite-all', 'true'))"
        )

    def overwrite(self) -> None:
        self.table.sql(f"INSERT OVERWRITE $t {self._rows()}")

    def rewrite_manifests(self) -> None:
        self.table.sql("CALL system.rewrite_manifests('$t')")

    def crash(self) -> None:
        for name in ["data/{}.parquet", "metadata/{}-m0.avro", "data/_temporary/{}"]:
            self.table.leave(name.format(f"stray-{self.next_id}"))


def write(rig: Rig, random: Random) -> Table:
    table = Table(rig, f"audit_{random.getrandbits(32):08x}", START)
    history = {"maxAge": random.randint(1, 3), "versions": random.choice([0, 0, 2])}
    policies = {"retention": {"count": KEEP_DAYS, "granularity": "DAY"}, "history": history}
    properties = OPTED_IN | {
        "policies": json.dumps(policies),
        "write.delete.mode": "merge-on-read",
        "write.wap.enabled": "true",
        "write.metadata.previous-versions-max": random.choice([3, 10]),
        "write.metadata.compression-codec": random.choice(["none", "gzip"]),
        "commit.manifest.min-count-to-merge": random.choice([2, 100]),
    }
    table.create("(id int, ts timestamp, _kind string) PARTITIONED BY (days(ts))", properties)

    do = Writer(table, random)
    rare = random.sample([do.stage, do.roll_back, do.rewrite_manifests, do.branch, do.tag], 3)
    steps = [do.evolve, do.branch, do.tag, do.crash, do.crash, do.insert, *rare]
    random.shuffle(steps)
    # Delete files that are written and then made obsolete early enough to expire, and later ones.
    opening = [do.insert, do.delete_rows, random.choice([do.compact, do.overwrite]), do.insert]
    for step in [*opening, *steps, do.delete_rows]:
        step()
        table.now += timedelta(hours=random.choice([6, 12, 24, 24]))
    return table


def run_audit(table: Table, *options: str, status: int = 0) -> Json:
    command = [str(RETSIM), "audit", str(table.folder), "--now", to_text(table.now), *options]
    done = subprocess.run([*command, "--format", "json"], stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode != status:
        raise SystemExit(f"Exit {done.returncode} from: {command}\n{done.stdout}")
    report: Json = json.loads(done.stdout)
    return report


def predict(table: Table, statement: str, variant: str) -> Json:
    statement = statement.replace("$t", table.name)
    report = run_audit(table, "--statement", statement, "--variant", variant)
    return {
        "files gone": sorted(report["orphans"] + report["expired_files"]),
        "snapshots gone": sorted(report["expired_snapshots"]),
        "dropped": sorted(report["retention"]["dropped_files"]),
    }


def maintain(table: Table, statement: str) -> Json:
    def snapshots() -> set[str]:
        return set(table.column("SELECT snapshot_id FROM $t.snapshots"))

    def data_files() -> set[str]:
        paths = table.column("SELECT file_path FROM $t.data_files")
        return {path.partition(f"/{table.folder.name}/")[2] for path in paths}

    files_before, snapshots_before, data_before = table.files(), snapshots(), data_files()
    table.sql(statement)
    seen = {
        "files gone": sorted(files_before - table.files()),
        "snapshots gone": sorted(snapshots_before - snapshots()),
    }
    cutoff = f"date_trunc('DAY', timestamp '{to_text(table.now)}' - INTERVAL {KEEP_DAYS} DAYS)"
    table.sql(f"DELETE FROM $t WHERE ts < {cutoff}")
    return seen | {"dropped": sorted(data_before - data_files())}


def check(rig: Rig, random: Random) -> None:
    table = write(rig, random)
    statement = "VACUUM $t REMOVE ORPHAN FILES" + random.choice(["", "", " RETAIN 48 HOURS"])
    # These tables provoke no defect, so the reference must predict the engine too.
    predictions = {each: predict(table, statement, each) for each in ["openhouse", "reference"]}
    seen = maintain(table, statement)
    for variant, predicted in predictions.items():
        rig.compare({"variant": variant, "script": table.script}, engine=seen, expected=predicted)
    rig.reach("compared")
    rig.reach("retention drops files", seen["dropped"])
    for kind, ending in [
        ("delete files", "-deletes.parquet"),
        ("manifests", "-m0.avro"),
        ("old metadata files", ".metadata.json"),
    ]:
        rig.reach(f"{kind} go", any(file.endswith(ending) for file in seen["files gone"]))
