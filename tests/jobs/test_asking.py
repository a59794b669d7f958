"""`ask` reaches a job when the question calls for just that."""

from datetime import date

import pytest

from deep_inquire import research
from deep_inquire.planner.jobs.asking import job_asked
from tests.jobs.grids import sec_serving
from tests.jobs.redlining import DEBT, RIVALS, SUPPLY, filing
from tests.jobs.releases import folder_of


@pytest.mark.parametrize(
    ("question", "job"),
    [
        (
            "Give me Nike's three statements for 2021 to 2023",
            {"kind": "statements", "company": "Nike", "period": "2021 to 2023"},
        ),
        (
            "Redline Item 7 of Norvik's 2025 10-K",
            {"kind": "diff", "company": "Norvik", "old": "2024", "new": "2025", "section": "7"},
        ),
        ("Summarize Norvik's latest quarter", {"kind": "note", "company": "Norvik"}),
        (
            "Did Norvik beat its revenue guidance in 2024?",
            {"kind": "guidance", "company": "Norvik", "period": "2024"},
        ),
        (
            "Grid of Apple and Visa: revenue in fiscal 2024",
            {
                "kind": "grid",
                "rows": ("Apple", "Visa"),
                "columns": ("revenue",),
                "period": "2024",
            },
        ),
        ("Grid of Apple and Visa: revenue in 2022, net income in 2024", None),
        ("Grid of Apple and Visa: revenue last quarter", None),
        ("Grid of Apple and Visa: revenue in euros", None),
        ("What is PepsiCo's latest guidance?", None),
        ("Why did Nike's risk factors change in 2023?", None),
        ("What did Apple's statements say about China?", None),
        ("How has climate guidance changed?", None),
        ("Grid batteries in Norway and their cost", None),
    ],
)
def test_rules_take_a_question_for_a_job_only_if_no_word_is_left_over(question, job):
    found = job_asked(question, (), date(2026, 1, 1))

    assert (found and {name: value for name, value in vars(found).items() if value}) == job


@pytest.mark.parametrize("whose", ["Acme's risk factors in 2024", "the risk factors"])
def test_a_question_on_risk_factors_gets_a_redline_from_the_older_to_the_newer(tmp_path, whose):
    (tmp_path / "b.html").write_text(filing(2023, (SUPPLY, RIVALS)), "utf-8")
    (tmp_path / "a.html").write_text(filing(2024, (SUPPLY, RIVALS, DEBT)), "utf-8")

    report = research(f"What changed in {whose}?", docs=tmp_path, no_web=True)

    assert {edit.change for edit in report.edits} == {"added"}


def test_a_question_for_a_grid_gets_its_cells(monkeypatch):
    with sec_serving(monkeypatch):
        report = research("Make a grid of Acme and Globex: revenue, net margin in 2024")

    assert len([cell for cell in report.cells if cell.value is not None]) >= 4


def test_the_models_plan_may_name_the_job(tmp_path, rig):
    steps = [{"question": "What did Norvik promise?"}, {"question": "What did Norvik deliver?"}]
    rig.says["ResearchPlan"] = {"job": {"kind": "guidance", "company": "Norvik"}, "steps": steps}

    report = research("Does Norvik keep its promises?", docs=folder_of(tmp_path / "d"), no_web=True)

    assert report.guidance and report.status == "complete"


def test_a_job_with_nothing_to_work_on_gives_way_to_research(tmp_path):
    (file := tmp_path / "fed.md").write_text("The Fed's outlook changed to two cuts.", "utf-8")

    report = research("How has the Fed's outlook changed?", docs=file, no_web=True)

    assert (report.job, report.status) == (None, "complete")
    assert "two cuts" in report.markdown and "so this is researched" in report.markdown


def test_a_question_on_results_and_outlook_is_not_cut_down_to_the_guidance():
    question = "How did Intel's revenue and margin change in Q1 2023, and what is its outlook?"
    assert job_asked(question, (), date(2023, 6, 1)) is None
