from datetime import date

import pytest

from deep_inquire import research
from deep_inquire.planner.following.rules import Unplaced, in_full, last_in_full
from deep_inquire.text.sites import host_of
from tests.environment import EXAMPLES
from tests.rig import QUESTION, Fault
from tests.rig.answers.research_plan import step

TODAY = date(2026, 1, 5)
ONE = "What was Apple's revenue in fiscal 2024?"
TWO = "Compare Apple and Nvidia revenue over the last 3 quarters"
QUARTER = "Nike Q1 2024 gross margin"
OWN_LINE = "what was the prior period development in 2010?"


@pytest.mark.parametrize(
    ("before", "question", "whole"),
    [
        (ONE, "And its net income?", "What was Apple's net income in fiscal 2024?"),
        (ONE, "What was net income?", "What was net income for Apple in fiscal 2024?"),
        (ONE, "What about Walmart?", "What was Walmart's revenue in fiscal 2024?"),
        (ONE, "What about Halvorsen?", "What was Halvorsen's revenue in fiscal 2024?"),
        (ONE, "And Walmart too?", "What was Apple and Walmart's revenue in fiscal 2024?"),
        (ONE, "And Walmart’s net income?", "What was Walmart's net income in fiscal 2024?"),
        (ONE, "and for 2023?", "What was Apple's revenue in fiscal 2023?"),
        (ONE, "And the previous year?", "What was Apple's revenue in fiscal 2023?"),
        (ONE, "And Q3?", "What was Apple's revenue in Q3 fiscal 2024?"),
        (ONE, "And by segment?", "What was Apple's revenue by segment in fiscal 2024?"),
        (ONE, "How much did it grow?", "What was Apple's revenue growth in fiscal 2024?"),
        (ONE, "And its stock price?", "What was Apple's stock price?"),
        (ONE, "Who is its CEO?", "Who is Apple's CEO?"),
        (ONE, "Why did it fall?", f"Why did it fall? ({ONE[:-1]})"),
        (TWO, "And their EPS?", "What was Apple and Nvidia's EPS over the last 3 quarters?"),
        (TWO, "What about Walmart?", TWO.replace(" and Nvidia", ", Nvidia and Walmart")),
        (TWO, "Walmart instead of Nvidia", TWO.replace("Nvidia", "Walmart")),
        (TWO, "and for 2023?", "Compare Apple and Nvidia revenue for 2023"),
        (QUARTER, "and 2023?", "Nike Q1 2023 gross margin"),
        (QUARTER, "and the quarter before?", "Nike Q4 2023 gross margin"),
        (OWN_LINE, "what was the 2009 value?", OWN_LINE.replace("2010", "2009")),
        (OWN_LINE, "and what was it in 2008?", OWN_LINE.replace("2010", "2008")),
        ("Who makes the Kestrel drone?", "What about Osprey?", "Who makes the Osprey drone?"),
    ],
)
def test_a_follow_up_changes_the_earlier_request(before, question, whole):
    assert in_full(question, before, TODAY) == whole


@pytest.mark.parametrize(
    "question",
    [
        "How do tides work?",
        "What is net income?",
        "What is Walmart?",
        "What was Nvidia's debt?",
        "How is net income defined and why does it matter?",
        "Give 3 causes of high inflation and say how it is measured",
    ],
)
def test_a_question_that_stands_alone_takes_nothing_over(question):
    assert in_full(question, ONE, TODAY) == question


@pytest.mark.parametrize(
    ("before", "question", "cause"),
    [
        (ONE, "And in Europe?", "“Europe”"),
        (ONE, "and in euros?", "“euros”"),
        (ONE, "And quarterly?", "names no period"),
        (ONE, "What was the change?", "which periods"),
        (ONE, "what is that divided by 2?", "earlier answer"),
        (ONE, "what is that over the 2016 value?", "earlier answer"),
        (ONE, "how much is that difference in relation to net sales?", "earlier answer"),
        ("the change in Apple's debt from 2011 to 2016", "and the percent change?", "applies to"),
        ("the change in rent during 2016", "what was the 2015 value?", "or its change"),
        (ONE, "what is the net change?", "earlier answer"),
        (
            "the change in rent from 2010 to 2011",
            "and what was this expense in 2010?",
            "which figure",
        ),
        (TWO, "And its net income?", "Apple or Nvidia"),
        (TWO, "and the year before?", "no one year"),
        ("Apple's revenue and Nvidia's debt in 2024", "And Walmart?", "whose place"),
    ],
)
def test_what_rules_cannot_place_is_said(before, question, cause):
    with pytest.raises(Unplaced, match=cause):
        in_full(question, before, TODAY)


def test_changes_add_up_and_one_that_was_not_placed_changes_nothing():
    thread = [ONE, "And Walmart?", "And in Europe?", "and its net income?", "and 2022?"]
    assert last_in_full(thread, TODAY) == "What was Walmart's net income in fiscal 2022?"


def given(report):
    return [(answer.entity.split()[0], answer.metric, answer.value) for answer in report.answers]


def test_with_no_model_a_thread_is_answered_from_the_first_runs_files():
    asked = "What was the revenue of Apple and Nvidia in fiscal 2025?"
    first = research(asked, docs=EXAMPLES, no_web=True)
    second = research("And their net income?", follow=first.id)
    assert [answer.value for answer in second.answers] == ["112010000000", "72880000000"]
    declined = research("And in Europe?", follow=second.id)
    assert (declined.status, declined.evidence) == ("no_evidence", ())
    assert "“Europe”" in declined.reason
    third = research("What about Walmart?", follow=declined.id)
    assert given(third) == [
        ("Apple", "net_income", "112010000000"),
        ("Nvidia", "net_income", "72880000000"),
        ("Walmart", "net_income", "19436000000"),
    ]
    assert "read as “What was Apple, Nvidia and Walmart" in third.markdown


def test_a_file_that_has_changed_is_read_again_and_its_old_text_is_not_cited(tmp_path):
    notes = tmp_path / "acme.md"
    notes.write_text("# Acme\n\nAcme's revenue was $500 million in 2024.\n")
    first = research("What was Acme's revenue in 2024?", docs=notes, no_web=True)
    assert "500 million" in first.markdown
    notes.write_text("# Acme\n\nAcme's revenue was $450 million in 2024.\n")
    second = research("What was its revenue?", follow=first.id)
    assert "450 million" in second.markdown and "500" not in second.markdown
    assert not any("500" in passage.text for passage in second.evidence)
    assert {figure.value for figure in second.figures} == {450_000_000}


@pytest.mark.parametrize(
    ("question", "planned", "run"),
    [
        ("And their net income?", "Net income of Nvidia and Apple, FY2025", None),
        ("And their net income?", "Apple net income in 2025", "What was Apple and Nvidia's net"),
        ("And their net income?", "Apple and Nvidia net income", "What was Apple and Nvidia's net"),
        ("And in Europe?", "Apple and Nvidia revenue in Europe in 2025", None),
    ],
)
def test_a_models_plan_stands_unless_it_drops_what_carries_over(rig, question, planned, run):
    rig.says["ResearchPlan"] = {"simple": True, "steps": [step("Apple revenue in 2025")]}
    asked = "Apple and Nvidia revenue in fiscal 2025"
    first = research(asked, docs=EXAMPLES, no_web=True, depth="surface")
    rig.says["ResearchPlan"] = {"simple": True, "steps": [step(planned)]}
    second = research(question, follow=first.id)
    assert second.tree[1].title.startswith(run or planned)


def test_a_follow_up_that_only_a_model_could_read_fails_with_the_model(rig):
    rig.faults.add(Fault.LLM_BAD_KEY)
    first = research(ONE, docs=EXAMPLES, no_web=True)
    second = research("And in Europe?", follow=first.id)
    assert second.status == "failed" and "API key" in second.reason and "Europe" in second.reason


def test_a_site_that_a_follow_up_blocks_is_not_taken_over(no_model, terse):
    first = research(QUESTION, depth="surface")
    asked = {"follow": first.id, "no_web": True}
    site = host_of(research(QUESTION, **asked).evidence[0].url)
    kept = research(QUESTION, block_sites=site, **asked).evidence
    assert site not in {host_of(passage.url) for passage in kept}
