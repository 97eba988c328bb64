"""Policies and times as people type them, and the ends of the calendar."""

import shlex

import pytest

NOW = "--now 2024-06-10T12:00Z"
ON_LABELS = '{"retention": {"count": 1, "granularity": "DAY", "columnPattern": {}}}'


def explain(retsim, flags, *more, status=0):
    flags = flags if "--now" in flags else f"{NOW} {flags}"
    done = retsim("explain", "retention", *shlex.split(flags), *more, status=status)
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("keep", ["2m", "2M", "2mo", "'2 Months'"])
def test_a_period_has_several_spellings(retsim, keep):
    assert "Delete rows before 2024-04-01T00:00:00Z." in explain(retsim, f"--keep {keep}")


def test_a_statement_may_come_from_an_editor(retsim):
    statement = "\ufeff-- two days\r\n\r\nset policy ( /* was 9d */ retention = 2D );\r\n"
    assert "Delete rows before 2024-06-08T00:00:00Z." in explain(
        retsim, "", "--statement", statement
    )


def test_a_partitions_width_holds_however_the_policy_is_given(retsim):
    for policy in ["--keep 2d", "--statement 'SET POLICY (RETENTION=2d)'"]:
        text = explain(retsim, f"{policy} --partition month")
        assert "Delete rows before 2024-06-01T00:00:00Z." in text


@pytest.mark.parametrize(
    ("flags", "span"),
    [
        ("--keep 1d --partition hour", "36 h 1 min"),
        ("--keep 24h", "24 h 1 min"),
        ("--keep 1d --pattern yyyy-MM-dd-HH", "24 h 1 min"),
        ("--keep 30d", "30 d 12 h 1 min"),
        ("--keep 3000y", "everything"),
    ],
)
def test_the_span_that_is_kept_is_shown(retsim, flags, span):
    assert f"span kept {span} " in explain(retsim, f"{flags} --now 2024-06-02T12:01Z")


@pytest.mark.parametrize(
    ("flags", "spelling"),
    [
        ("--keep 1d --partition hour", "--keep 24h"),
        ("--keep 48h --partition day", "--keep 2d"),
        ("--keep 1y --partition month", "--keep 12m"),
        ("--keep 2d --partition month", ""),
    ],
)
def test_a_policy_that_openhouse_would_refuse_is_noted(retsim, flags, spelling):
    text = explain(retsim, flags)
    assert "OpenHouse would refuse" in text
    assert spelling in text and ("--keep" in text) == bool(spelling)


@pytest.mark.parametrize(
    ("column", "cutoff"),
    [
        ("--pattern yyyy-MM-dd-HH", "'9999-12-31-23'"),
        ("--column wall-clock", "+10000-01-01T12:00:00Z"),
    ],
)
def test_a_clock_that_is_already_in_year_10000_is_no_violation(retsim, column, cutoff):
    flags = f"--keep 1h --zone Pacific/Kiritimati {column} --now 9999-12-31T23:30Z"
    assert f"before {cutoff}." in explain(retsim, flags)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--keep 30min", "--keep: '30min' is not a retention period"),
        ("--keep 0d", "from 1 to 2147483647"),
        ("--keep 9223372036854775807h", "from 1 to 2147483647"),
        ("--keep 9223372036854775807h --against 'retsim eval'", "from 1 to 2147483647"),
        ("--keep '\ufeff1d'", r"\xef\xbb\xbf1d"),
        ("--keep 1d --now 2024-02-01-08", "is not a date and time"),
        ("--keep 1d --now 9999-12-31T23:00-08:00", "outside the years 1 to 9999"),
        ("--keep 1d --now 0001-01-01T00:00+01:00", "outside the years 1 to 9999"),
        ("--keep 1d --pattern 'yyyy-MM-dd zzzz'", "cannot print the pattern letter 'z'"),
        ("--statement 'SET POLICY (RETENTION=1w)'", "--statement: character 23"),
        ("--statement 'SET POLICY (RETENTION=1d)' --column label", "on a timestamp"),
        ("""--policies '{"retention": {"time_zone": "Asia/Tokyo"}}'""", "spelt 'timeZone'"),
        (f"--policies '{ON_LABELS}' --column wall-clock", "Remove --column"),
        (f"--policies '{ON_LABELS}' --partition hour", "Remove --partition"),
    ],
)
def test_bad_input_says_what_to_do(retsim, flags, message):
    assert message in explain(retsim, flags, status=2)
