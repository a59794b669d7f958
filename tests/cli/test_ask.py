import json

import pytest

from tests.chunks import ending, parse, report
from tests.environment import EXAMPLES
from tests.rig import LLM_KEY, QUESTION, SERPER_KEY, Fault


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["  "], {}, "question is empty"),
        (["x" * 8001], {}, "8,000"),
        (["Why?", "--docs", "no such folder"], {}, "no such folder"),
        (["Why?", "--as-of", "yesterday"], {}, "not a date"),
        (["Why?", "--max-cost", "nan"], {}, "--max-cost"),
        (["Why?", "--depth", "huge"], {}, "--depth"),
        (["Why?"], {"DEEP_INQUIRE_MAX_ITERATIONS": "lots"}, "DEEP_INQUIRE_MAX_ITERATIONS"),
        (["Why?"], {"LLM_BASE_URL": "localhost:11434"}, "LLM_BASE_URL"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(cli, monkeypatch, arguments, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    done = cli("ask", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("fault", "code", "status", "cause"),
    [
        (Fault.SEARCH_EMPTY, 4, "no_evidence", ""),
        (Fault.SEARCH_BAD_KEY, 1, "failed", "key"),
        (Fault.SEARCH_NO_CREDIT, 1, "failed", "credit"),
        (Fault.LLM_BAD_KEY, 3, "partial", "key"),
        (Fault.LLM_NO_CREDIT, 3, "partial", "credit"),
        (Fault.STREAM_ALWAYS_CUT, 3, "partial", ""),
        (Fault.STREAM_CUT, 0, "complete", ""),
        (Fault.LLM_429_BURST, 0, "complete", ""),
    ],
)
def test_each_fault_ends_with_its_true_status(cli, rig, fault, code, status, cause):
    rig.faults.add(fault)
    done = cli("ask", QUESTION, "--in-process", "--json", "--depth", "shallow")
    chunks = parse(done.stdout)
    metadata = ending(chunks)
    assert (done.returncode, metadata["status"]) == (code, status)
    assert cause in metadata.get("reason", "").lower()
    assert ("[1]" in report(chunks)) == (status in ("partial", "complete"))
    assert not any(key in done.stdout + done.stderr for key in (LLM_KEY, SERPER_KEY))


def test_the_report_alone_goes_to_standard_output_and_show_has_it_too(cli, tmp_path):
    question = "How did Apple's gross margin change?"
    done = cli("ask", question, "--docs", EXAMPLES, "--no-web", "--in-process")
    assert done.returncode == 0
    assert "> No model was used" in done.stdout and "--evidence" in done.stderr
    assert "46.9%" in done.stdout and "Context Extraction" in done.stderr
    stored = json.loads(cli("show", "last", "--format", "json").stdout)
    assert stored["markdown"] == done.stdout
    working = cli("show", "last", "--evidence").stdout
    assert working.startswith(done.stdout) and "formula: 46.9 − 46.2" in working
    assert {"status", "tree", "evidence", "figures", "claims", "conflicts", "usage"} <= set(stored)
    assert "tool-1-1" in cli("show", "last", "--tree").stdout
    assert (
        json.loads(cli("show", "last", "--node", "tool-1-1").stdout)["input"]["question"]
        == question
    )
    assert "46.9%" in cli("show", "last", "--summary", "brief").stdout
    assert cli("show", "last", "-o", tmp_path / "report.html").returncode == 0
    assert (tmp_path / "report.html").read_text().lower().startswith("<!doctype html")


def test_a_filing_gives_a_report_with_page_citations(cli, data):
    filing = data / "filings" / "pdfs" / "3M_2018_10K.pdf"
    question = "What were 3M's purchases of property, plant and equipment in 2018?"
    done = cli("ask", question, "--docs", filing, "--no-web", "--in-process")
    assert done.returncode == 0, done.stderr
    assert "1,577" in done.stdout and ", p. " in done.stdout


def test_a_figure_computed_from_a_filings_table_is_cited_to_its_page(cli, data):
    filing = data / "filings" / "pdfs" / "NETFLIX_2017_10K.pdf"
    question = "What was Netflix's revenue growth in 2017?"
    report = cli("ask", question, "--docs", filing, "--no-web", "--in-process").stdout
    assert "32.4%" in report and "EXCHANGE COMMISSION" not in report
    assert ", p. " in report.partition("## Sources")[2].splitlines()[2]
