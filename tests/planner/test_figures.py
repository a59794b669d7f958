"""Numerical questions, through the planner."""

import pytest

from deep_inquire import research, run_iterative_research
from tests.jobs.grids import sec_serving
from tests.rig import MODEL
from tests.rig.answers.research_plan import step


@pytest.fixture
def sec(rig, monkeypatch):
    with sec_serving(monkeypatch) as server:
        yield server


def calls(report):
    return [node.title for node in report.tree if node.node_type == "tool_call"]


def test_filings_answer_a_numerical_question_with_no_search(no_model, sec):
    report = research("What was Acme's revenue in 2024?")
    assert (report.status, calls(report)) == ("complete", ["Look up figures"])
    assert report.figures[0].accession in report.markdown


def test_a_figure_that_filings_lack_falls_back_to_the_web(no_model, sec):
    report = research("What was Microsoft's cloud revenue in Q3?")
    assert calls(report)[:2] == ["Look up figures", "Search the web"]
    assert report.evidence


def test_a_question_of_causes_gets_both_the_figures_and_the_web(no_model, sec):
    report = research("Explain Acme's revenue growth in 2024", depth="surface")
    assert calls(report)[:2] == ["Look up figures", "Search the web"]
    assert report.figures


def test_no_web_asks_no_provider(no_model, sec):
    assert research("What was Acme's revenue in 2024?", no_web=True).status == "no_evidence"
    assert sec.requests == []


async def test_an_analytical_step_is_computed_from_the_steps_before_it(rig, sec):
    rig.says["GapReview"] = {"follow_ups": []}
    rig.says["ResearchPlan"] = {
        "steps": [
            step("Acme revenue in 2023", "numerical", "finance"),
            step("Acme revenue in 2024", "numerical", "finance"),
            step("Percentage change in revenue from 2023 to 2024", "analytical", "finance", [1, 2]),
        ]
    }
    text, _, metadata = await run_iterative_research("How fast did Acme grow?", [], MODEL)
    assert "25.8%" in text
    assert (metadata["mcp_hits"], metadata["web_hits"]) == (2, 0)
    assert rig.requests("search") == []
