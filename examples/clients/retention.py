"""Retention by PyIceberg's delete. Like many jobs it counts back from now, and so drops early."""

import os
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pyiceberg.catalog.rest import RestCatalog

env = os.environ
unit = env["RETSIM_GRANULARITY"]
hours = {"HOUR": 1, "DAY": 24, "MONTH": 31 * 24, "YEAR": 366 * 24}[unit]
now = datetime.fromisoformat(env["RETSIM_NOW"])
cutoff = now - timedelta(hours=hours * int(env["RETSIM_COUNT"]))

if env["RETSIM_COLUMN"] == "label":
    pattern = "%Y-%m-%d-%H" if unit == "HOUR" else "%Y-%m-%d"
    oldest_kept = cutoff.astimezone(ZoneInfo(env["RETSIM_ZONE"])).strftime(pattern)
else:
    pattern = {"HOUR": "%Y-%m-%dT%H", "DAY": "%Y-%m-%dT00", "MONTH": "%Y-%m-01T00"}.get(
        unit, "%Y-01-01T00"
    )
    oldest_kept = cutoff.astimezone(UTC).strftime(pattern) + ":00:00+00:00"

table = RestCatalog("lake", uri=env["RETSIM_CATALOG"]).load_table(env["RETSIM_TABLE"])
table.delete(f"{env['RETSIM_COLUMN']} < '{oldest_kept}'")
