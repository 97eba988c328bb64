"""Maintains generated tables on the engine. Audit must predict the outcome, or say UNKNOWN.

Each table is saved as it was before maintenance, with the outcome, so that it can be judged again
without Spark.
"""

import csv
import json
import shutil
import subprocess
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from .harness import RETSIM, Json, Rig, Tally, to_text
from .shapes import Author
from .table import Table

STORE = "s3://lake/"


def stored_files(rig: Rig, table: Table) -> dict[str, Path]:
    """By their path in the store, wherever the table's properties put them."""
    folders = [table.folder, rig.storage / "_warehouse" / "elsewhere" / table.folder.name]
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return {f"{STORE}{file.relative_to(rig.storage)}": file for file in files}


def save_table(table: Table, files: dict[str, Path], folder: Path) -> None:
    shutil.copytree(table.folder / "metadata", folder / "metadata")
    with (folder / "inventory.csv").open("w", newline="") as out:
        rows = csv.writer(out)
        rows.writerow(["path", "size", "modified_at"])
        for path, file in sorted(files.items()):
            status = file.stat()
            modified_at = datetime.fromtimestamp(status.st_mtime, UTC)
            rows.writerow([path, status.st_size, to_text(modified_at)])


def draw_procedure(random: Random, table: Table) -> tuple[str, list[str]]:
    """A statement, and the flags that ask audit about it."""
    runner = random.choice(["command", "expiry-call", "expiry-call", "orphan-call"])
    if runner == "command":
        statement = f"VACUUM {table.name} REMOVE ORPHAN FILES"
        return statement, ["--statement", statement]
    procedure = "expire_snapshots" if runner == "expiry-call" else "remove_orphan_files"
    older_than = to_text(table.now - timedelta(days=random.choice([2, 6])))
    call = f"CALL system.{procedure}(table => '$t', older_than => TIMESTAMP '{older_than}')"
    return call, ["--runner", runner, "--older-than", older_than]


def run_procedure(rig: Rig, table: Table, statement: str) -> Json:
    def snapshots() -> set[str]:
        return set(table.column("SELECT snapshot_id FROM $t.snapshots"))

    files_before, snapshots_before = set(stored_files(rig, table)), snapshots()
    table.attempt(statement)
    return {
        "files gone": sorted(files_before - set(stored_files(rig, table))),
        "snapshots gone": sorted(snapshots_before - snapshots()),
    }


def record(rig: Rig, random: Random) -> Path:
    """Returns the folder of the saved table."""
    author = Author(rig, f"shape_{random.getrandbits(32):08x}", random)
    author.write()
    table, shape = author.table, author.shape
    folder = rig.saved_tables / table.folder.name
    save_table(table, stored_files(rig, table), folder)
    case: Json = {
        "flags": ["--now", to_text(shape.now), "--session-zone", shape.session_zone],
        "properties": author.properties,
        "expired": [row for row, is_expired in enumerate(author.expired) if is_expired],
        "rows": defaultdict(list),
    }
    for row, file in table.sql("SELECT id, _file FROM $t"):
        case["rows"][file].append(int(row))
    if random.random() < 0.25:
        statement, flags = draw_procedure(random, table)
        case["flags"] += flags
        case["procedure"] = run_procedure(rig, table, statement)
    case["failure"] = table.attempt(shape.delete_statement(), shape.session_zone).get("error")
    case["left"] = sorted(map(int, table.column("SELECT id FROM $t")))
    case["script"] = table.script
    (folder / "case.json").write_text(json.dumps(case, indent=1))
    return folder


def run_audit(folder: Path, case: Json, variant: str, listing: Path) -> Json:
    command: list[str | Path] = [
        RETSIM,
        "audit",
        folder,
        "--inventory",
        listing,
        "--variant",
        variant,
    ]
    done = subprocess.run([*command, *case["flags"], "--format", "json"], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"Exit {done.returncode} from the audit of {folder}")
    report: Json = json.loads(done.stdout)
    return report


def full_paths(report: Json, paths: list[str]) -> set[str]:
    return {path if path.startswith(STORE) else f"{report['location']}/{path}" for path in paths}


def fates_on_engine(case: Json) -> dict[str, str]:
    fates = {}
    for file, rows in case["rows"].items():
        left = set(rows) & set(case["left"])
        fates[file] = "stays" if left == set(rows) else "rewritten" if left else "dropped"
    return fates


def fates_predicted(case: Json, report: Json) -> dict[str, str]:
    """Without the files of which audit says that it cannot tell."""
    fates = dict.fromkeys(case["rows"], "stays")
    for fate in ["dropped", "rewritten", "undecided"]:
        files = full_paths(report, report["retention"][f"{fate}_files"])
        fates |= dict.fromkeys(files & set(fates), fate)
    return {file: fate for file, fate in fates.items() if fate != "undecided"}


def judge_delete(tally: Tally, about: Json, case: Json, report: Json) -> None:
    engine, predicted = fates_on_engine(case), fates_predicted(case, report)
    tally.compare(about, engine=engine, expected=predicted)
    rows = {row for rows in case["rows"].values() for row in rows}
    is_lost = bool(rows - set(case["left"]) - set(case["expired"]))
    safety = report["safety"]
    # A partition that goes before its time is a loss, even if no kept row has reached it yet.
    reasons = [loss["reason"] for loss in report["too_early"]]
    is_only_early = safety == "unsafe" and all(
        reason.startswith("it can hold") for reason in reasons
    )
    tally.note("UNSAFE though no row is lost yet", is_only_early and not is_lost)
    tally.note("UNKNOWN where the DELETE fails", safety == "unknown" and case["failure"])
    if safety != "unknown":
        retention = report["retention"]
        is_early = retention["early_seconds"] is not None and not retention["refusal"]
        verdict = "unsafe" if is_lost or is_early else "safe" if predicted == engine else "unknown"
        tally.compare(about, engine={"verdict": verdict}, expected={"verdict": safety})
    tally.reach("compared")
    for each in ["safe", "unsafe", "unknown"]:
        tally.reach(each.upper(), safety == each)
    for each in ["dropped", "rewritten"]:
        tally.reach(f"a file is {each}", each in predicted.values())


def judge_procedure(tally: Tally, about: Json, case: Json, report: Json) -> None:
    predicted = {
        "files gone": sorted(full_paths(report, report["orphans"] + report["expired_files"])),
        "snapshots gone": report["expired_snapshots"],
    }
    if "procedure" in case and not (report["refusal"] and report["safety"] == "unknown"):
        tally.compare(about, engine=case["procedure"], expected=predicted)
    tally.reach("a procedure removes files", case.get("procedure", {}).get("files gone"))


def judge_reference(tally: Tally, about: Json, folder: Path, case: Json) -> None:
    """The reference drops only expired rows, and misses no needed file wherever it is kept."""
    if not case["rows"]:
        return
    lost = min(case["rows"])
    with (folder / "inventory.csv").open(newline="") as whole:
        rows = [row for row in csv.reader(whole) if row[0] != lost]
    with (folder / "spoiled.csv").open("w", newline="") as spoiled:
        csv.writer(spoiled).writerows(rows)
    report = run_audit(folder, case, "reference", folder / "spoiled.csv")
    dropped = full_paths(report, report["retention"]["dropped_files"])
    early = {row for file in dropped for row in case["rows"].get(file, [])} - set(case["expired"])
    found = {"dropped early": early, "safe with a file lost": report["safety"] == "safe"}
    tally.compare(
        about, engine={"dropped early": set(), "safe with a file lost": False}, expected=found
    )


def judge(tally: Tally, folder: Path) -> None:
    case = json.loads((folder / "case.json").read_text())
    about = {"table": folder.name, "flags": case["flags"], "script": case["script"]}
    report = run_audit(folder, case, "openhouse", folder / "inventory.csv")
    judge_delete(tally, about, case, report)
    judge_procedure(tally, about, case, report)
    judge_reference(tally, about, folder, case)


def check(rig: Rig, random: Random) -> None:
    judge(rig, record(rig, random))
