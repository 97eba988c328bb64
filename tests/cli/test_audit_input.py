"""Listings as people save them, and damage that must never turn into an orphan."""

import gzip
import json
import random
from datetime import UTC, datetime
from urllib.parse import quote_plus
from zoneinfo import ZoneInfo

import pytest
from audit_samples import (
    EVENTS,
    LOCATION,
    add_to_inventory,
    assert_as_expected,
    audit,
    copy_of,
    current_metadata,
    edit_metadata,
    expected_of,
    finished,
    inventory_rows,
)
from table_writer import LIST_SCHEMA, TableWriter, block, field, header, long, record, text

ORPHANS = expected_of(EVENTS)["orphans"]


def lines(form, head="", zone="UTC"):
    return head + "".join(
        form.format(
            path=path,
            key=path.removeprefix("s3://lake/"),
            escaped=quote_plus(path.removeprefix("s3://lake/"), safe="/"),
            relative=path.removeprefix(f"{LOCATION}/"),
            size=size,
            iso=at,
            at=datetime.fromisoformat(at).astimezone(ZoneInfo(zone)),
            ms=round(datetime.fromisoformat(at).timestamp() * 1000),
        )
        + "\n"
        for path, size, at in inventory_rows()
    )


CSV = lines("{path},{size},{iso}", "path,size,modified_at\n")
S3 = lines('"lake","{escaped}","{size}","{iso}","etag"')
AWS = "{at:%Y-%m-%d %H:%M:%S} {size:>10} {key}"
HDFS = "-rw-r--r--   3 etl hadoop {size:>10} {at:%Y-%m-%d %H:%M} /{key}"
LISTINGS = {
    "windows": ("\ufeff" + CSV.replace("\n", "\r\n")).encode("utf-16-le"),
    "gzipped": gzip.compress(CSV.encode()),
    "twice": CSV + CSV,
    "spreadsheet": lines('{iso};"{path}";{size}', "Files;;\n;;\nLast Modified;Path;Size\n"),
    "relative": lines("{relative}\t{ms}", "path\tmtime\n"),
    "month names": lines('{path},{size},"{at:%a, %d %b %Y %I:%M:%S %p} GMT"', "path,size,mtime\n"),
    "offsets": lines("{path},{size},{at}", "path,size,modified_at\n", "Asia/Kolkata"),
    "s3 inventory": S3 + '"lake","warehouse/db/events_daily2/x","1","2020-01-01T00:00:00Z","e"\n',
    "s3 versions": lines('"lake","{escaped}","v2","true","false","{size}","{iso}"')
    + '"lake","warehouse/db/events_daily/old","v1","false","false","1","2020-01-01T00:00:00Z"\n'
    + '"lake","warehouse/db/events_daily/old","v2","true","true","","2020-01-02T00:00:00Z"\n',
    "aws": lines(AWS) + "2020-01-01 00:00:00 0 warehouse/db/events_daily/d/\n\nTotal Objects: 9\n",
    "aws with its prompt": lines(AWS, "me@host:~$ aws s3 ls --recursive s3://lake/\n"),
    "aws padded with spaces": lines(AWS + "   "),
    "aws in Los Angeles": lines(AWS, zone="America/Los_Angeles"),
    "hdfs": lines(
        HDFS, "drwxr-xr-x   - etl hadoop 0 2020-01-01 00:00 /warehouse/db/events_daily/d\n"
    ),
    "hdfs in Kathmandu": lines(HDFS, "Found 3 items\n", "Asia/Kathmandu"),
}


def saved(folder, content, name="listing"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", LISTINGS)
def test_each_form_of_listing_gives_the_same_answer(retsim, tmp_path, name):
    found = audit(retsim, EVENTS, inventory=saved(tmp_path, LISTINGS[name]))
    assert_as_expected(found, EVENTS)
    assert ("no offset" in str(found["notes"])) == name.startswith(("aws", "hdfs"))


@pytest.mark.parametrize("size", ["1536", '"1,536"', "1536.0", "1.536E+03", "1.5 KiB"])
def test_spellings_of_a_size(retsim, events, size):
    add_to_inventory(events, "data/sized", size=size)
    sizes = {file["path"]: file["bytes"] for file in audit(retsim, events)["removed_files"]}
    assert sizes["data/sized"] == 1536


def test_an_s3_manifest_names_its_parts_and_columns(retsim, tmp_path):
    saved(tmp_path, gzip.compress(S3.encode()), "part.csv.gz")
    manifest = {
        "fileFormat": "CSV",
        "fileSchema": "Bucket, Key, Size, LastModifiedDate, ETag",
        "files": [{"key": "lake/daily/data/part.csv.gz"}],
    }
    file = saved(tmp_path, json.dumps(manifest))
    assert_as_expected(audit(retsim, EVENTS, inventory=file), EVENTS)
    saved(tmp_path, json.dumps(manifest | {"fileFormat": "ORC"}))
    assert "ORC" in audit(retsim, EVENTS, inventory=file, status=2)


def test_times_that_show_no_offset_are_read_as_late_as_they_could_be(retsim, tmp_path):
    copied = [line for line in lines(AWS).splitlines() if "/snap-" not in line]
    copied += [
        "2026-08-10 01:07:00" + line[19:] for line in lines(AWS).splitlines() if "/snap-" in line
    ]
    file = saved(tmp_path, "\n".join(copied))
    assert audit(retsim, EVENTS, inventory=file)["orphans"] == ORPHANS[:1]
    assert audit(retsim, EVENTS, "--inventory-zone", "UTC", inventory=file)["orphans"] == ORPHANS


@pytest.mark.parametrize("form", ["text", "json", "html", "scenario", "fleet"])
def test_every_output_states_the_offset_that_it_assumed(retsim, events, tmp_path, form):
    listing = saved(tmp_path, lines(AWS, zone="America/Los_Angeles"))
    what = [tmp_path] if form == "fleet" else [events, "--format", form]
    output = retsim("audit", *what, "--inventory", listing, "--now", "2026-08-10T02:00Z").stdout
    assert "no offset. They are read as -07:00" in " ".join(output.split())


def test_the_order_of_day_and_month_comes_from_a_flag(retsim, tmp_path):
    file = saved(tmp_path, lines("{path},{at:%m/%d/%Y %H:%M:%S}Z", "path,modified\n"))
    assert "--date-order" in audit(retsim, EVENTS, inventory=file, status=2)
    assert_as_expected(audit(retsim, EVENTS, "--date-order", "mdy", inventory=file), EVENTS)


def test_a_long_listing_comes_through_a_pipe_whole(retsim):
    names = [f'data/{n},\n"{n}"' for n in range(10_000)]
    rows = (f'"{LOCATION}/{name.replace(chr(34), 2 * chr(34))}",1,2020-01-01Z\n' for name in names)
    flags = ["--inventory", "/dev/stdin", "--now", "2026-08-10T02:00Z", "--format", "json"]
    done = retsim("audit", EVENTS, *flags, stdin=CSV + "".join(rows))
    assert json.loads(done.stdout)["orphans"] == sorted(ORPHANS + names)


@pytest.mark.parametrize("time", ["", "null", "0", "1970-01-01T00:00:00Z", "1970-01-01 01:00"])
def test_a_file_of_unknown_age_is_kept_and_named(retsim, events, time):
    add_to_inventory(events, "data/ageless", at=time)
    found = audit(retsim, events)
    assert found["orphans"] == ORPHANS
    assert {file["path"]: file["reason"] for file in found["kept_files"]}["data/ageless"] == (
        "its age is unknown"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("hello\n", "not a listing"),
        (CSV + "x,1,01/02/2024\n", f"listing:{len(inventory_rows()) + 2}: '01/02/2024' could"),
        (CSV + "a,b,1,2024-01-01T00:00Z\n", "Quote a path"),
        (CSV + "x,1.234,2024-01-01T00:00Z\n", "not a size"),
        (CSV + '"x,1', "never closed"),
        (CSV.replace("events_daily", "other"), "no file inside"),
        ("                           PRE data/\n", "--recursive"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_listing_is_refused_with_its_place(retsim, tmp_path, content, message):
    error = audit(retsim, EVENTS, inventory=saved(tmp_path, content), status=2)
    assert message in error and "listing" in error


def test_another_authority_stops_the_run_until_it_is_an_alias(retsim, tmp_path):
    file = saved(tmp_path, CSV.replace("s3://lake/", "s3a://mirror/"))
    assert not audit(retsim, EVENTS, inventory=file, status=3)["orphans"]
    assert_as_expected(audit(retsim, EVENTS, "--alias", "mirror=lake", inventory=file), EVENTS)


def header_only(content):
    return content[: content.index(content[-16:]) + 16]


NESTED = record("r", field(500, "manifest_path", "string"), field(1, "next", ["null", "r"]))
DAMAGE = {
    "empty": lambda content: b"",
    "cut": lambda content: content[:-20],
    "cut between blocks": header_only,
    "another codec": lambda content: content.replace(b"\x0edeflate", b"\x0abzip2"),
    "endless schema": lambda content: header(NESTED, "null"),
    "huge count": lambda content: header_only(content) + long(2**62) + text(b"x") + content[-16:],
    "huge text": lambda content: header(LIST_SCHEMA, "null") + block("null", [long(2**62)]),
    "gone": None,
}


@pytest.mark.parametrize("pattern", ["snap-*.avro", "*-m0.avro"])
@pytest.mark.parametrize("name", DAMAGE)
def test_an_unreadable_manifest_is_named_and_makes_no_orphans(retsim, events, name, pattern):
    file = sorted((events / "metadata").glob(pattern))[0]
    content = file.read_bytes()
    file.unlink()
    if DAMAGE[name]:
        file.write_bytes(DAMAGE[name](content))
    found = audit(retsim, events, status=3)
    assert not found["orphans"] + found["expired_files"]
    assert [doubt["file"] for doubt in found["doubts"]] == [f"metadata/{file.name}"]
    assert ("bzip2" in found["doubts"][0]["cause"]) == (name == "another codec")


def test_no_flipped_bit_passes_off_a_live_file_as_garbage(retsim, events):
    files = sorted((events / "metadata").glob("*.avro"))
    expected = expected_of(events)
    stored = {row[0].removeprefix(f"{LOCATION}/") for row in inventory_rows()}
    choices = random.Random(1)
    for _ in range(150):
        file = choices.choice(files)
        content = file.read_bytes()
        flipped = bytearray(content)
        start = choices.choice([0, len(header_only(content)), len(header_only(content))])
        flipped[choices.randrange(start, len(content))] ^= 1 << choices.randrange(8)
        file.write_bytes(flipped)
        found = audit(retsim, events, status=None)
        for key in ["orphans", "expired_files"]:
            assert found["verdict"] == "fail" or set(found[key]) & stored <= set(expected[key])
        file.write_bytes(content)


@pytest.mark.parametrize("recorded", [b"s3://lake/db/t/data/lime", b"s3://lake/db/u/data/live"])
def test_a_file_that_a_manifest_misnames_is_no_orphan(retsim, tmp_path, recorded):
    old = datetime(2026, 1, 1, tzinfo=UTC)
    table = TableWriter(tmp_path)
    entry = table.entry("data/live", 1).replace(b"s3://lake/db/t/data/live", recorded)
    table.commit([table.manifest("m", block("deflate", [entry]), 1, old)], old)
    found = audit(retsim, finished(table, ["live"], old), status=3)
    assert not found["orphans"] and found["doubts"][0]["file"] == "data/live"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format-version": 4}, "format version is 4"),
        ({"format-version": 3}, "next-row-id"),
        ({"schemas": None}, "`schemas` is missing"),
        ({"partition-specs": None}, "`partition-specs` is missing"),
        ({"current-schema-id": 7}, "current-schema-id"),
        ({"current-snapshot-id": 7}, "'main'"),
        ({"current-snapshot-id": 1.5e19}, "64 bits"),
        ({"snapshots": {}}, "`snapshots` must be a list, not an object"),
        ({"properties": {"gc.enabled": False}}, "`properties.gc.enabled` must be text, not false"),
    ],
    ids=str,
)
def test_metadata_that_iceberg_refuses_is_refused(retsim, events, change, message):
    edit_metadata(events, lambda metadata: metadata.update(change))
    error = audit(retsim, events, status=2)
    assert message in " ".join(error.split()) and current_metadata(events).name in error


@pytest.mark.parametrize("place", ["metadata", "inner/metadata"])
def test_another_table_in_the_location_stops_orphan_removal(retsim, events, place):
    theirs = json.loads(current_metadata(events).read_text()) | {"table-uuid": "their-uuid"}
    (events / place).mkdir(parents=True, exist_ok=True)
    (events / place / "00001-x.metadata.json").write_text(json.dumps(theirs))
    add_to_inventory(events, f"{place}/00001-x.metadata.json")
    found = audit(retsim, events, status=3)
    assert not found["orphans"] and "their-uuid" in found["doubts"][0]["cause"]
    assert audit(retsim, events, "--variant", "shared-location-ignored", status=1)["too_early"]


def test_two_tables_of_a_fleet_with_one_location_stop_each_other(retsim, tmp_path):
    copy_of(EVENTS, tmp_path / "a")
    other = copy_of(EVENTS, tmp_path / "b")
    assert all(table["orphans"] for table in audit(retsim, tmp_path)["tables"])
    edit_metadata(other, lambda metadata: metadata.update({"table-uuid": "other"}))
    assert not any(table["orphans"] for table in audit(retsim, tmp_path, status=3)["tables"])


def test_a_metadata_file_that_may_be_stale_makes_no_orphans(retsim, events):
    older = next((EVENTS / "metadata").glob("00002-*"))
    found = audit(retsim, older, status=3)
    assert not found["orphans"] and "--current" in found["refusal"]
    assert len(audit(retsim, older, "--current")["orphans"]) > len(ORPHANS)
    add_to_inventory(events, "metadata/00008-only-in-the-store.metadata.json")
    assert not audit(retsim, events, status=3)["orphans"]


def test_a_loop_of_links_is_a_doubt(retsim, events):
    (events / "data" / "up").symlink_to("..")
    (events / "data" / "self").symlink_to("self")
    [doubt] = audit(retsim, events, inventory=None, status=3)["doubts"]
    assert doubt["file"] == "data/up"


def test_a_path_with_no_table_says_so(retsim, tmp_path):
    assert "metadata" in audit(retsim, tmp_path, status=2)
    assert "working folder" in audit(retsim, EVENTS, inventory="typo.csv", status=2)
    assert "local copy" in " ".join(audit(retsim, "s3://lake/t", status=2).split())
