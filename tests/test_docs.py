import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import httpx
import pytest
import typer.main

import deep_inquire
from deep_inquire import Settings, research
from deep_inquire.cli.app import app
from tests.environment import EXAMPLES, ROOT
from tests.manual import MANUAL, PAGES, blocks, commands, sections
from tests.processes import served
from tests.servers.ownership import ACME, CHIEF, OwnershipServer, form_4, trade
from tests.servers.sec import Filer

PYTHON = [code for page in PAGES for code in blocks(page, "python")]
PRINTS = {
    "README.md": ["(+114.2%) |", "(+6.4%) |"],
    "docs/asking.md": ["$391.04 billion"],
    "docs/dataflows.md": ["module.yml"],
    "docs/documents.md": ["$4,494 million on share buybacks", "383285"],
    "docs/finance.md": ["55.8%", "Q4 FY2017", "$75,000", "-30.0%", "0.263", "Wrote peers.xlsx"],
    "docs/history.md": ["$93.74 billion", "Forgot"],
    "docs/memo.md": ["75.0%", "1 statement: 1 confirmed", "Wrote checked.docx"],
    "docs/models.md": ["✓ dora", "✓ search"],
    "docs/reports.md": ["## Formulas"],
    "docs/research.md": ["| nvidia.md | FY2025 | $130.50 billion", "$302,741,000,000"],
    "docs/serving.md": ["<title>"],
    "docs/troubleshooting.md": ["✓ dora"],
    "docs/watching.md": ["margins", ".timer"],
}
RUN_ELSEWHERE = {
    ("docs/contributing.md", ""): ".ci/run",
    ("docs/dataflows.md", "Keep one running"): "tests/flow/test_dora_start.py",
    ("docs/dataflows.md", "Use more machines"): "tests/flow/test_cluster.py",
    ("docs/finance.md", "Work from filings"): "tests/jobs",
}
FINDS_AN_ERROR = "57.0%"


@pytest.fixture
def reader(rig, tmp_path, monkeypatch):
    """The services and files that the pages take their reader to have."""
    shutil.copytree(EXAMPLES, "examples")
    Path("bin").mkdir()
    (memo := docx.Document()).add_paragraph("Nvidia's revenue was $130.5 billion in fiscal 2025.")
    memo.save("memo.docx")
    Path("bin/systemctl").symlink_to(shutil.which("true"))
    programs = [Path("bin").absolute(), Path(sys.executable).parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, programs)))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DEEP_INQUIRE_MEMORY")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    names = {"AAPL": "Apple Inc.", "NVDA": "NVIDIA CORP"}
    filers = [Filer(*name, cik) for cik, name in enumerate(names.items(), 1)]
    for filer in filers:
        for year in (2016, 2017):
            ends = [f"{year}-{end}" for end in ("03-31", "06-30", "09-30", "12-31")]
            amounts = [(year + quarter) * 10**6 for quarter in range(4)]
            filer.year(f"{year}-01-01", ends, {"Revenues": amounts, "NetIncomeLoss": amounts})
    with OwnershipServer(filers) as sec:
        sec.file_4("2024-05-03", "2024-05-01", form_4(CHIEF, trade("2024-05-01", "S", 1500, 50)))
        sec.file_13f("2024-05-15", "2024-03-31", (ACME, 1000, 50_000), cik=1067983)
        sec.file_13f("2024-08-14", "2024-06-30", (ACME, 700, 42_000), cik=1067983)
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        yield


def shell(line):
    if line == "deep-inquire serve":
        with served() as url:
            return httpx.get(url).text
    done = subprocess.run(line, shell=True, capture_output=True, text=True, input="")
    assert done.returncode == (5 if FINDS_AN_ERROR in line else 0), (line, done.stdout, done.stderr)
    return done.stdout + done.stderr


@pytest.mark.parametrize("page", PRINTS)
def test_the_commands_on_a_page_work(page, reader, request):
    if page not in ("README.md", "docs/models.md"):  # the others promise to work without one
        request.getfixturevalue("no_model")
    here = [section for section in sections(page) if (page, section) not in RUN_ELSEWHERE]
    lines = [line for one in here for line in commands(page, one) if "deep-inquire" in line]
    assert "deep-inquire" in commands(page, "")[0]
    if page != "README.md":  # its commands start the dataflow, which is slow
        lines = [re.sub(r"deep-inquire (ask|grid)\b", r"\g<0> --in-process", one) for one in lines]
    printed = "".join(map(shell, lines))
    assert [text for text in PRINTS[page] if text not in printed] == [], printed
    assert all(Path(name).stat().st_size for name in re.findall(r" -o (\S+)", "\n".join(lines)))


def test_every_page_with_commands_is_run():
    with_commands = {str(page.relative_to(ROOT)) for page in MANUAL if commands(page)}
    assert with_commands == PRINTS.keys() | {page for page, _ in RUN_ELSEWHERE}


def every_command(command=None, name=""):
    command = command or typer.main.get_command(app)
    if not hasattr(command, "list_commands"):
        yield name.strip(), command
        return
    for one in command.list_commands(None):
        yield from every_command(command.get_command(None, one), f"{name} {one}")


def test_the_manual_uses_only_commands_and_flags_that_exist():
    flags = {
        name: {flag for one in command.params for flag in one.opts + one.secondary_opts}
        for name, command in every_command()
    }
    lines = [line for page in MANUAL for line in commands(page) + blocks(page, "bat")]
    for typed in re.findall(r"deep-inquire (.+)", "\n".join(lines)):
        [name] = [name for name in flags if f"{typed} ".startswith(f"{name} ")]
        assert {word for word in shlex.split(typed) if re.match(r"-.", word)} <= flags[name], typed
    named = re.findall(r"`(--[a-z-]+)", "".join(page.read_text() for page in MANUAL))
    assert set(named).difference(*flags.values()) == {"--env"}  # which is dora's


def test_the_reference_names_every_command_setting_and_public_name():
    reference = (ROOT / "docs/reference.md").read_text()
    searching = (ROOT / "docs/models.md").read_text().lower()  # it has the engines' keys
    code = " ".join(re.findall(r"`[^`\n]+`", reference + searching))
    settings = [
        re.sub(r"^(?!llm)\w+(?=_base_url)", "<engine>", one) for one in Settings.model_fields
    ]
    names = [*dict(every_command()), *settings, *deep_inquire.__all__]
    assert [name for name in names if not re.search(rf"(?<!\w){name}\b", code)] == []


@pytest.mark.parametrize("code", PYTHON, ids=range(len(PYTHON)))
def test_the_python_examples_run(code, no_model):
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert ("## Sources" in printed) == ("print(" in code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_within_the_project_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            slugs = [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in sections(target)]
            assert anchor in map(str.lower, slugs), (path, anchor)


def test_the_readme_shows_the_answer_that_its_first_command_gives():
    question = shlex.split(commands("README.md")[0])[2]
    given = research(question, docs=ROOT / "examples", no_web=True).markdown

    shown = re.findall(r"(?m)^> (.+)", (ROOT / "README.md").read_text())
    lines = [line.removeprefix("> ") for line in given.splitlines()]
    assert shown == [line for line in lines if line and not line.startswith(("##", "No model"))]
