"""From the question to the report."""

from deep_inquire import research
from tests.tables.asking import ORDERS, written

WEST = {
    "table": "orders.csv",
    "aggregate": "sum",
    "column": "net sales",
    "filters": [{"column": "Region", "test": "=", "values": ["West"]}],
}


def test_the_report_gives_the_figure_its_rule_and_the_rows_left_out():
    report = research("Total sales in the West?", docs=[written(ORDERS)], no_web=True)
    assert [(a.value, a.unit, a.figure) for a in report.answers] == [("1500.5", "USD", "F1")]
    assert "**$1,500.50** [1]" in report.markdown
    assert "total of Net sales, where Region = “West”. Rows used: 2 of 9." in report.markdown
    assert "3 not matching; 1 with no value for Net sales" in report.markdown


def test_a_decline_offers_no_rows_though_other_files_are_still_read():
    memo = written("# Memo\n\nTotal sales in the West were held back by returns.\n", "memo.md")
    question = "What were total sales in the West after returns?"
    report = research(question, docs=[written(ORDERS), memo], no_web=True)
    assert "**Not answered.** “returns” could not be read" in report.markdown
    assert {passage.url for passage in report.evidence} == {memo.as_uri()}


def test_the_model_writes_the_rule_and_its_sentences_are_checked(rig):
    rig.says["TableChoice"] = {"about": "table", "rule": WEST}
    rig.says[""] = "Net sales in the West came to $1,500.50 [F1].\n\nThey came to $1,900 [F1]."
    report = research("What did we bill out west?", docs=[written(ORDERS)], no_web=True)
    assert '"Region" (text), all its values' in rig.log[0].prompt
    assert [claim.verdict for claim in report.claims[:1]] == ["supported"]
    assert not any("1,900" in c.text and c.verdict == "supported" for c in report.claims)
    assert report.answers[0].value == "1500.5"
    assert "Rows used: 2 of 9." in report.markdown


def test_the_model_cannot_choose_between_columns_that_the_words_fit_alike(rig):
    rig.says["TableChoice"] = {"about": "table", "rule": WEST}
    path = written("Region,Net sales,Gross sales\nWest,5,7\nWest,1,2\n")
    [answer] = research("Total sales in the West", docs=[path], no_web=True).answers
    assert "“Net sales” or “Gross sales”" in answer.missing


def test_the_rest_of_a_question_is_researched_beside_the_result(rig):
    rig.says["TableChoice"] = {"about": "both", "rule": WEST}
    rig.says["ResearchPlan"] = {"steps": [{"question": "Why were West sales low?"}]}
    rig.says["GapReview"] = {"follow_ups": [{"parent": 9, "question": "What did the storm close?"}]}
    memo = written("# Memo\n\nWest sales were low because a storm closed the port.\n", "memo.md")
    question = "What were West sales, and why were they low?"
    report = research(question, docs=[written(ORDERS), memo], no_web=True)
    assert (report.status, report.answers[0].value) == ("complete", "1500.5")
    assert [p.origin for p in report.evidence] == ["tool", "document"]
    assert "Rows used: 2 of 9." in report.markdown
    nodes = {node.node_id for node in report.tree}
    assert {node.parent_id for node in report.tree} <= {None, *nodes}
