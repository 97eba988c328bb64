"""Runs every command shown in a console block of the manual, and checks the output shown."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import RETSIM, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def sessions(page):
    """Each command, with the lines that should follow it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            lines = session.splitlines()
            command = [lines.pop(0)]
            while command[-1].endswith("\\"):
                command.append(lines.pop(0))
            yield "\n".join(command), lines


def first_missing(shown, output):
    """The first shown line that does not come, in order, in the output."""
    remaining = iter(output.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, line.strip().split("...")))
        if line.strip() not in ("", "...") and not any(
            re.fullmatch(pattern, actual.strip()) for actual in remaining
        ):
            return line
    return None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page, tmp_path):
    for folder in ("scenarios", "adapters", "examples", "docs"):
        if (ROOT / folder).exists():
            shutil.copytree(ROOT / folder, tmp_path / folder, ignore=lambda *_: ["target"])
    env = {**os.environ, "PATH": f"{RETSIM.parent}:{os.environ['PATH']}"}
    for command, shown in sessions(page):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert first_missing(shown, done.stdout) is None, f"$ {command}\n{done.stdout}"
        assert shown or done.returncode in (0, 1), f"$ {command}\n{done.stdout}"


def stored_files():
    """Each scenario and waiver file that a page shows."""
    for page in PAGES:
        for text in re.findall(r"(?ms)^```yaml\n(version: .*?)^```", page.read_text()):
            yield pytest.param(text, id=page.name)


@pytest.mark.parametrize("text", list(stored_files()))
def test_scenarios_and_waivers_work_as_shown(retsim, text, tmp_path):
    file = tmp_path / "shown.yaml"
    file.write_text(text)
    if "\nwaivers:" in text:
        retsim("verify", "--effort=quick", "--only=constant-queries", "--waivers", file)
    else:
        retsim("run", file)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    folders = {path.name for path in ROOT.iterdir()} - {"build"}
    paths = re.findall(r"`(([\w.]+)/[\w./-]*)`", page.read_text())
    named = [path for path, folder in paths if folder in folders and "NAME" not in path]
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_readme_links_to_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name}" not in readme.read_text()] == []


def test_a_line_that_is_not_printed_is_noticed():
    assert first_missing(["a ...", "...", "c"], "a b\nb\nc\n") is None
    assert first_missing(["c", "a"], "a\nc\n") == "a"
