"""Saved results for tests to render, with one piece of text in every place that holds a user's."""

HOSTILE = (
    '<script>alert(1)</script><img src=x onerror="alert(2)"> & ]]> | `code` **bold** [a](http://b) '
    "@team $(touch pwned) ``` \x1b[31m\x00\u202e\n::error::x\nSCENARIO"
)


def retention_picture(text):
    def partition(hour, fate):
        return {
            "name": f"{text}-{hour}",
            "begin": f"2024-03-10T{hour:02}:00:00Z",
            "end": f"2024-03-10T{hour + 1:02}:00:00Z",
            "fate": fate,
        }

    return {
        "kind": "retention",
        "zone": text,
        "now": "2024-03-10T10:00:00Z",
        "promise": "2024-03-10T09:00:00Z",
        "cutoff": "2024-03-10T10:00:00Z",
        "partitions": [
            partition(7, "kept-too-long"),
            partition(8, "dropped"),
            partition(9, "dropped-early"),
            partition(10, "kept"),
        ],
        "first_offset_seconds": -28800,
        "changes": [
            {"at": "2024-03-10T10:00:00Z", "before_seconds": -28800, "after_seconds": -25200}
        ],
    }


def race_picture(text):
    actors = ["writer", text, "writer", text]
    steps = [
        {
            "actor": actor,
            "at": f"2024-03-10T10:0{index // 2}:00Z",
            "action": text,
            "fault": index == 2,
            "losing": index == 3,
        }
        for index, actor in enumerate(actors)
    ]
    return {"kind": "race", "zone": "Asia/Kolkata", "steps": steps}


def analyzer_picture(text):
    kinds = ["succeeded", "failed", "live", "canceled", "wait", "timeout", "breaker-open"]
    stretches = [
        {
            "kind": kind,
            "begin": f"2024-03-0{day}T00:00:00Z",
            "end": f"2024-03-0{day}T0{day - 1}:00:00Z",
            "label": text,
        }
        for day, kind in enumerate(kinds, 1)
    ]
    now = "2024-03-09T00:00:00Z"
    return {"kind": "analyzer", "now": now, "stretches": stretches, "decision": text}


def vacuum_picture(text):
    def item(day, fate, wrong):
        at = day and f"2024-03-0{day}T00:00:00Z"
        return {"name": text, "at": at, "fate": fate, "wrong": wrong, "refs": text, "note": text}

    return {
        "kind": "vacuum",
        "now": "2024-03-09T00:00:00Z",
        "expiry_cutoff": "2024-03-04T00:00:00Z",
        "staged_cutoff": None,
        "orphan_cutoff": "0001-01-01T00:00:00Z",
        "snapshots": [item(1, "kept", True), item(2, "removed", False), item(5, "removed", True)],
        "files": [item(3, "moved", False), item(None, "kept", False)],
    }


def finding(invariant, cause, text="plain", picture=None, command="", waiver=""):
    return {
        "invariant": invariant,
        "cause": cause,
        "defect": "",
        "summary": text,
        "revision": text,
        "kind": "",
        "merged": None,
        "revisions": [],
        "failures": 1000,
        "waiver": waiver,
        "waiver_draft": {
            "where": {"pattern": text},
            "loss": {"early_us": 3_600_000_000, "things": ["past-partition"]},
            "expires": "",
        },
        "witness": {
            "headline": text,
            "story": [{"name": "policy", "value": text, "why": text}],
            "command": command,
            "scenario": "version: 1\n",
            "size": 1,
            "picture": picture,
        },
        "years_by_zone": {"America/Los_Angeles": "1970-1974, 2024", text: "2024"},
    }


def result(verdict="pass", subject="mine", text="plain", shard=(1, 1), run=None, **parts):
    invariants = ["never-delete-early", "snapshots-readable", "eventually-maintained"]
    return {
        "format": "retsim-result",
        "version": 1,
        "verdict": verdict,
        "run": {
            "command": "verify",
            "subject": subject,
            "subject_flag": f"--variant {subject}",
            "revisions": [text],
            "retsim_version": "9.8.7",
            "tzdata_version": "2031z",
            "seed": 424242,
            "effort": "quick",
            "may_skip_invariants": False,
            "declared": {},
            **(run or {}),
        },
        "shard": {"index": shard[0], "count": shard[1]},
        "checks": [{"invariant": name, "cases": 1200} for name in invariants],
        "coverage": {
            "sweep": {
                "bounds": "every zone from 1970 to 2100",
                "brief": "all zones",
                "invariants": invariants,
                "totals": {"cases": 1200},
                "highest": {"depth": 7},
            }
        },
        "findings": [],
        "replays": [],
        "probes": {},
        "self_tests": {},
        "not_checked": {text: 3},
        "assumptions": ["clock skew is bounded"],
        "notes": [text],
        "objections": [],
        "gaps": [],
        **parts,
    }


def every_picture(text):
    findings = [
        finding("never-delete-early", text, text, retention_picture(text)),
        finding("snapshots-readable", text + " 2", text, race_picture(text)),
        finding("snapshots-readable", text + " 4", text, vacuum_picture(text)),
        finding("eventually-maintained", text + " 3", text, analyzer_picture(text), waiver=text),
    ]
    findings[0] |= {"kind": text, "merged": True, "revisions": [text]}
    replay = {
        "file": text,
        "title": text,
        "subject_flag": text,
        "verdict": "fail",
        "outcomes": [text],
        "trace": race_picture(text),
    }
    return result("fail", text, text, findings=findings, replays=[replay], gaps=[text])


def benchmark_run(series=("retsim", "duckdb")):
    rows = [
        {
            "run_name": f"csv/{name}/tables:{size}/iterations:1/real_time",
            "real_time": size / 1000 * factor * noise,
            "time_unit": "ms",
        }
        for factor, name in enumerate(series, 1)
        for size in (10_000, 100_000, 1_000_000)
        for noise in (9, 1, 0.5)
    ]
    return {"context": {}, "benchmarks": rows}
