import json
import posixpath
import re
from urllib.parse import unquote

from clocks import DAY, HOUR, SECOND, instant

NAME = r"(?:(?!\d+(?:[dfhlmsy]|bd)?\b)\w+|`(?:[^`]|``)+`)"
STATEMENT = (
    rf"\s*VACUUM\s+{NAME}(?:\s*\.\s*{NAME})*"
    r"(\s+REMOVE\s+ORPHAN\s+FILES)?(?:\s+RETAIN\s+(\d+)\s+HOURS)?\s*"
)
UNITS = {"HOUR": HOUR, "DAY": DAY, "MONTH": 2629746 * SECOND, "YEAR": 31556952 * SECOND}
MS = 1000


def parse(statement):
    """Whether orphans are asked for, and the length of RETAIN or None."""
    text = re.sub(r"(`[^`]*`)|--[^\n]*|/\*.*?\*/", lambda m: m[1] or " ", statement, flags=re.S)
    match = re.fullmatch(STATEMENT, text, re.I | re.A)
    if not match:
        raise ValueError("syntax error")
    if int(match[2] or 0) >= 2**31:
        raise ValueError("RETAIN is out of range")
    return bool(match[1]), None if match[2] is None else int(match[2]) * HOUR


def is_true(properties, key, default="false"):
    return properties.get(key, default).lower() == "true"


def number(value, default):
    try:
        return int(value)
    except TypeError, ValueError:
        return default


def history_policy(properties):
    try:
        history = dict(json.loads(properties["policies"])["history"])
    except KeyError, TypeError, ValueError:
        history = {}
    unit = UNITS.get(str(history.get("granularity")).upper(), DAY)
    return number(history.get("maxAge"), 3) * unit, number(history.get("versions"), 0)


def grace_of(properties, retain):
    grace = DAY if is_true(properties, "ofd.one_day_ttl.enabled") else 3 * DAY
    if retain is not None:
        grace = retain
    if grace < DAY:
        raise ValueError("orphans need a grace of 24 hours")
    if properties.get("openhouse.tableType") == "REPLICA_TABLE":
        grace = max(grace, 3 * DAY)
    return grace


def split(path):
    """The store, as a scheme and an authority, and the path within it."""
    scheme, authority, rest = re.fullmatch(r"(?:(\w+):)?(?://([^/]*))?(.*)", path, re.S).groups("")
    scheme = {"s3a": "s3", "s3n": "s3"}.get(scheme.lower(), scheme.lower())
    return (scheme, authority.lower()), posixpath.normpath("/" + rest.lstrip("/"))


def key_of(path):
    return unquote(split(path)[1])


def is_same_store(referenced, listed, aliases):
    def named(authority):
        return aliases.get(authority, authority)

    (scheme, authority), (listed_scheme, listed_authority) = split(referenced)[0], split(listed)[0]
    same_authority = not authority or named(authority) == named(listed_authority)
    return scheme in ("", listed_scheme) and same_authority


def below(location, path):
    """The names that lead from the location down to the path, or None if it is outside."""
    root, inner = split(location)[1].rstrip("/") + "/", split(path)[1]
    return inner[len(root) :].split("/") if inner.startswith(root) else None


def find_orphans(request, cutoff):
    aliases = {key.lower(): value.lower() for key, value in request.get("aliases", {}).items()}
    referenced = [path for snapshot in request["snapshots"] for path in snapshot["files"]]
    orphans = []
    for file in request["files"]:
        names = below(request["location"], file["path"])
        if names is None or any(name.startswith(("_", ".")) for name in names):
            continue
        if file["modified_at"] is None or not 0 < instant(file["modified_at"]) < cutoff:
            continue
        matches = [path for path in referenced if key_of(path) == key_of(file["path"])]
        if matches and not any(is_same_store(path, file["path"], aliases) for path in matches):
            raise ValueError("a listed file may be a referenced one in another spelling")
        if not matches and names != ["metadata", "version-hint.text"]:
            orphans.append(file["path"])
    return orphans


def ancestry(snapshots, head):
    while head in snapshots:
        yield head
        head = snapshots[head].get("parent")


def kept_snapshots(request, now, age, loose_age, floor):
    """The ids that stay, and whether every ref does."""
    properties = request["properties"]
    snapshots = {snapshot["id"]: snapshot for snapshot in request["snapshots"]}
    ages = {key: now // MS * MS - instant(row["at"]) // MS * MS for key, row in snapshots.items()}
    floor = floor or number(properties.get("history.expire.min-snapshots-to-keep"), 1)
    usual_ref_age = number(properties.get("history.expire.max-ref-age-ms"), 2**63)
    kept, on_refs, refs_stay = set(), set(), True
    for name, ref in request["refs"].items():
        head, ref_age = ref["snapshot"], ref.get("max_ref_age_ms", usual_ref_age) * MS
        if name != "main" and (head not in snapshots or ages[head] > ref_age):
            refs_stay = False
            continue
        kept.add(head)
        if ref["type"] == "tag":
            continue
        line = list(ancestry(snapshots, head))
        on_refs.update(line)
        own_age = ref["max_snapshot_age_ms"] * MS if "max_snapshot_age_ms" in ref else age
        for depth, key in enumerate(line):
            if depth >= ref.get("min_snapshots_to_keep", floor) and ages[key] > own_age:
                break
            kept.add(key)
    kept.update(key for key in snapshots if key not in on_refs and ages[key] <= loose_age)
    return kept, refs_stay


def is_marked_for_backup(request, path):
    names = below(request["location"], path)
    if not names or names[0] != "data":
        return False
    for file in request["files"]:
        mark = below(request["location"], file["path"])
        if mark and mark[:-1] == [".backup", *names[:-1]] and mark[-1].startswith("data_manifest"):
            return True
    return False


def expire(request, now, retain):
    """The snapshots that go and the listed files that only they need, or None if it cannot."""
    age, versions = history_policy(request["properties"]) if retain is None else (retain, 0)
    loose_age = 3 * DAY if age == 0 and versions > 0 else age
    kept, refs_stay = kept_snapshots(request, now, age, loose_age, max(versions, 0))
    gone = [snapshot for snapshot in request["snapshots"] if snapshot["id"] not in kept]
    staying = [snapshot for snapshot in request["snapshots"] if snapshot["id"] in kept]
    if request.get("out_of_quota") and request["snapshots"] and (gone or not refs_stay):
        return None
    needed = {key_of(path) for snapshot in staying for path in snapshot["files"]}
    freed = {key_of(path) for snapshot in gone for path in snapshot["files"]} - needed
    files = [file["path"] for file in request["files"] if key_of(file["path"]) in freed]
    return [snapshot["id"] for snapshot in gone], files


def answer(request):
    now, properties = instant(request["now"]), request["properties"]
    wants_orphans, retain = parse(request["statement"])
    if "openhouse.tableId" not in properties:
        raise ValueError("not an OpenHouse table")
    if not is_true(properties, "openhouse.vacuum.enabled"):
        raise ValueError("the table has not opted in")
    if not is_true(properties, "gc.enabled", "true"):
        raise ValueError("garbage collection is off")

    orphans = find_orphans(request, now - grace_of(properties, retain)) if wants_orphans else []
    expiry = expire(request, now, retain)
    snapshots, files = expiry or ([], [])
    moved = [path for path in orphans + files if is_marked_for_backup(request, path)]
    reply = {
        "orphans": [path for path in orphans if path not in moved],
        "expired_snapshots": snapshots,
        "expired_files": [path for path in files if path not in moved],
        "moved": moved,
    }
    return reply if expiry else reply | {"error": "out of quota"}
