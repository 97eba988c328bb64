"""Writes Iceberg tables' metadata from the specification, for tests and the benchmark.

Real Iceberg reads what it writes. The data files are empty: an audit never opens one.
"""

import json
import struct
import uuid
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Json = Any
SYNC = b"0123456789abcdef"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EXISTING, ADDED, DELETED = range(3)
DATA, POSITION_DELETES, EQUALITY_DELETES = range(3)


def long(number: int) -> bytes:
    bits = (number << 1) ^ (number >> 63)
    encoded = bytearray()
    while bits > 127:
        encoded.append(bits & 127 | 128)
        bits >>= 7
    encoded.append(bits)
    return bytes(encoded)


def text(value: str | bytes) -> bytes:
    raw = value.encode() if isinstance(value, str) else value
    return long(len(raw)) + raw


def optional(value: int | str | None) -> bytes:
    if value is None:
        return long(0)
    return long(1) + (long(value) if isinstance(value, int) else text(value))


def compress(codec: str, data: bytes) -> bytes:
    """Snappy and zstandard come out as literals, which needs no library."""
    if codec == "deflate":
        return zlib.compress(data, 1, wbits=-15)
    if codec == "snappy":
        size = long(len(data) // 2 if len(data) % 2 == 0 else -(len(data) + 1) // 2)
        literal = bytes([63 << 2]) + struct.pack("<I", len(data) - 1) + data
        return size + literal + struct.pack(">I", zlib.crc32(data))
    if codec == "zstandard":
        frame = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data))
        return frame + struct.pack("<I", len(data) << 3 | 1)[:3] + data
    return data


def block(codec: str, records: Sequence[bytes]) -> bytes:
    if not records:
        return b""
    return long(len(records)) + text(compress(codec, b"".join(records))) + SYNC


def header(schema: Json, codec: str, /, **more: str) -> bytes:
    pairs = {"avro.schema": json.dumps(schema), "avro.codec": codec}
    pairs |= {key.replace("_", "-"): value for key, value in more.items()}
    encoded = b"".join(text(key) + text(value) for key, value in pairs.items())
    return b"Obj\x01" + long(len(pairs)) + encoded + long(0) + SYNC


def field(number: int, name: str, kind: Json) -> Json:
    default = {"default": None} if isinstance(kind, list) else {}
    return {"name": name, "type": kind, "field-id": number} | default


def record(name: str, *fields: Json) -> Json:
    return {"type": "record", "name": name, "fields": fields}


def by_column(number: int, name: str, key: int, kind: str) -> Json:
    pair = record(f"k{key}_v{key + 1}", field(key, "key", "int"), field(key + 1, "value", kind))
    return field(number, name, ["null", {"type": "array", "logicalType": "map", "items": pair}])


def entry_schema(partition: Iterable[Json]) -> Json:
    data_file = record(
        "r2",
        field(134, "content", "int"),
        field(100, "file_path", "string"),
        field(101, "file_format", "string"),
        field(102, "partition", record("r102", *partition)),
        field(103, "record_count", "long"),
        field(104, "file_size_in_bytes", "long"),
        by_column(109, "value_counts", 119, "long"),
        by_column(110, "null_value_counts", 121, "long"),
        by_column(125, "lower_bounds", 126, "bytes"),
        by_column(128, "upper_bounds", 129, "bytes"),
    )
    return record(
        "manifest_entry",
        field(0, "status", "int"),
        field(1, "snapshot_id", ["null", "long"]),
        field(3, "sequence_number", ["null", "long"]),
        field(4, "file_sequence_number", ["null", "long"]),
        field(2, "data_file", data_file),
    )


LIST_SCHEMA = record(
    "manifest_file",
    field(500, "manifest_path", "string"),
    field(501, "manifest_length", "long"),
    field(502, "partition_spec_id", "int"),
    field(517, "content", "int"),
    field(515, "sequence_number", "long"),
    field(516, "min_sequence_number", "long"),
    field(503, "added_snapshot_id", "long"),
    field(504, "added_files_count", "int"),
    field(505, "existing_files_count", "int"),
    field(506, "deleted_files_count", "int"),
    field(512, "added_rows_count", "long"),
    field(513, "existing_rows_count", "long"),
    field(514, "deleted_rows_count", "long"),
)
ROWS, SIZE = 10, 1000
COUNTS = long(1) + long(2) + long(1) + long(ROWS) + long(2) + long(ROWS) + long(0)


def for_both_columns(of_id: bytes, of_ts: bytes | None) -> bytes:
    """A map from the ids of the two columns."""
    pairs = [long(1) + of_id] + ([] if of_ts is None else [long(2) + of_ts])
    return long(1) + long(len(pairs)) + b"".join(pairs) + long(0)


def entry_tail(lower: bytes | None, upper: bytes | None, nulls: int | None) -> bytes:
    """What follows an entry's partition. The bounds and the count of nulls are those of `ts`."""
    bounds = (None if bound is None else text(bound) for bound in [lower, upper])
    return (
        long(ROWS)
        + long(SIZE)
        + COUNTS
        + for_both_columns(long(0), None if nulls is None else long(nulls))
        + b"".join(for_both_columns(text(bytes(8)), bound) for bound in bounds)
    )


ENTRY_TAIL = entry_tail(None, None, None)


def milliseconds(at: datetime) -> int:
    return (at - EPOCH) // timedelta(milliseconds=1)


@dataclass(frozen=True)
class Manifest:
    path: str
    live_files: int
    content: int
    blocks: bytes
    listed: bytes  # Its record in a manifest list.


class TableWriter:
    """A table with the columns `id` and `ts`, partitioned by at most one field on `ts`."""

    def __init__(
        self,
        folder: Path,
        location: str = "s3://lake/db/t",
        column: str = "timestamptz",
        transform: str = "day",
        codec: str = "deflate",
        version: int = 2,
        is_nested: bool = False,
    ) -> None:
        self.folder, self.location, self.codec = folder, location, codec
        self.listing: dict[str, str] = {}  # Each file's time.
        columns = [(1, "id", "long"), (2, "ts", column)]
        fields: list[Json] = [
            {"id": n, "name": name, "type": t, "required": False} for n, name, t in columns
        ]
        if is_nested:
            struct_type = {"type": "struct", "fields": [fields.pop()]}
            fields.append({"id": 3, "name": "event", "type": struct_type, "required": False})
        schema = {"type": "struct", "schema-id": 0, "fields": fields}
        name, avro_name = ("event.p", "event_x2Ep") if is_nested else ("p", "p")
        spec = [{"source-id": 2, "field-id": 1000, "name": name, "transform": transform}]
        stored = "long" if transform == "identity" else "int"
        stored = "string" if column == "string" and not transform.startswith("bucket") else stored
        partition = [field(1000, avro_name, ["null", stored])]
        self.column, self.is_partitioned = column, bool(transform)
        if not transform:
            spec, partition = [], []
        self.manifest_header = {
            content: header(
                entry_schema(partition),
                codec,
                schema=json.dumps(schema),
                partition_spec=json.dumps(spec),
                partition_spec_id="0",
                format_version="2",
                content=name,
            )
            for content, name in enumerate(["data", "deletes"])
        }
        self.list_header = header(LIST_SCHEMA, codec, format_version="2")
        self.metadata: Json = {
            "format-version": version,
            "table-uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, str(folder))),
            "location": location,
            "last-sequence-number": 0,
            "last-updated-ms": 0,
            "last-column-id": 3 if is_nested else 2,
            "current-schema-id": 0,
            "schemas": [schema],
            "default-spec-id": 0,
            "partition-specs": [{"spec-id": 0, "fields": spec}],
            "last-partition-id": 1000,
            "default-sort-order-id": 0,
            "sort-orders": [{"order-id": 0, "fields": []}],
            "properties": {"openhouse.tableId": "t", "openhouse.vacuum.enabled": "true"},
            "snapshots": [],
            "snapshot-log": [],
        } | ({"next-row-id": 0} if version > 2 else {})
        (folder / "metadata").mkdir(parents=True, exist_ok=True)

    @property
    def next_id(self) -> int:
        """Too large for a double to tell from its neighbours."""
        return 9_000_000_000_000_000_001 + len(self.metadata["snapshots"])

    def write(self, path: str, content: bytes, at: datetime) -> None:
        (self.folder / path).write_bytes(content)
        self.listing[path] = at.isoformat()

    def entry_head(self, status: int = ADDED, content: int = DATA) -> bytes:
        sequence = optional(len(self.metadata["snapshots"]) + 1)
        return long(status) + optional(self.next_id) + sequence + sequence + long(content)

    def bound(self, value: int | str | None) -> bytes | None:
        if not isinstance(value, int):
            return None if value is None else value.encode()
        return struct.pack("<i" if self.column in ("int", "date") else "<q", value)

    def entry(
        self,
        path: str,
        value: int | str | None,
        status: int = ADDED,
        content: int = DATA,
        bounds: tuple[int | str | None, int | str | None] = (None, None),
        nulls: int | None = None,
    ) -> bytes:
        name = text(path if "://" in path else f"{self.location}/{path}") + text("PARQUET")
        partition = optional(value) if self.is_partitioned else b""
        tail = entry_tail(self.bound(bounds[0]), self.bound(bounds[1]), nulls)
        return self.entry_head(status, content) + name + partition + tail

    def manifest(
        self, name: str, blocks: bytes, live_files: int, at: datetime, content: int = DATA
    ) -> Manifest:
        path = f"metadata/{name}.avro"
        stored = self.manifest_header[content] + blocks
        self.write(path, stored, at)
        numbers = [len(stored), 0, content, len(self.metadata["snapshots"]) + 1, 1, self.next_id]
        counts = [live_files, 0, 0, live_files * ROWS, 0, 0]
        listed = text(f"{self.location}/{path}") + b"".join(map(long, numbers + counts))
        return Manifest(path, live_files, content, blocks, listed)

    def commit(self, manifests: Sequence[Manifest], at: datetime) -> str:
        snapshots, number = self.metadata["snapshots"], self.next_id
        path = f"metadata/snap-{number}.avro"
        self.write(path, self.list_header + block(self.codec, [m.listed for m in manifests]), at)
        total = sum(m.live_files for m in manifests if m.content == DATA)
        snapshots.append(
            {
                "snapshot-id": number,
                "sequence-number": len(snapshots) + 1,
                "timestamp-ms": milliseconds(at),
                "manifest-list": f"{self.location}/{path}",
                "summary": {"operation": "append", "total-data-files": str(total)},
                "schema-id": 0,
            }
            | ({"parent-snapshot-id": number - 1} if snapshots else {})
        )
        self.metadata["snapshot-log"].append(
            {"snapshot-id": number, "timestamp-ms": milliseconds(at)}
        )
        self.metadata |= {
            "current-snapshot-id": number,
            "last-sequence-number": len(snapshots),
            "last-updated-ms": milliseconds(at),
        }
        return str(number)

    def finish(self, at: datetime) -> None:
        self.write("metadata/v1.metadata.json", json.dumps(self.metadata).encode(), at)
        self.write("metadata/version-hint.text", b"1", at)

    def write_inventory(self, file: Path) -> None:
        with file.open("w") as out:
            out.write("path,size,modified_at\n")
            out.writelines(f"{self.location}/{p},{SIZE},{at}\n" for p, at in self.listing.items())
