"""A fleet leaves no table out, a policy is not guessed at, and a doubt hides no proof."""

import json

import pytest
from audit_samples import audit
from test_audit_grounds import VIEW, causes, listing, table_with

UUID = "0b1c2d3e-0000-4000-8000-123456789abc"
METADATA = f"00001-{UUID}.metadata.json"


def verdicts(fleet):
    return {each["table"]: each["safety"] for each in fleet["tables"]}


def make(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).mkdir() if path.endswith("/") else (folder / path).touch()


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (f"s3://lake/db/u/metadata/{METADATA}", "u"),
        (f"s3://lake/db/more/u/{METADATA}", "more/u"),
        (f"s3://lake/db/t2/metadata/{UUID}-m0.avro", "t2"),
        (f"s3://lake/db/u/data/p=1/00000-0-{UUID}-00001.parquet", "u"),
        (f"s3://lake/db2/u/metadata/{METADATA}", None),
        (f"s3://pond/db/u/metadata/{METADATA}", None),
        (f"s3://lake/db/.trash/u/metadata/{METADATA}", None),
        (f"s3://lake/db/v/metadata/{METADATA}", None),
        (f"s3://lake/db/apart/data/00000-0-{UUID}-00001.parquet", None),
        ("s3://lake/db/exports/data/part-0.parquet", None),
        ("s3://lake/db/notes/metadata/readme.json", None),
    ],
)
def test_a_table_that_only_the_listing_shows_is_named(retsim, tmp_path, path, name):
    apart = {"write.data.path": "s3://lake/db/apart/data"}
    table = table_with(tmp_path / "db" / "t", "data/a", properties=apart)
    make(tmp_path, "db/v/metadata/")
    (tmp_path / "db/v/metadata" / METADATA).write_text(json.dumps(VIEW))
    file = listing(tmp_path, table, more=[path])
    for store in ["s3://lake/", ""]:
        file.write_text(file.read_text().replace("s3://lake/", store))
        fleet = audit(retsim, table.parent, inventory=file, status=3 if name else 0)
        assert verdicts(fleet) == {"t": "safe"} | ({name: "unknown"} if name else {})
    audit(retsim, table, inventory=file)


@pytest.mark.parametrize("target", ["gone", "u"])
def test_a_link_that_leads_nowhere_is_named(retsim, tmp_path, target):
    table_with(tmp_path / "t", "data/a")
    (tmp_path / "u").symlink_to(target)
    assert verdicts(audit(retsim, tmp_path, status=3)) == {"t": "safe", "u": "unknown"}


@pytest.mark.parametrize(
    ("paths", "name"),
    [
        (["u/metadata/"], "u"),
        (["u/metadata/.v1.metadata.json.crc", "u/data/"], "u"),
        (["u/metadata/1.stats"], "u"),
        ([f"u/snap-1-1-{UUID}.avro"], "u"),
        (["u/version-hint.text"], "u"),
        ([f"db/u-{UUID}/"], f"db/u-{UUID}"),
        (["empty/", "u/data/", "notes/metadata/readme.txt", f"spark-{UUID}/log"], None),
        (["hive/dt=1/part-0.parquet", "avro/snap-1.avro"], None),
    ],
)
def test_a_folder_that_is_marked_as_a_tables_is_named(retsim, tmp_path, paths, name):
    table_with(tmp_path / "t", "data/a")
    make(tmp_path, *paths)
    fleet = audit(retsim, tmp_path, status=3 if name else 0)
    assert verdicts(fleet) == {"t": "safe"} | ({name: "unknown"} if name else {})


@pytest.mark.parametrize(
    ("history", "named", "flag"),
    [
        ({"maxAge": "thirty"}, "thirty", "--history"),
        ({"maxAge": -30}, "-30", "--history"),
        ({"maxAge": 1.5}, "1.5", "--history"),
        ({"max_age": 30}, "max_age", "--history"),
        ({"maxAge": 30, "granularity": "WEEK"}, "WEEK", "--history"),
        ({"versions": [5]}, "[5]", "--versions"),
        ("30d", "30d", "--history"),
    ],
)
def test_a_malformed_history_policy_is_not_safe(retsim, tmp_path, history, named, flag):
    policies = {"policies": json.dumps({"history": history})}
    table = table_with(tmp_path, "data/a", properties=policies)
    settles, other = ["--history", "3d"], ["--versions", "5"]
    if flag == "--versions":
        settles, other = other, settles
    for flags in [[], ["--keep", "1d"], other]:
        cause = causes(audit(retsim, table, *flags, status=3))
        assert named in cause and flag in cause
    audit(retsim, table, *settles)


def test_keep_does_not_settle_a_history_policy_that_is_cut_short(retsim, tmp_path):
    table = table_with(tmp_path, "data/a", properties={"policies": '{"history":{"maxAge":30'})
    assert "--history" in causes(audit(retsim, table, "--keep", "1d", status=3))
    audit(retsim, table, "--keep", "1d", "--history", "30d")


@pytest.mark.parametrize(
    "history", [None, {}, {"maxAge": 0, "granularity": None, "versions": 5}, {"maxAge": "2"}]
)
def test_a_history_policy_may_leave_parts_out(retsim, tmp_path, history):
    policies = {"policies": json.dumps({"history": history})}
    audit(retsim, table_with(tmp_path, "data/a", properties=policies))


def test_only_a_doubt_about_the_evidence_outranks_damage(retsim, tmp_path):
    needed = ["data/a", "s3://lake/db/t/data/lost", "s3://pond/unlisted"]
    table = table_with(tmp_path / "t", *needed, properties={"policies": "{"})
    found = audit(retsim, table, status=1)
    assert (found["safety"], len(found["doubts"])) == ("damaged", 2)
    make(tmp_path, "u/metadata/")
    fleet = audit(retsim, tmp_path, status=1)
    assert (fleet["safety"], verdicts(fleet)) == ("damaged", {"t": "damaged", "u": "unknown"})

    (table / "metadata" / "version-hint.text").write_text("2")
    audit(retsim, table, status=3)
    audit(retsim, table, "--current", status=1)
    file = table / "inventory.csv"
    file.write_text(file.read_text().replace("s3://lake", "s3://sea"))
    audit(retsim, table, "--current", status=3)
