"""Scenarios and waivers past a limit are refused in little time and memory."""

import pytest

START = "at: 2025-01-01T00:00Z"
ROWS = "rows: {from: 9999h ago, to: 0h ago}"


def scenario(head="", event="do: read"):
    return f"version: 1\n{head}\ntimeline:\n  - {{{START}, {event}}}\n"


def tables(count, keys=""):
    return "tables:\n" + "".join(f"- {{name: t{n}, {keys}}}\n" for n in range(count))


def many(key, item, count):
    return scenario(f"table: {{{key}: [{', '.join(item % n for n in range(count))}]}}")


def chain(length, uses):
    links = (f"a{n}: &a{n} [{f'*a{n - 1}, ' * uses}]\n" for n in range(1, length))
    return "a0: &a0 [x]\n" + "".join(links)


YAML = {
    "nesting": (lambda: "[" * 17 + "]" * 17, "16 levels"),
    "nesting by aliases": (lambda: chain(20, 1), "16 levels"),
    "brackets": (lambda: "[" * 1_000_000, "500,000 values"),
    "commas": (lambda: "[" + "," * 1_000_000, "500,000 values"),
    "a billion laughs": (lambda: chain(10, 10), "500,000 values"),
    "merge keys": (
        lambda: "a: &a {k: [" + "x, " * 9000 + "]}\nb: [" + "{<<: *a}, " * 9000 + "]",
        "500,000 values",
    ),
    "nested anchors": (
        lambda: "".join(f"&a{n} [" for n in range(15)) + "x," * 100_000 + "]" * 15,
        "500,000 values",
    ),
    "aliased text": (lambda: f"a: &a {'x' * 500_000}\nb: [{'*a, ' * 9000}]", "16 MiB"),
}
SCENARIOS = {
    "size": (lambda: "#" * (5 << 20), "4 MiB"),
    "tables": (lambda: scenario(tables(2001)), "2,000 tables"),
    "rows": (lambda: scenario("table: {rows: {from: 9d ago, to: +0s, every: 1us}}"), "10,000 rows"),
    "rows in all": (lambda: scenario(tables(2000, ROWS)), "500,000 rows"),
    "written rows": (lambda: scenario() + f"  - {{do: write, {ROWS}}}\n" * 9000, "500,000 rows"),
    "snapshots": (lambda: many("snapshots", "{id: %d, at: +0s}", 1001), "1,000 snapshots"),
    "files": (lambda: many("metadata_files", "f%d", 10_001), "10,000 files"),
    "results": (lambda: many("history", "{status: FAILED, at: +%ds}", 10_001), "10,000 results"),
    "name": (lambda: scenario(f"table: {{name: {'n' * 129}}}"), "up to 128"),
    "location": (lambda: scenario(f"table: {{location: /{'x' * 1024}}}"), "1,024 bytes"),
    "label": (lambda: scenario(f"table: {{labels: {'x' * 4097}}}"), "4,096 bytes"),
    "length": (lambda: scenario("job_limit: 400000d"), "1,000 years"),
    "skew": (lambda: scenario(event="do: read, skew: -40000d"), "100 years"),
    "jobs": (lambda: scenario(event="do: read, every: 1s, through: +999d"), "2,000,000 jobs"),
    "paused jobs": (
        lambda: scenario(event="do: write, until: commit, every: 1s, through: +1d"),
        "10,000 paused jobs",
    ),
    "stored files": (
        lambda: scenario(
            event="do: write, rows: {from: +0s, to: +9999us, every: 1us}, "
            "staged: true, every: 1d, through: +20d"
        ),
        "100,000 files",
    ),
    "listed files": (
        lambda: scenario(event="do: write, every: 1s, through: +1d"),
        "2,000,000 files",
    ),
    "jobs of a search": (
        lambda: scenario("explore: {}\n" + tables(64)) + "  - do: read\n" * 30_000,
        "64 jobs",
    ),
    "tables of a search": (lambda: scenario("explore: {}\n" + tables(65), "do: analyze"), "64 tab"),
    "states": (lambda: scenario("explore: {max_states: 50000001}"), "to 50000000"),
}


@pytest.mark.parametrize("name", [*YAML, *SCENARIOS])
def test_a_scenario(retsim, name):
    text, limit = (YAML | SCENARIOS)[name]
    assert limit in retsim("run", "-", stdin=text(), status=2, capped=True).stderr


@pytest.mark.parametrize("name", YAML)
def test_a_waiver_file(retsim, tmp_path, name):
    text, limit = YAML[name]
    (tmp_path / "w").write_text(text())
    assert limit in retsim("verify", "--waivers", tmp_path / "w", status=2, capped=True).stderr


@pytest.mark.parametrize("command", [["run"], ["verify", "--waivers"]])
def test_an_endless_file(retsim, command):
    assert "larger than the limit" in retsim(*command, "/dev/zero", status=2, capped=True).stderr


@pytest.mark.parametrize(("count", "padding"), [(10_001, 0), (17, 4_000_000)])
def test_too_many_files(retsim, tmp_path, count, padding):
    (tmp_path / "a").write_text(scenario("#" * padding))
    done = retsim("run", *["a"] * count, cwd=tmp_path, status=2, capped=True)
    assert "10,000 scenarios or 64 MiB" in done.stderr
