from dataclasses import replace

import pytest

from deep_inquire import Settings, research
from tests.rig import MODEL, QUESTION, Fault


def tokens(rig):
    return sum(call.prompt_tokens + call.completion_tokens for call in rig.requests("llm"))


@pytest.mark.parametrize("limit", [300, 4000, 15000])
def test_the_token_limit_is_never_passed_and_there_is_still_a_report(rig, limit):
    report = research(QUESTION, max_tokens=limit)
    assert tokens(rig) == report.usage.tokens <= limit
    assert report.status in ("complete", "partial")
    assert "[1]" in report.markdown


def test_the_cost_limit_is_never_passed(rig):
    priced = Settings(llm_prices={MODEL: [2.0, 10.0]})
    report = research(QUESTION, settings=priced, max_cost=0.03)
    cost = sum(2 * c.prompt_tokens + 10 * c.completion_tokens for c in rig.requests("llm")) / 1e6
    assert 0 < cost <= 0.03
    assert report.usage.cost == pytest.approx(cost)
    assert "[1]" in report.markdown


def test_a_time_limit_cuts_a_silent_model_short_and_shows_the_evidence(rig):
    rig.profile = replace(rig.profile, hang_s=600)
    rig.faults.add(Fault.LLM_SILENT)
    report = research(QUESTION, max_time=10)
    assert report.status == "partial"
    assert "[1]" in report.markdown
