import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

NOW = ("--now", "2024-02-01T02:00Z")
EXPLAIN = ("explain", "retention")
DAILY = '{"retention": {"count": 1, "granularity": "DAY"}}'
LOS_ANGELES = (*EXPLAIN, "--keep", "30d", "--zone", "America/Los_Angeles")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["verfy"], "Did you mean 'verify'?"),
        (["explain", "retension"], "Did you mean 'explain retention'?"),
        (["verify", "--varient", "openhouse"], "Did you mean '--variant'?"),
        (["verify", "--variant", "openhose"], "Did you mean 'openhouse'?"),
        (["verify", "--only", "never-delete-erly"], "Did you mean 'never-delete-early'?"),
        (["verify", "--effort", "quik"], "Did you mean 'quick'?"),
        (["verify", "--seed", "-1"], "--seed"),
        (["verify", "--seed", "1", "--seed", "2"], "more than once"),
        (["verify", "--shard", "3/2"], "--shard: '3/2' is not a shard"),
        (["verify", "extra"], "unexpected argument 'extra'"),
        (["verify", "--seed"], "--seed"),
        (["audit"], "TABLE is required"),
        (["audit", "--curent"], "Did you mean '--current'?"),
        (["explain", "schedule", "--property", "a=1", "--property", "a=2"], "'a' is given more"),
        ([*EXPLAIN], "--keep is missing"),
        ([*EXPLAIN, "--keep", "30"], "--keep: '30' is not a retention period"),
        ([*EXPLAIN, "--keep", "0d"], "Give a count from 1 to 2147483647"),
        ([*EXPLAIN, "--keep", "1d", "--zone", "Asia/Kolkatta"], "Did you mean 'Asia/Kolkata'?"),
        ([*EXPLAIN, "--keep", "1d", "--zone", "PST"], "Did you mean 'America/Los_Angeles'?"),
        ([*EXPLAIN, "--keep", "1d", "--zone", "HKT"], "'HKT'. Use an IANA name"),
        ([*EXPLAIN, "--keep", "1d", "--zone", "gmt"], "Did you mean 'GMT'?"),
        ([*EXPLAIN, "--keep", "1d", "--timezone", "UTC"], "Did you mean '--zone'?"),
        ([*EXPLAIN, "--keep", "1d", "--now", "2024-02-01 02:00"], "has no offset"),
        ([*EXPLAIN, "--keep", "1d", "--pattern", "MM-dd-yyyy"], "do not sort"),
        ([*EXPLAIN, "--keep", "1d", "--pattern", "yyyy", "--column", "instant"], "label column"),
        ([*EXPLAIN, "--statement", "SET POLICY (RETENTION=7d)", "--label", "x"], "on a timestamp"),
        ([*EXPLAIN, "--policies", DAILY, "--label", "x"], "on a timestamp"),
        ([*EXPLAIN, "--keep", "1d", "--policies", "{}"], "cannot both be given"),
    ],
)
def test_bad_input_exits_2_with_a_remedy(retsim, arguments, message):
    done = retsim(*arguments, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_labels_still_go_when_the_local_year_has_five_digits(retsim):
    policy = ["--keep", "1h", "--zone", "Asia/Tokyo", "--pattern", "yyyy-MM-dd"]
    done = retsim(*EXPLAIN, *policy, "--now", "9999-12-31T23:59Z", status=None)
    assert "Delete labels before '9999-12-31'" in done.stdout


def test_every_command_has_help_with_an_example(retsim):
    overview = retsim("--help").stdout
    listing = overview[overview.index("Commands:") : overview.index("Examples:")]
    commands = re.findall(r"^  (\w+(?: \w+)?)  ", listing, re.MULTILINE)
    assert {"verify", "explain retention", "eval", "list"} <= set(commands)
    for command in commands:
        text = retsim(*command.split(), "--help").stdout
        assert text.count(f"retsim {command}") >= 2
        assert max(map(len, text.splitlines())) <= 100, command
    assert retsim(status=2).stderr == overview


def test_help_wins_over_a_mistake_and_choices_ignore_case(retsim):
    assert retsim("audit", "--format", "xml", "-h").stdout == retsim("help", "audit").stdout
    assert "quirks" in json.loads(retsim("list", "QUIRKS", "--format=JSON").stdout)


def test_explain_shows_local_time_and_utc(retsim):
    text = retsim(*LOS_ANGELES, *NOW).stdout
    assert "2024-01-01 00:00 -08:00 (2024-01-01T08:00:00Z)" in text
    assert "Delete rows before 2024-01-01T00:00:00Z" in text


def test_explain_echoes_the_real_time_if_given_none(retsim):
    assert re.search(r"now .*\(\d{4}-\d\d-\d\dT[\d:]+Z\)", retsim(*LOS_ANGELES).stdout)


def test_a_policy_means_the_same_however_it_is_given(retsim):
    stored = {"retention": {"count": 30, "granularity": "DAY", "timeZone": "America/Los_Angeles"}}
    statement = "ALTER TABLE db.t SET POLICY (RETENTION=30d WITH TIMEZONE 'America/Los_Angeles')"
    for spelling in (("--policies", json.dumps(stored)), ("--statement", statement)):
        assert "2024-01-01T08:00:00Z" in retsim(*EXPLAIN, *spelling, *NOW).stdout


def test_the_hosts_zone_changes_nothing(retsim):
    elsewhere = retsim(*LOS_ANGELES, *NOW, env={"TZ": "Pacific/Chatham"})
    assert elsewhere.stdout == retsim(*LOS_ANGELES, *NOW).stdout


def test_an_empty_value_does_not_swallow_the_next_option(retsim):
    error = retsim("analyze", "fleet", "--database=", "--fail-on-stall", status=2).stderr
    assert "'--database=' has no value" in error


def test_a_zone_that_debian_keeps_in_tzdata_legacy_names_that_package(retsim, tmp_path):
    shutil.copytree("/usr/share/zoneinfo", tmp_path / "zones", ignore=lambda *_: ["Calcutta"])
    flags = ["explain", "retention", "--keep", "1d", "--zone"]
    env = {"TZDIR": str(tmp_path / "zones")}
    assert "tzdata-legacy" in retsim(*flags, "Asia/Calcutta", env=env, status=2).stderr
    assert "tzdata-legacy" not in retsim(*flags, "Asia/Calcuta", env=env, status=2).stderr


def test_a_missing_or_damaged_zone_database_is_an_error(retsim, tmp_path):
    env = {"TZDIR": str(tmp_path)}
    assert "Install the tzdata package" in retsim(*LOS_ANGELES, env=env, status=2).stderr
    assert "Install the tzdata package" in retsim("verify", env=env, status=2).stderr
    (tmp_path / "America").mkdir()
    whole = Path("/usr/share/zoneinfo/America/Los_Angeles").read_bytes()
    (tmp_path / "America/Los_Angeles").write_bytes(whole[:1500])
    assert "is damaged" in retsim(*LOS_ANGELES, env=env, status=2).stderr


def test_a_slim_zone_database_gives_the_same_answers(retsim, tmp_path):
    zic = shutil.which("zic") or "/usr/sbin/zic"
    subprocess.run([zic, "-b", "slim", "-d", tmp_path, "/usr/share/zoneinfo/tzdata.zi"], check=True)
    zones = ["America/Los_Angeles", "Australia/Lord_Howe", "Europe/Dublin", "America/Havana"]
    zones += ["America/Grand_Turk", "America/Metlakatla", "Antarctica/Macquarie"]
    times = [
        f"{year}-{month}-15T00:00:00Z"
        for year in (1990, 2010, 2024, 2038, 2410, 2440, 9000)
        for month in ("01", "07")
    ]
    requests = "".join(
        json.dumps({"op": "format", "zone": zone, "pattern": "XXX", "at": at}) + "\n"
        for zone in zones
        for at in times
    )
    slim = retsim("eval", stdin=requests, env={"TZDIR": str(tmp_path)}).stdout
    assert slim == retsim("eval", stdin=requests).stdout
    assert slim.count("-07:00") == 7


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ver", ["verify"]),
        ("explain re", ["retention"]),
        ("explain retention --ke", ["--keep"]),
        ("verify --variant openhouse-", ["openhouse-main", "openhouse-merged"]),
        ("verify --seed 1 --effort q", ["quick"]),
        ("list qu", ["quirks"]),
        ("list --fo", ["--format"]),
        ("run sc", []),
    ],
)
def test_the_shell_completes_commands_options_and_names(retsim, typed, offered):
    script = retsim("completion", "bash").stdout
    script += f"COMP_WORDS=(retsim {typed}); COMP_CWORD={len(typed.split())}; _retsim\n"
    script += 'echo "${COMPREPLY[@]}"'
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == offered


def test_the_manual_page_has_every_option(retsim):
    page = retsim("manual").stdout
    assert page.startswith(".TH RETSIM 1")
    for option in re.findall(r"^ +(--[\w-]+)", retsim("verify", "--help").stdout, re.MULTILINE):
        assert option.replace("-", "\\-") in page
