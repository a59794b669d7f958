import json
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

from deep_inquire import research
from tests.environment import EXAMPLES, ROOT
from tests.manual import PAGES, blocks, commands
from tests.processes import served
from tests.servers.ownership import ACME, CHIEF, OwnershipServer, form_4, trade
from tests.servers.sec import Filer

PYTHON = [code for page in PAGES for code in blocks(page, "python")]
PRINTS = {
    "README.md": ["(+114.2%) |", "(+6.4%) |", "✓ dora", "✓ search", "<title>"],
    "docs/answers.md": ["830 basis points", '"answers": ['],
    "docs/checks.md": ["1 supported", '"id": "one"'],
    "docs/documents.md": ["capex of $12 million", '"title": '],
    "docs/exports.md": ["key,entity,metric"],
    "docs/finance.md": ["Q4 FY2017", "Kraft Heinz", "0.263", "revenue growth", "$75,000", "-30.0%"],
    "docs/grids.md": ["| **Median** |", "Wrote peers.csv", "chips = NVDA, AAPL"],
    "docs/memo.md": ["1 statement: 1 confirmed", "Wrote checked.docx"],
    "docs/serving.md": ["<title>"],
    "docs/watching.md": ["rates", ".timer"],
}
RUN_ELSEWHERE = {
    "docs/architecture.md": ".ci/run",
    "docs/cluster.md": "tests/flow/test_cluster.py",
    "docs/dataflows.md": "tests/flow/test_dora_start.py",
    "docs/earnings.md": "tests/jobs/test_note.py",
    "docs/statements.md": "tests/jobs/test_statements.py",
    "docs/models.md": "by hand, since it downloads a model",
    "docs/redlines.md": "tests/jobs/test_diff.py",
}
SAID = "Acme had FY2024 capex of $12 million."


@pytest.fixture
def reader(rig, tmp_path, monkeypatch):
    """The services and files that the pages take their reader to have."""
    shutil.copytree(EXAMPLES, "examples")
    for folder in ("filings", "bin"):
        Path(folder).mkdir()
    (source := Path("filings/acme.md")).write_text(SAID)
    quoted = re.findall(r"<p>([^<.]{40,})\.", httpx.get(rig.page_url(1)).text)[0]
    Path("report.md").write_text(f"{quoted} ([source]({rig.page_url(1)})).")
    Path("claims.jsonl").write_text(json.dumps({"id": "one", "claim": SAID, "source": SAID}))
    (memo := docx.Document()).add_paragraph(SAID)
    memo.save("memo.docx")
    Path("bin/systemctl").symlink_to(shutil.which("true"))
    programs = [Path("bin").absolute(), Path(sys.executable).parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, programs)))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    names = {"AAPL": "Apple Inc.", "NVDA": "NVIDIA CORP", "KHC": "Kraft Heinz Co"}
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
        yield source


def shell(line):
    if line == "deep-inquire serve":
        with served() as url:
            return httpx.get(url).text
    done = subprocess.run(line, shell=True, capture_output=True, text=True, input="")
    assert done.returncode == 0, (line, done.stdout, done.stderr)
    return done.stdout + done.stderr


@pytest.mark.parametrize("page", PRINTS)
def test_the_commands_on_a_page_work(page, reader, rig):
    lines = [line for line in commands(page) if "deep-inquire" in line]
    if "ask" not in " ".join(lines) and "report.pdf" in " ".join(lines):
        shell(f"deep-inquire ask 'Acme capex' --docs {reader} --no-web --in-process")
        shell("deep-inquire show last -o report.pdf")
    if page != "README.md":  # its commands start the dataflow, which is slow
        lines = [re.sub(r"deep-inquire ask\b", r"\g<0> --in-process", one) for one in lines]
    printed = "".join(shell(re.sub(r"https://example\S+", rig.page_url(1), one)) for one in lines)
    assert [text for text in PRINTS[page] if text not in printed] == [], printed


def test_every_page_with_commands_is_run():
    with_commands = {str(page.relative_to(ROOT)) for page in PAGES if commands(page)}
    assert with_commands == PRINTS.keys() | RUN_ELSEWHERE.keys()


@pytest.mark.parametrize("code", PYTHON, ids=range(len(PYTHON)))
def test_the_python_examples_run(code):
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert ("## Sources" in printed) == ("print(" in code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_within_the_project_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_the_answer_that_its_first_command_gives():
    question = shlex.split(commands("README.md")[0])[2]
    given = research(question, docs=ROOT / "examples", no_web=True).markdown

    shown = re.findall(r"(?m)^> (.+)", (ROOT / "README.md").read_text())
    lines = [line.removeprefix("> ") for line in given.splitlines()]
    assert shown == [line for line in lines if line and not line.startswith(("##", "No model"))]
