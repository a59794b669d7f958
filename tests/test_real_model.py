"""Runs only where LLM_BASE_URL names a model server on loopback. It tests our guards, not prose."""

import json

import pytest

from tests.chunks import ending, parse
from tests.environment import USER_ENVIRONMENT

pytestmark = [
    pytest.mark.skipif("LLM_BASE_URL" not in USER_ENVIRONMENT, reason="LLM_BASE_URL is not set"),
    pytest.mark.timeout(700),
]


@pytest.mark.parametrize("depth", ["surface", "medium"])
def test_a_real_model_writes_a_checked_report_on_a_filing(cli, data, monkeypatch, depth):
    for name, value in USER_ENVIRONMENT.items():
        if name.startswith(("LLM_", "DEEP_INQUIRE_")) and name != "DEEP_INQUIRE_HOME":
            monkeypatch.setenv(name, value)
    filing = data / "filings" / "pdfs" / "NETFLIX_2017_10K.pdf"
    question = "How did Netflix's revenue change in 2017, and why?"
    flags = ("--docs", filing, "--no-web", "--depth", depth, "--max-time", "600", "--json")

    done = cli("ask", question, *flags, timeout=650)

    metadata = ending(parse(done.stdout))
    stored = json.loads(cli("show", "last", "--format", "json").stdout)
    print(metadata, stored["markdown"], sep="\n")
    assert metadata["status"] in ("complete", "partial")
    assert metadata["usage"]["completion_tokens"] > 0
    assert ", p. " in stored["markdown"]
    unsupported = [claim for claim in stored["claims"] if claim["verdict"] == "unsupported"]
    assert stored["markdown"].count("[unverified]") >= len(unsupported)
