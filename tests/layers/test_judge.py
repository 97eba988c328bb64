"""The judge never asks the model. These lists are all that properties/invariants/ may use."""

import os
import re
import subprocess
from pathlib import Path

from test_includes import ROOT, includes_of

BUILD = Path(os.environ.get("RETSIM", ROOT / "build" / "retsim")).parent

MAY_CALL = {
    # What a clock showed at an instant, and what a producer writes for it. Tests hold these to
    # java.time and to two other zone readers.
    *("Zone::Zone", "Zone::named", "Zone::id", "Zone::is_always_utc"),
    *("Zone::span_at", "Zone::changes", "Zone::offset_at", "Zone::wall"),
    *("Pattern::Pattern", "Pattern::text", "Pattern::flaw", "Pattern::format"),
    # What a request's texts say, where no generator wrote them.
    *("parse_vacuum", "read_history", "read_retention"),
    # Putting a location before a path, and taking it off again.
    *("absolute_path", "relative_path"),
    # Wording.
    *("name_of", "to_text", "offset_text", "periods_text"),
    # What is true in a simulated world.
    *("sim::Storage::find", "sim::file_identity", "sim::split_path", "sim::TableState::snapshot"),
    *("sim::TableInfo::listed", "sim::World::short_path", "sim::World::wants_maintenance"),
    *("sim::World::storage_index", "sim::Applied::snapshot", "sim::TableState::changes_between"),
    *("sim::TableState::ancestors", "sim::TableState::is_data_file", "sim::TableState::rows_in"),
    "sim::TableState::file_at",
}
MAY_INCLUDE = {
    *("model/time/instant.hpp", "model/time/zone.hpp", "model/time/time_text.hpp"),
    "model/time/calendar.hpp",  # For its units. Its functions are not in MAY_CALL.
    *("model/subject.hpp", "model/policies.hpp", "model/retention/request.hpp"),
    *("model/vacuum/request.hpp", "model/vacuum/statement.hpp", "model/vacuum/properties.hpp"),
    *("model/vacuum/path.hpp", "model/analyzer/fleet_request.hpp", "model/analyzer/strategy.hpp"),
    *("sim/job.hpp", "sim/storage.hpp", "properties/invariant.hpp"),
}


def symbols(library, which):
    command = ["nm", "--demangle", "--just-symbols", which, BUILD / f"libretsim_{library}.a"]
    return set(
        subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    )


def test_the_invariants_call_only_what_is_listed():
    needed = symbols("invariants", "--undefined-only")
    at_hand = symbols("invariants", "--defined-only") | symbols("base", "--defined-only")
    called = {
        re.match(r".*?retsim::([\w:~]+)", symbol)[1]
        for symbol in needed - at_hand
        if "retsim::" in symbol
    }
    assert "Zone::span_at" in called
    assert sorted(called - MAY_CALL) == []


def test_the_invariants_include_only_what_is_listed():
    assert [
        (file, header)
        for file, header in includes_of("properties/invariants")
        if not header.startswith(("base/", "properties/invariants/")) and header not in MAY_INCLUDE
    ] == []


def test_no_invariant_holds_the_models_stages():
    """A call through a stage or a virtual function leaves no symbol, but its type must be named."""
    for file in (ROOT / "properties/invariants").rglob("*.?pp"):
        assert re.findall(r"\b(?:\w*Rules|Subject|Variant)\b", file.read_text()) == [], file


def test_simulated_storage_has_its_own_reading_of_paths():
    storage = [pair for pair in includes_of("sim") if pair[0].startswith("sim/storage.")]
    assert storage
    assert [pair for pair in storage if pair[1].startswith("model/")] == []


def test_each_invariant_has_one_file_of_its_name():
    registered = re.search(
        r"#define RETSIM_INVARIANTS(.*?)\n//", (ROOT / "properties/invariant.hpp").read_text(), re.S
    )
    files = {file.stem: file.read_text() for file in (ROOT / "properties/invariants").glob("*.?pp")}
    assert sorted(files) == sorted(re.findall(r"\w+", registered[1]))
    for name, text in files.items():
        assert f'.name = "{name.replace("_", "-")}"' in text
        declared = re.findall(r"constexpr ViolationKind (\w+)", text)
        assert declared == re.findall(r"\w+", re.search(r"\.kinds = \{(.*?)\}", text, re.S)[1])
