"""Whole runs, against stand-ins for the model servers that people use first."""

from types import SimpleNamespace

import pytest

from deep_inquire import Settings, research
from deep_inquire.planner.state import budget
from deep_inquire.store.runs import Store
from deep_inquire.types.outcome import Usage
from deep_inquire.types.runs import Options
from tests.rig import QUESTION
from tests.rig.chat import tokens
from tests.servers.models import Gemini, Ollama, Vllm


@pytest.fixture
def use(monkeypatch):
    def point_at(server):
        for name, value in (server.env() | {"DEEP_INQUIRE_MEMORY": "false"}).items():
            monkeypatch.setenv(name, value)

    return point_at


def progress(report):
    with Store(Settings()) as store:
        return [e.data["message"] for e in store.events(report.id) if e.kind == "PROGRESS"]


def test_a_model_that_thinks_out_of_sight_plans_and_writes_and_its_waits_are_told(use, monkeypatch):
    monkeypatch.setattr("deep_inquire.llm.client.NOTICE_SECONDS", 0.01)
    with Gemini(pages=2, thought_tokens=478, silent_s=0.2) as gemini:
        use(gemini)
        report = research(QUESTION, depth="surface")
    said = progress(report)
    assert report.status == "complete" and not any("no plan" in line for line in said)
    assert sum("Waiting for the model: it is thinking" in line for line in said) >= 2


def test_reasoning_with_only_a_closing_tag_stays_out_of_the_report(use):
    thought = "Let me look at [E1]. Hmm, the user wants a report.\n\nI should keep it short.\n\n"
    with Vllm(pages=2, thought=thought) as vllm:
        use(vllm)
        report = research(QUESTION, depth="surface")
    assert report.status == "complete" and "[1]" in report.markdown
    assert not any(words in report.markdown for words in ("Let me", "user wants", "keep it short"))


def test_prompts_that_a_local_server_cuts_are_made_to_fit(use):
    with Ollama(pages=2, context=2048, keeps=2048) as ollama:
        use(ollama)
        report = research(QUESTION, depth="shallow")
    assert any(tokens(call.prompt) > 2048 for call in ollama.requests("llm"))
    assert report.status == "complete" and "Cut" not in report.markdown


@pytest.mark.parametrize(("max_time", "left"), [(None, 60), (60, -40)])
def test_waits_are_left_out_of_a_depths_time_but_not_of_the_users_limit(
    monkeypatch, max_time, left
):
    now = [0]
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: now[0]))
    clock = budget.Budget(Options(max_time=max_time), 60, waited=lambda: now[0])
    now[0] = 100
    assert clock.seconds_left == left
    assert clock.for_writing(Usage()).waits_are_free == (max_time is None)
