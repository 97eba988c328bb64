"""Tables and inventories past a limit are refused quickly, in little memory, and lose nothing."""

import gzip
import os
import subprocess
import zlib

import pytest
from audit_samples import EVENTS, LOCATION, audit, current_metadata, edit_metadata
from table_writer import LIST_SCHEMA, SYNC, block, field, header, long, record, text

MIB = 1 << 20
ROW = f"{LOCATION}/data/a,1,2020-01-01T00:00Z"


def refusal(retsim, *arguments):
    return retsim("audit", *arguments, status=2, capped=True).stderr


def gzip_bomb(piece):
    return gzip.compress(piece * (MIB // len(piece))) * 2000


@pytest.mark.parametrize(
    ("flag", "source", "cause"),
    [
        ([], "cat /dev/zero", "larger than 256 MiB"),
        ([EVENTS, "--inventory"], "cat /dev/zero", "not a listing"),
        ([EVENTS, "--inventory"], "yes ''", "repeated more than"),
        ([EVENTS, "--inventory"], f"yes {ROW}", "repeated more than"),
        ([EVENTS, "--inventory"], f"echo {ROW}; cat /dev/zero", ":2: this line is longer"),
        ([EVENTS, "--inventory"], f"echo {ROW}; echo '\"'; yes", "never closed"),
        ([EVENTS, "--inventory"], "yes {", "larger than 16 MiB"),
    ],
)
def test_a_pipe_that_never_ends(retsim, tmp_path, flag, source, cause):
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["sh", "-c", f"exec >pipe 2>&-; {source}"], cwd=tmp_path) as writer:
        try:
            assert cause in refusal(retsim, *flag, tmp_path / "pipe")
        finally:
            writer.kill()


METADATA = {
    "bomb": (lambda: gzip_bomb(b" "), "200 times its size"),
    "nesting": (lambda: b"[" * 50 * MIB, "1,024 deep"),
    "values": (lambda: b"[" + b"0," * 20_000_000 + b"0]", "20,000,000 values"),
}


@pytest.mark.parametrize("name", METADATA)
def test_a_metadata_file_past_a_limit(retsim, events, name):
    content, cause = METADATA[name]
    current_metadata(events).write_bytes(content())
    error = refusal(retsim, events)
    assert cause in error and current_metadata(events).name in error


@pytest.mark.parametrize(
    ("key", "count", "name", "cause"),
    [
        ("schemas", 100_001, "c", "100,000 columns"),
        ("schemas", 1, "c" * 4097, "4,096 bytes"),
        ("partition-specs", 10_001, "c", "10,000 fields"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_too_many_fields(retsim, events, key, count, name, cause):
    fields = [{"id": n, "name": name, "type": "int"} for n in range(count)]
    edit_metadata(events, lambda metadata: metadata[key][0].update(fields=fields))
    assert cause in refusal(retsim, events)


def with_fields(*fields):
    return header(record("r", field(500, "manifest_path", "string"), *fields), "null")


def doubling(levels):
    """Each record holds the one before it twice."""
    kind = "int"
    for level in range(levels):
        kind = record(
            f"r{level}", field(1, "a", kind), field(2, "b", f"r{level - 1}" if level else kind)
        )
    return kind


def stored(codec, data, count=1):
    return header(LIST_SCHEMA, codec) + long(count) + text(data) + SYNC


def deflate_bomb():
    packer = zlib.compressobj(wbits=-15)
    return stored("deflate", (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)) * 2000)


def zstandard_bomb():
    run = (128 << 13 | 2).to_bytes(3, "little") + b"x"  # One byte, 128 KiB times.
    return stored("zstandard", b"\x28\xb5\x2f\xfd\x00\x38" + run * 100_000)


MANIFESTS = {
    "deflate": (deflate_bomb, "1 GiB once decompressed"),
    "zstandard": (zstandard_bomb, "1 GiB once decompressed"),
    "snappy": (lambda: stored("snappy", b"\xff\xff\xff\xff\x0f" + bytes(9)), "snappy data is"),
    "entries": (lambda: stored("null", b"x", 10_000_001), "10,000,000 entries"),
    "keys": (lambda: header(LIST_SCHEMA, "null", **{f"k{n}": "" for n in range(999)}), "damaged"),
    "schema": (lambda: with_fields(field(1, "x" * MIB, "int")), "larger than 1 MiB"),
    "name": (lambda: with_fields(field(1, "x" * 4097, "int")), "4,096 bytes"),
    "types": (lambda: with_fields(field(1, "x", doubling(13))), "10,000 types"),
    "recursion": (lambda: with_fields(field(1, "x", ["null", "r"])), "deeper than 32"),
    "items": (
        lambda: (
            with_fields(field(1, "x", {"type": "array", "items": "int"}))
            + block("null", [text("m") + long(2**62) + long(1)])
        ),
        "damaged",
    ),
}


def doubt_about(retsim, table, file):
    found = audit(retsim, table, status=3, capped=True)
    [doubt] = found["doubts"]
    assert doubt["file"] == f"metadata/{file.name}" and not found["orphans"]
    return doubt["cause"]


@pytest.mark.parametrize("name", MANIFESTS)
def test_a_manifest_list_past_a_limit_stops_vacuum(retsim, events, name):
    content, cause = MANIFESTS[name]
    file = min(events.glob("metadata/snap-*"))
    file.write_bytes(content())
    assert cause in doubt_about(retsim, events, file)


def test_a_huge_manifest_is_not_read(retsim, events):
    file = min(events.glob("metadata/*-m0.avro"))
    os.truncate(file, (1 << 30) + 1)
    assert "1 GiB" in doubt_about(retsim, events, file)


def test_an_inventory_that_is_a_gzip_bomb(retsim, tmp_path):
    lines = gzip.compress(f"{ROW}\n".encode()) + gzip_bomb(b" " * 16_383 + b"\n")
    (tmp_path / "listing").write_bytes(lines)
    assert "200 times" in refusal(retsim, EVENTS, "--inventory", tmp_path / "listing")


@pytest.mark.parametrize(
    "flags",
    [
        ["--keep", "2147483647d", "--history", "2147483647d"],
        ["--keep", "2147483647y", "--versions", "2147483647", "--history", "999999d"],
    ],
    ids=" ".join,
)
def test_a_huge_count_never_wraps_round_into_a_deletion(retsim, flags):
    found = audit(retsim, EVENTS, *flags, "--statement", "VACUUM t")
    assert found["retention"]["dropped_files"] + found["expired_snapshots"] == []
