"""Iceberg's two procedures, from the same parts as the twin's VACUUM."""

from clocks import instant
from vacuum import find_orphans, is_true, kept_snapshots, key_of


def require_gc(request):
    if not is_true(request["properties"], "gc.enabled", "true"):
        raise ValueError("garbage collection is off")


def answer_orphans(request):
    require_gc(request)
    return {"orphans": find_orphans(request, instant(request["older_than"]))}


def answer_expire(request):
    require_gc(request)
    now = instant(request["now"])
    age = now - instant(request["older_than"])
    kept, _ = kept_snapshots(request, now, age, age, request.get("retain_last"))
    gone, needed, freed = [], set(), set()
    for snapshot in request["snapshots"]:
        (needed if snapshot["id"] in kept else freed).update(map(key_of, snapshot["files"]))
        if snapshot["id"] not in kept:
            gone.append(snapshot["id"])
    freed -= needed
    files = [file["path"] for file in request["files"] if key_of(file["path"]) in freed]
    return {"expired_snapshots": gone, "expired_files": files}
