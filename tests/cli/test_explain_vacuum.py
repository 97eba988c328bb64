"""Each known defect and choice of VACUUM, and the field cases that need no race, from one line."""

import json
import shlex

import pytest

NOW = "--now 2026-08-10T12:00Z"
ORPHANS = "VACUUM t REMOVE ORPHAN FILES"
MARK = "--file .backup/data/d=1/data_manifest_1.json@8d"
REPLICA = "--property openhouse.tableType=REPLICA_TABLE --property ofd.one_day_ttl.enabled=true"
F06 = "--location hdfs://ns1/t --snapshot 10d,file=data/a --file hdfs://nn1:8020/t/data/a@10d "
F06 += "--file hdfs://nn1:8020/t/data/b@10d"


def explain(retsim, flags, variant="reference", status=0):
    """The outcome and the steps, as one line of words."""
    flags = flags if "--now" in flags else f"{NOW} {flags}"
    done = retsim("explain", "vacuum", "--variant", variant, *shlex.split(flags), status=status)
    return " ".join((done.stdout + done.stderr).split())


# The flags, the invariant that OpenHouse breaks, what it does, and what the reference does.
DEFECTS = {
    "V3 expiry": (
        f"--statement 'VACUUM t' --snapshot 9d,file=data/d=1/a --snapshot 8d {MARK}",
        "backup-covers-delete",
        "file data/d=1/a deleted",
        "file data/d=1/a moved to the backup",
    ),
    "V3 orphans": (
        f"--file data/d=1/a@9d {MARK}",
        "backup-covers-delete",
        "file data/d=1/a deleted",
        "file data/d=1/a moved to the backup",
    ),
    "V3 visible backup": (
        "--property retention.backup.dir=s3://lake/db/t/backup --file backup/data/d=1/a@9d",
        "backup-covers-delete",
        "file backup/data/d=1/a deleted",
        "file backup/data/d=1/a kept",
    ),
    "V4": (f"{REPLICA} --file a@48h", "history-kept", "file a deleted", "file a kept"),
    "V5": (
        "--now 2024-11-04T09:30Z --session-zone America/Los_Angeles "
        "--statement 'VACUUM t RETAIN 24 HOURS' "
        "--snapshot 2024-11-03T09:00Z --snapshot 2024-11-04T00:00Z",
        "session-zone-independent",
        "(2024-11-03T08:30:00Z)",
        "snapshot s1 expires",
    ),
    "V6": (
        "--versions 5 --snapshot 36h --snapshot W@1m,staged",
        "history-kept",
        "snapshot W expires",
        "snapshot W kept",
    ),
    "V9": (
        "--statement 'VACUUM t RETAIN 99999999 HOURS' --snapshot 1h --snapshot 30m",
        "history-kept",
        "expiry cutoff 9383-",
        "snapshot s1 kept",
    ),
    "V10": (
        "--unset openhouse.vacuum.enabled --owner-opts-in --file a@9d",
        "garbage-collected",
        "Refused",
        "file a deleted",
    ),
    "F07": (
        "--neighbour A,file=a1 --file a1@10d --file x@10d",
        "snapshots-readable",
        "file a1 deleted",
        "Refused: The table 'A'",
    ),
    "late refusal": (
        "--property history.expire.min-snapshots-to-keep=two --file a@9d",
        "gated",
        "file a deleted",
        "Refused",
    ),
}


@pytest.mark.parametrize("name", DEFECTS)
def test_openhouse_has_the_defect_and_the_reference_does_not(retsim, name):
    flags, invariant, wrong, right = DEFECTS[name]
    text = explain(retsim, flags, "openhouse", status=1)
    assert wrong in text and invariant in text
    assert right in explain(retsim, flags)


CHOICES = {
    "V1": (
        "--history 3d --versions 2 --snapshot 3h --snapshot 2h --snapshot 1h",
        "the expiry job also removes snapshot s1",
    ),
    "V1 twin": (
        "--history 3d --versions 2 --snapshot 9d --snapshot 8d",
        "the expiry job also removes snapshot s1",
    ),
    "V2": (f"--statement '{ORPHANS} RETAIN 23 HOURS' --snapshot 36h --snapshot 12h", "Refused"),
    "V7": (f"--statement '{ORPHANS} RETAIN 24 HOURS' --file w@25h", "file w deleted"),
    "V8": (
        "--out-of-quota --file o@9d --snapshot 9d --snapshot 8d",
        "It deletes 1 orphan, and then fails",
    ),
    "V11": ("--file a@4d", "the orphan job keeps a"),
    "V12": ("--file metadata/v1.metadata.json@9d", "job keeps metadata/v1.metadata.json"),
    "F05": (
        "--now 2025-04-22T12:00Z --session-zone Asia/Shanghai --runner expiry-call "
        "--older-than '2025-04-22 18:00:00' --snapshot 7h --snapshot 1h --snapshot 30m",
        "It expires 1 snapshot.",
    ),
    "F06": (F06, "declare their authorities as aliases"),
    "F08": ("--runner orphan-call --older-than 2027-08-10T00:00Z --file w@25h", "Refused"),
    "F11": ("--snapshot 1h,file=a,unreadable --file a@10d", "could not all be read"),
    "F12": (
        "--versions 5 --snapshot 10d --snapshot 6d --snapshot 4d --snapshot 1d",
        "the expiry job also removes snapshot s1, snapshot s2, snapshot s3",
    ),
}


@pytest.mark.parametrize("variant", ["reference", "openhouse"])
@pytest.mark.parametrize("name", CHOICES)
def test_a_choice_is_shown_and_not_flagged(retsim, name, variant):
    flags, shown = CHOICES[name]
    assert shown in explain(retsim, flags, variant)


def test_a_table_without_a_location_has_no_orphans(retsim):
    text = explain(retsim, "--location '' --file /a@9d --snapshot 9d --snapshot 8d")
    assert "Refused: The table has no location" in text


@pytest.mark.parametrize("location", ["hdfs://ns1/t", "hdfs://ns1/t/"])
def test_an_old_version_hint_under_another_authority_stops_the_run(retsim, location):
    flags = f"--location {location} --file hdfs://nn1:8020/t/metadata/version-hint.text@9d"
    assert "may or may not be the same file" in explain(retsim, flags)
    assert "It removes nothing." in explain(retsim, f"{flags} --alias nn1:8020=ns1")


def test_openhouse_removes_a_stray_under_another_authority_if_nothing_conflicts(retsim):
    flags = "--location hdfs://ns1/t --file hdfs://nn1:8020/t/a@9d --alias nn1:8020=ns1"
    assert "It deletes 1 orphan." in explain(retsim, flags, "openhouse")


@pytest.mark.parametrize("root", ["", "file:", "s3://lake"])
def test_a_table_at_the_root_keeps_its_version_hint_and_its_backup(retsim, root):
    flags = f"--location {root}/ --file metadata/version-hint.text@9d --file a@9d {MARK}"
    text = explain(retsim, f"{flags} --file data/d=1/b@9d")
    assert "It deletes 1 orphan" in text and "data/d=1/b moved to the backup" in text


def test_declared_aliases_let_only_the_stray_go(retsim):
    text = explain(retsim, f"{F06} --alias nn1:8020=ns1")
    assert "It deletes 1 orphan." in text and "data/b deleted" in text


@pytest.mark.parametrize("age", ["2147483648", "1e300", '"99999999999999999999"', "1e999"])
def test_a_huge_age_does_not_fall_back_to_the_default(retsim, age):
    policies = f'policies={{"history": {{"maxAge": {age}}}}}'
    flags = f"--snapshot 1971-01-01T00:00Z --snapshot 1h --property '{policies}'"
    if age == "1e999":
        assert "too large" in explain(retsim, flags, status=2)
    else:
        assert "It removes nothing." in explain(retsim, flags)


def test_expiry_frees_nothing_that_an_unreadable_snapshot_may_need(retsim):
    table = "--statement 'VACUUM t' --snapshot 9d,file=a --snapshot 8d,file=a,unreadable"
    assert "could not all be read" in explain(retsim, table)


def test_each_earlier_revision_differs_as_recorded(retsim):
    quota = "--out-of-quota --file o@9d --snapshot 9d --snapshot 8d"
    assert "frees-space-out-of-quota" in explain(retsim, quota, "vacuum-expire-first", 1)
    assert "file o deleted" in explain(retsim, quota, "vacuum-orphans-first")
    short = f"--statement '{ORPHANS} RETAIN 1 HOURS' --snapshot 9d --snapshot 8d"
    assert "It expires 1 snapshot, and then" in explain(retsim, short, "vacuum-expire-first", 1)
    unread = "--snapshot 9d,unreadable --snapshot 8d --file o@9d"
    assert "file o deleted" in explain(retsim, unread, "vacuum-expire-first")
    not_in = "--unset openhouse.vacuum.enabled --file o@9d"
    assert "gated" in explain(retsim, not_in, "vacuum-orphans-first", 1)
    assert "Refused" in explain(retsim, not_in, "vacuum-opt-in")
    assert "5 d ago: Iceberg's default" in explain(retsim, "--history 1d", "vacuum-opt-in")


def test_each_witness_reproduces_from_its_command(retsim):
    arguments = "verify --effort quick --variant vacuum-policy-cutoffs --format json".split()
    only = ["--only", "backup-covers-delete", "--only", "gated"]
    findings = json.loads(retsim(*arguments, *only, status=1).stdout)["findings"]
    assert findings
    for finding in findings:
        command = shlex.split(finding["witness"]["command"])
        assert finding["invariant"] in retsim(*command[1:], status=1).stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--snapshot 1d,stagd", "Did you mean 'staged'?"),
        ("--snapshot '2026-08-01 10:00'", "offset"),
        ("--snapshot a@2d --snapshot a@1d", "Choose another"),
        ("--snapshot 2d,parent=s2 --snapshot 1d", "its own ancestor"),
        ("--tag v=s9", "No --snapshot has the id"),
        ("--file a", "PATH@WHEN"),
        ("--history 3m", "such as 36h"),
        ("--statement 'VACUUM t RETAIN 5 DAYS'", "--statement: "),
        ("--ttl 2d", "--runner orphan-job"),
        ("--snapshot 1d,staged=false", "takes no value"),
        ("--snapshot 1d --tag v=s1 --branch v=s1", "given twice"),
        ("--file a@9d --file a@1h", "given twice"),
        ("--snapshot 1d --tag v=s1,max-ref-age=-1", "at least 1 ms"),
        ("--snapshot 1d --branch b=s1,min-snapshots=0", "1 or more"),
        ("--versions=-1", "0 or more"),
        ("--unset openhouse.tableid", "Did you mean 'openhouse.tableId'?"),
    ],
)
def test_bad_flags_say_what_to_do(retsim, flags, message):
    assert message in explain(retsim, flags, status=2)
