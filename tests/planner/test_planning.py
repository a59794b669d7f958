from dataclasses import replace

import pytest

from deep_inquire import QueryAnalyzer, research, research_stream
from deep_inquire.planner.plans.splitting import routed, split_by_rules, standalone
from tests.rig import QUESTION, Fault, Reply
from tests.rig.answers.research_plan import step


def steps(report):
    return [node.title for node in report.tree if node.node_id.startswith("step-")]


@pytest.mark.parametrize(
    ("question", "simple", "expected"),
    [
        ("Who founded Patagonia?", True, [("Who founded Patagonia?", "search")]),
        (
            "What was Apple's revenue in 2024?",
            True,
            [("What was Apple's revenue in 2024?", "finance")],
        ),
        ("Why do bridges need joints?", False, [("Why do bridges need joints?", "search")]),
        (
            "What was Nike's net income in 2024, and why did it change?",
            False,
            [
                ("What was Nike's net income in 2024", "finance"),
                ("why did it change? (Nike, 2024)", "search"),
            ],
        ),
        (
            "Compare Rust and Go on memory safety",
            False,
            [
                ("Rust memory safety", "search"),
                ("Go memory safety", "search"),
                ("Compare Rust and Go on memory safety", "finance"),
            ],
        ),
    ],
)
async def test_rules_split_a_question_when_there_is_no_model(question, simple, expected):
    plan = await QueryAnalyzer().analyze(question)
    assert plan.simple == simple
    assert [(s.question, s.tool) for s in plan.sub_questions] == expected


@pytest.mark.parametrize(
    "rest",
    [
        "Answer in USD millions.",
        "ROA is defined as: net income / total assets. Round your answer to two decimal places.",
        "If ROA is not a useful metric for this company, then state that and explain why.",
    ],
)
def test_how_to_answer_is_no_step_of_its_own(rest):
    question = f"What was Nike's ROA in 2021? {rest}"
    assert [one.question for one in split_by_rules(question, 5).sub_questions] == [question]


@pytest.mark.parametrize(
    ("question", "whole"),
    [
        ("And Nvidia?", "What was Nvidia's revenue in 2024?"),
        ("What about 2023?", "What was Apple's revenue in 2023?"),
        ("What were its margins?", "What were its margins? (Apple, 2024)"),
        ("How do tides work?", "How do tides work?"),
    ],
)
def test_a_next_question_is_made_whole_from_the_last(question, whole):
    assert standalone(question, "What was Apple's revenue in 2024?") == whole


async def test_a_models_plan_is_held_to_five_distinct_steps_that_depend_only_on_earlier_ones(rig):
    themes = ["pricing", "pricing", "tariffs", "hiring", "supply", "licensing", "guidance"]
    written = [step(f"Apple {theme}", depends_on=[1, 7, 99]) for theme in themes]
    rig.says["ResearchPlan"] = {"simple": False, "steps": [{"question": 7}, *written]}
    plan = await QueryAnalyzer().analyze(QUESTION)
    assert [s.question.split()[1] for s in plan.sub_questions] == themes[1:6]
    assert all(n < s.number for s in plan.sub_questions for n in s.depends_on)


def test_a_single_data_point_skips_the_loop_and_gets_a_short_cited_answer(rig):
    report = research("How much revenue did Apple report in fiscal Q2?")
    assert report.status == "complete"
    assert len(steps(report)) == 1
    assert "[1]" in report.markdown
    assert "## Key findings" not in report.markdown
    assert not any(node.node_id.startswith("gaps") for node in report.tree)


@pytest.mark.parametrize("said", ["Sorry, I can't.", '{"steps": "many"}', Reply(status=400)])
async def test_a_bad_plan_falls_back_to_one_search_and_the_log_says_so(rig, said):
    rig.says["ResearchPlan"] = said
    events = [event async for event in research_stream(QUESTION)]
    notes = [event.data["message"] for event in events if event.kind == "PROGRESS"]
    added = [event.data["title"] for event in events if event.kind == "TREE_NODE_ADDED"]
    assert any("falling back to one search" in note for note in notes)
    assert [title for title in added if title.startswith("Search")] == ["Search the web"]
    assert events[-1].data["metadata"]["status"] == "complete"


def test_the_first_search_starts_while_the_plan_is_still_being_written(rig):
    opening = '{"simple": false, "steps": [{"question": "Apple revenue growth"}, {"question": "'

    def slowly(chat):
        rig.profile = replace(rig.profile, tokens_per_s=100)
        return opening + "Microsoft cloud revenue" + " " * 1200 + '"}]}'

    rig.says["ResearchPlan"] = slowly
    rig.faults.add(Fault.SEARCH_EMPTY)
    research(QUESTION, depth="surface")
    assert rig.requests("search")[0].start < rig.requests("llm")[0].end


def test_review_runs_the_edited_plan_and_spends_nothing_before_it(rig):
    def edit(plan):
        assert len(plan.sub_questions) == 3
        assert rig.requests("search") == []
        return [plan.sub_questions[0].question, "Microsoft datacenters and tariffs"]

    report = research(QUESTION, depth="shallow", review=edit)
    assert steps(report) == [QUESTION, "Microsoft datacenters and tariffs"]
    assert any("datacenters" in search.note for search in rig.requests("search"))


def test_review_at_the_terminal_asks_what_is_ambiguous_and_takes_edits(rig, cli):
    plan = [step("Apple revenue growth"), step("Apple hiring")]
    rig.says["ResearchPlan"] = {"steps": plan, "ambiguities": ["Fiscal or calendar quarters?"]}
    typed = "fiscal\n- 2\n+ Apple tariffs\nwhat\n\n"
    done = cli("ask", QUESTION, "--review", "--in-process", "--depth", "shallow", input=typed)
    assert done.returncode == 0, done.stderr
    assert "Fiscal or calendar quarters?" in done.stderr
    assert "That is not an edit" in done.stderr
    asked = " ".join(search.note for search in rig.requests("search"))
    assert "tariffs" in asked and "fiscal" in asked and "hiring" not in asked


def test_declining_the_plan_cancels_the_run(rig, cli):
    done = cli("ask", QUESTION, "--review", "--in-process", input="q\n")
    assert done.returncode == 130
    assert rig.requests("search") == []


@pytest.mark.parametrize(
    ("question", "hops"),
    [("Who founded #1?", (1,)), ("#1的创始人是谁", (1,)), ("Is #1000 in?", ())],
)
def test_a_step_depends_on_those_that_it_names(question, hops):
    assert routed(200, question).depends_on == hops
