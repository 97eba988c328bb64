"""Generated retention runs: the cutoffs, and what the real DELETE does to real rows."""

from collections import defaultdict
from datetime import datetime, timedelta
from random import Random

from .harness import Json, Peer, Rig, to_text

# One clock change of each shape.
CHANGES = [
    ("America/Los_Angeles", "2024-03-10T10:00Z"),
    ("America/Los_Angeles", "2024-11-03T09:00Z"),
    ("America/Los_Angeles", "2050-03-13T10:00Z"),
    ("America/Sao_Paulo", "2018-11-04T03:00Z"),
    ("America/Havana", "2023-11-05T05:00Z"),
    ("America/St_Johns", "2010-11-07T02:31Z"),
    ("America/Asuncion", "2017-10-01T04:00Z"),
    ("Antarctica/Troll", "2024-10-27T01:00Z"),
    ("Australia/Lord_Howe", "2024-10-05T15:30Z"),
    ("Australia/Lord_Howe", "2024-04-06T15:00Z"),
    ("Pacific/Apia", "2011-12-30T10:00Z"),
    ("Asia/Kathmandu", "1985-12-31T18:30Z"),
    ("Asia/Kolkata", "2024-03-01T00:00Z"),
    ("+14:00", "2025-01-01T00:00Z"),
]
LENGTH = {
    "HOUR": timedelta(hours=1),
    "DAY": timedelta(days=1),
    "MONTH": timedelta(days=30),
    "YEAR": timedelta(days=365),
}
PARTITION_OF = {"HOUR": "%Y%m%d%H", "DAY": "%Y%m%d", "MONTH": "%Y%m", "YEAR": "%Y"}
PATTERNS = [
    *("yyyy-MM-dd", "yyyy-MM-dd-HH", "yyyyMMdd", "yyyy-MM", "yyyy", "yyyy/MM/dd HH:mm", "yyyy-DDD"),
    *("MM-dd-yyyy", "yyyy-M-d", "yyyy-MM-dd-hh", "yy-MMM-dd", "yyyy年MM月dd日"),
]
ODD_PATTERNS = [
    *("YYYY-MM-dd", "uuuu-MM-dd", "yyyy-ww", "yyyy-MMMMM", "yyyyyyy-MM", "yyyyyy-MM", "yyyy-QQQ"),
    *("yyyy-MM-dd'T'HH", "'dt='yyyy-MM-dd", "'yyyy-MM-dd'", "yyyy'-'MM", "yyyy'/'MM'/'dd"),
    *("yyyy'-'MM-dd", "yyyy''MM", "yyyy' 'MM", "yyyy'.'MM", "yyyy'_'MM", "yyyy'+'MM", "yyyy'*'MM"),
    *(
        "yyyy\\\\MM",
        "yyyy\\_MM",
        "yyyy\\0MM",
        "yyyy\\",
        "yyyy-MM-dd[-HH]",
        "yyyy\\MM",
        'yyyy"MM',
        "yyyy-MM-dd HHXXX",
        "yyyy-MM-dd VV",
        "EEE d LLL",
    ),
    *("yyyy-MM-dd HH:mm:ss.SSS", "ss.SSSSSSSSS", "yyyy-MM-dd kk", "yyyy-MM-dd a KK"),
]
COUNTS = [1, 1, 1, 2, 3, 7, 23, 24, 25, 30, 48]
HUGE_COUNTS = [450, 1500, 2023, 2100, 10_000, 290_000, 300_000, 750_000, 20_000_000, 2**31 - 1]
# Further back than this the model may give no cutoff, where the engine gives a year far below 0.
MODEL_REACH = 30_000 * LENGTH["YEAR"]
STRAY_LABELS = ["", "latest", "0", "1970.01.01", " 2099", "É", "\U0001f5d3", "～"]


def generate(random: Random, patterns: list[str], counts: list[int]) -> Json:
    """A run with a clock change near its start or near its cutoff."""
    zone, change = random.choice(CHANGES)
    granularity = random.choice(["HOUR", "HOUR", "DAY", "DAY", "MONTH", "YEAR"])
    count = random.choice(counts)
    now = datetime.fromisoformat(change) + timedelta(minutes=30) * random.randint(-5, 5)
    now += timedelta(microseconds=random.choice([0, 0, -1, random.randrange(3_600_000_000)]))
    if count in COUNTS and random.random() < 0.5:
        now += LENGTH[granularity] * count
    run: Json = {"op": "retention", "now": to_text(now), "granularity": granularity, "count": count}
    run["column"] = random.choice(["label", "label", "label", "instant", "instant", "wall-clock"])
    if run["column"] == "label":
        run["pattern"] = random.choice(patterns)
    if random.random() < 0.6:
        run["zone"] = zone
    run["session_zone"] = random.choice(["UTC", "UTC", zone, random.choice(CHANGES)[0]])
    return run


def check_cutoffs(rig: Rig, random: Random) -> None:
    run = generate(random, PATTERNS + ODD_PATTERNS, COUNTS + HUGE_COUNTS)
    model = rig.model.ask(run)
    if "error" in model:  # OpenHouse's validator keeps this policy from the engine.
        return
    engine = rig.engine.ask(run)
    keys = ["delete_before", "backup_before"]
    if LENGTH[run["granularity"]].total_seconds() * run["count"] > MODEL_REACH.total_seconds():
        keys = [key for key in keys if model.get(key) is not None]
        rig.reach("beyond the model's calendar")
    rig.compare(run, engine=engine, expected={key: model.get(key) for key in keys})
    rig.record(run, {key: engine[key] for key in keys})
    rig.reach("compared")
    rig.reach("the DELETE has no cutoff", engine["delete_before"] is None)
    rig.reach("the backup has no cutoff", engine["backup_before"] is None)


def check_delete(rig: Rig, random: Random) -> None:
    run = generate(random, PATTERNS * 8 + ODD_PATTERNS, COUNTS)
    model = rig.model.ask(run)
    if "error" in model:
        return
    make_rows = labels_around if run["column"] == "label" else timestamps_around
    rows = make_rows(rig, random, run, model.get("delete_before"))
    engine = delete(rig, run, rows)
    rig.reach("compared")
    rig.reach("some rows go and some stay", 0 < len(engine["deleted"]) < len(rows))
    rig.reach("a partition is split", engine["rewritten"])


def delete(rig: Rig, run: Json, rows: list[str]) -> Json:
    """Runs the real DELETE on these rows and a NULL, and compares it with the model."""
    engine = rig.engine.ask({"op": "retention_rows", "run": run, "rows": [*rows, None]})
    if "error" in engine:
        raise SystemExit(f"The engine could not build a table for {run}: {engine['error']}")
    engine["null_deleted"] = len(rows) in engine["deleted"]
    engine["deleted"] = [row for index, row in enumerate(rows) if index in engine["deleted"]]

    deleted = predict(rig.model, run, rows)
    rewritten = run["column"] != "label" and splits_a_partition(run, rows, deleted)
    # The model has no NULL. Iceberg sorts it first when it drops whole files from a manifest.
    null_deleted = bool(deleted) and not rewritten
    expected = {"deleted": deleted, "rewritten": rewritten, "null_deleted": null_deleted}
    rig.compare(run, engine=engine, expected=expected)
    if run["column"] == "label":
        rig.record(run | {"labels": rows}, {"dropped": engine["deleted"]})
    return engine


def predict(peer: Peer, run: Json, rows: list[str]) -> list[str]:
    if run["column"] == "label":
        dropped = peer.ask(run | {"labels": rows}).get("dropped", [])
        return [row for row in rows if row in dropped]
    cutoff = peer.ask(run).get("delete_before")
    return [
        r for r in rows if cutoff and datetime.fromisoformat(r) < datetime.fromisoformat(cutoff)
    ]


def splits_a_partition(run: Json, rows: list[str], deleted: list[str]) -> bool:
    fates = defaultdict(set)
    for row in rows:
        partition = datetime.fromisoformat(row).strftime(PARTITION_OF[run["granularity"]])
        fates[partition].add(row in deleted)
    return any(len(fate) > 1 for fate in fates.values())


def instants_around(random: Random, run: Json) -> list[datetime]:
    now, period = datetime.fromisoformat(run["now"]), LENGTH[run["granularity"]]
    return [now] + [now - period * (run["count"] + random.uniform(-2, 2)) for _ in range(5)]


def timestamps_around(_: Rig, random: Random, run: Json, cutoff: str | None) -> list[str]:
    instants = instants_around(random, run)
    if cutoff:
        at = datetime.fromisoformat(cutoff)
        instants += [at - timedelta(microseconds=1), at]
    return [to_text(at) for at in instants]


def labels_around(rig: Rig, random: Random, run: Json, cutoff: str | None) -> list[str]:
    request = {"op": "format", "zone": run.get("zone", "UTC"), "pattern": run["pattern"]}
    instants = instants_around(random, run)
    labels = {rig.model.ask(request | {"at": to_text(at)})["label"] for at in instants}
    if cutoff:
        labels |= {cutoff, cutoff[:-1]}
    return sorted(labels | set(random.sample(STRAY_LABELS, 2)))
