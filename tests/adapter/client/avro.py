"""Avro container files without compression, as far as manifests need."""

import io
import json


def read_number(stream):
    shift = bits = 0
    while (byte := stream.read(1)[0]) >= 0x80:
        bits |= (byte & 0x7F) << shift
        shift += 7
    bits |= byte << shift
    return (bits >> 1) ^ -(bits & 1)


def decode(stream, schema):
    if isinstance(schema, list):
        return decode(stream, schema[read_number(stream)])
    kind = schema["type"] if isinstance(schema, dict) else schema
    if kind == "record":
        return {field["name"]: decode(stream, field["type"]) for field in schema["fields"]}
    if kind == "array":
        items = []
        while count := read_number(stream):
            items += [decode(stream, schema["items"]) for _ in range(count)]
        return items
    if kind in ("string", "bytes"):
        data = stream.read(read_number(stream))
        return data.decode() if kind == "string" else data
    if kind == "boolean":
        return stream.read(1) == b"\1"
    return None if kind == "null" else read_number(stream)


def encode(value, schema):
    if isinstance(schema, list):
        return b"\0" if value is None else b"\2" + encode(value, schema[1])
    kind = schema["type"] if isinstance(schema, dict) else schema
    if kind == "record":
        return b"".join(encode(value.get(f["name"]), f["type"]) for f in schema["fields"])
    if kind == "array":
        items = b"".join(encode(item, schema["items"]) for item in value)
        return encode(len(value), "long") + items + b"\0" if value else b"\0"
    if kind in ("string", "bytes"):
        data = value.encode() if kind == "string" else value
        return encode(len(data), "long") + data
    if kind == "boolean":
        return bytes([value])
    bits, data = (value << 1) ^ (value >> 63), b""
    while bits >= 0x80:
        bits, data = bits >> 7, data + bytes([bits & 0x7F | 0x80])
    return data + bytes([bits])


def record_type(*fields):
    """Each field is a name, an Iceberg id and a type."""
    return {
        "type": "record",
        "name": f"r{fields[0][1]}",
        "fields": [{"name": name, "field-id": id, "type": kind} for name, id, kind in fields],
    }


HEADER = {"type": "array", "items": record_type(("key", 0, "string"), ("value", 1, "string"))}
SYNC = bytes(range(16))


def read(data):
    """The schema and the records."""
    stream = io.BytesIO(data[4:])
    header = {entry["key"]: entry["value"] for entry in decode(stream, HEADER)}
    schema, records = json.loads(header["avro.schema"]), []
    while stream.read(16) and stream.tell() < len(data) - 4:
        count, _ = read_number(stream), read_number(stream)
        records += [decode(stream, schema) for _ in range(count)]
    return schema, records


def write(schema, records):
    header = encode([{"key": "avro.schema", "value": json.dumps(schema)}], HEADER)
    block = encode(b"".join(encode(record, schema) for record in records), "bytes")
    return b"Obj\1" + header + SYNC + encode(len(records), "long") + block + SYNC
