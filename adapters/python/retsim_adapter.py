#!/usr/bin/env python3
"""Puts Python code behind retsim's protocol. Copy this file; it needs only Python 3.9.

Replace the example at the bottom with calls to your own code, or import `serve` from here. Then:

    retsim verify --against 'python3 retsim_adapter.py'

A handler takes the request and returns the reply, both as dicts; docs/protocol.md lists their keys.
It raises Refused to refuse a policy or a statement, and Unsupported for a request that it does not
cover. Any other exception ends the adapter, so that a crash is shown and never taken for a refusal.

Code for plain Iceberg tables offers only the ops `expire` and `orphans`, or one of them:

    serve("mine", {"expire": my_expiry}, settings={"expiry_leaves_files": 1})
"""

# ruff: noqa: UP017 (datetime.UTC needs Python 3.11)
from __future__ import annotations

import json
import os
import re
import sys
import zoneinfo
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any

Message = dict[str, Any]
Handler = Callable[[Message], Message]

REQUIRED_KEYS = {
    "zone": ["zone"],
    "format": ["at", "zone", "pattern"],
    "retention": ["now", "granularity", "count", "column"],
    "schedule": ["now"],
    "vacuum": ["now", "statement", "location", "snapshots"],
    "expire": ["now", "older_than", "location", "snapshots"],
    "orphans": ["now", "older_than", "location", "snapshots"],
}


class Refused(ValueError):
    """The request is malformed or against the rules, and nothing was changed."""


class Unsupported(Exception):
    """The implementation does not cover this request. retsim reports it as not checked."""


def parse_instant(text: str) -> datetime:
    try:
        at = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError as error:
        raise Refused(f"{text!r} is not an instant") from error
    if at.tzinfo is None:
        raise Refused(f"{text!r} has no offset")
    return at


def instant_text(at: datetime) -> str:
    """RFC 3339 in UTC. Replies may also hold datetime values, which are written this way."""
    if at.tzinfo is None:
        raise TypeError(f"{at} has no time zone, so it is not an instant")
    text = at.astimezone(timezone.utc).replace(tzinfo=None).isoformat()
    return (text.removesuffix("000") if at.microsecond else text) + "Z"


def zone_named(text: str | None) -> tzinfo:
    """A zone as java.time spells it: 'Asia/Tokyo', 'Z', '+05:30', 'UTC+8'. None is UTC."""
    if text is None or text in ("Z", "UT", "UTC", "GMT"):
        return timezone.utc
    offset = re.fullmatch(r"(?:UTC|GMT|UT)?([+-])(\d\d?)(?::?([0-5]\d)(?::?([0-5]\d))?)?", text)
    if offset:
        hours, minutes, seconds = (int(part or 0) for part in offset.groups()[1:])
        length = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        if length > timedelta(hours=18):
            raise Refused(f"the offset {text!r} is over 18 hours")
        return timezone(-length if offset[1] == "-" else length)
    try:
        return zoneinfo.ZoneInfo(text)
    except (zoneinfo.ZoneInfoNotFoundError, OSError, ValueError) as error:
        raise Refused(f"unknown zone {text!r}") from error


def tzdata_version() -> str:
    """The release of the zone rules that `zoneinfo` reads."""
    for folder in zoneinfo.TZPATH:
        if (index := Path(folder, "tzdata.zi")).is_file():
            return index.read_text(encoding="utf-8").split("\n", 1)[0].split()[-1]
    return "unknown"


def parse_request(line: bytes) -> Message:
    try:
        request = json.loads(line)
    except ValueError as error:
        raise Refused(f"the line is not JSON: {error}") from error
    if not isinstance(request, dict):
        raise Refused("a request is a JSON object")
    return request


def answer(line: bytes, handlers: Mapping[str, Handler]) -> Message:
    reply: Message = {}
    try:
        request = parse_request(line)
        if "id" in request:
            reply["id"] = request["id"]
        op = request.get("op")
        if not isinstance(op, str):
            raise Refused("the request has no op")
        if op not in handlers:
            raise Unsupported(f"no handler for {op}")
        if missing := [key for key in REQUIRED_KEYS.get(op, []) if request.get(key) is None]:
            raise Refused(f"the request lacks {', '.join(missing)}")
        return reply | handlers[op](request)
    except Unsupported as why:
        return reply | {"unsupported": str(why)}
    except Refused as why:
        return reply | {"error": str(why)}


def serve(
    name: str,
    handlers: Mapping[str, Handler],
    settings: Mapping[str, int] | None = None,
    tzdata: str | None = None,
    extensions: Sequence[str] = (),
) -> None:
    """Answers requests until standard input ends. `handlers` is keyed by op."""
    hello = {
        "name": name,
        "protocol": 1,
        "ops": list(handlers),
        "tzdata": tzdata or tzdata_version(),
        "settings": dict(settings or {}),
        "extensions": list(extensions),
    }
    handlers = {"hello": lambda _: hello, **handlers}
    # Standard output is for replies alone. Whatever else prints, even in C, goes to standard error.
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as replies:
        os.dup2(2, 1)
        for line in sys.stdin.buffer:
            if line.strip():
                reply = json.dumps(answer(line, handlers), default=instant_text)
                print(reply, file=replies, flush=True)


def example_retention(request: Message) -> Message:
    """Hourly retention of a timestamp column. Call your own code here instead."""
    if (request["granularity"], request["column"]) != ("HOUR", "instant"):
        raise Unsupported("only HOUR on an instant column")
    if not 1 <= request["count"] <= 1_000_000:
        raise Refused("the count must be from 1 to 1,000,000")
    now = parse_instant(request["now"])
    clock = now.astimezone(zone_named(request.get("zone")))
    into_hour = timedelta(minutes=clock.minute, seconds=clock.second)
    keep_from = now - into_hour - timedelta(hours=request["count"])
    cutoff = keep_from.replace(minute=0, second=0, microsecond=0)
    return {"delete_before": cutoff, "backup_before": cutoff}


if __name__ == "__main__":
    serve("python example", {"retention": example_retention})
