"""Iceberg's expire_snapshots and remove_orphan_files."""

import time

from lake import Failure


def require_collection(table):
    if table["properties"].get("gc.enabled", "true") != "true":
        raise Failure("gc.enabled is false")


def files_of(lake, snapshots):
    files = set()
    for snapshot in snapshots:
        files.add(snapshot["manifest-list"])
        for manifest in lake.records(snapshot["manifest-list"]):
            files.add(manifest["manifest_path"])
            entries = lake.records(manifest["manifest_path"])
            files |= {e["data_file"]["file_path"] for e in entries if e["status"] != 2}
    return files


def statistics_of(table):
    files = table["statistics"] + table["partition-statistics"]
    return {file["statistics-path"] for file in files}


def ancestors(snapshots, id):
    while id in snapshots:
        yield snapshots[id]
        id = snapshots[id].get("parent-snapshot-id")


def what_expires(table, env):
    """The names of the refs, and the snapshots."""
    snapshots = {snapshot["snapshot-id"]: snapshot for snapshot in table["snapshots"]}
    now, cutoff = time.time() * 1000, int(env["RETSIM_OLDER_THAN_MS"])
    floor = table["properties"].get("history.expire.min-snapshots-to-keep", 1)
    floor = int(env.get("RETSIM_RETAIN_LAST", floor))
    lapsed, kept, on_a_branch = [], set(), set()
    for name, ref in table["refs"].items():
        age = now - snapshots[ref["snapshot-id"]]["timestamp-ms"]
        if name != "main" and age > ref.get("max-ref-age-ms", age):
            lapsed.append(name)
            continue
        kept.add(ref["snapshot-id"])
        if ref["type"] == "tag":
            continue
        own_cutoff = now - ref["max-snapshot-age-ms"] if "max-snapshot-age-ms" in ref else cutoff
        own_floor = ref.get("min-snapshots-to-keep", floor)
        for depth, snapshot in enumerate(ancestors(snapshots, ref["snapshot-id"])):
            on_a_branch.add(snapshot["snapshot-id"])
            if depth < own_floor or snapshot["timestamp-ms"] >= own_cutoff:
                kept.add(snapshot["snapshot-id"])
    kept |= {id for id in snapshots.keys() - on_a_branch if snapshots[id]["timestamp-ms"] >= cutoff}
    return lapsed, [snapshot for id, snapshot in snapshots.items() if id not in kept]


def unchanged_refs(table):
    return [
        {"type": "assert-ref-snapshot-id", "ref": name, "snapshot-id": ref["snapshot-id"]}
        for name, ref in table["refs"].items()
    ]


def expire(lake, env):
    for attempt in range(4):
        before = lake.load()
        require_collection(before)
        lapsed, expired = what_expires(before, env)
        if not lapsed and not expired:
            return
        updates = [{"action": "remove-snapshot-ref", "ref-name": name} for name in lapsed]
        ids = [snapshot["snapshot-id"] for snapshot in expired]
        updates.append({"action": "remove-snapshots", "snapshot-ids": ids})
        try:
            after = lake.commit(unchanged_refs(before), updates)
            break
        except Failure as failure:
            if failure.status != 409 or attempt == 3:
                raise
    needed = files_of(lake, after["snapshots"]) | statistics_of(after)
    lake.delete((files_of(lake, expired) | statistics_of(before)) - needed)


def is_hidden(path, location):
    return any(name.startswith(("_", ".")) for name in path.removeprefix(location).split("/"))


def orphans(lake, env):
    table = lake.load()
    require_collection(table)
    known = files_of(lake, table["snapshots"]) | statistics_of(table)
    known |= {table["file"]} | {entry["metadata-file"] for entry in table["metadata-log"]}
    location, older_than = table["location"], int(env["RETSIM_OLDER_THAN_MS"])
    lake.delete(
        path
        for path, written in lake.list(location + "/")
        if path not in known and written < older_than and not is_hidden(path, location)
    )


def vacuum(lake, env):
    expire(lake, env)
    orphans(lake, env)
