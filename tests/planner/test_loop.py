import itertools
from dataclasses import replace

import pytest

from deep_inquire import Settings, research
from deep_inquire.planner.plans.depths import DEPTHS
from deep_inquire.store.runs import Store
from tests.rig import QUESTION, Fault
from tests.rig.answers.research_plan import step

ENOUGH = {"follow_ups": [], "open_gaps": []}
TWO_HOPS = {
    "steps": [
        step("Who manufactures the Kestrel drone?"),
        step("Who is the chief executive of #1?", depends_on=[1]),
    ]
}


def nodes(report, prefix):
    return [node for node in report.tree if node.node_id.startswith(prefix)]


def node(report, node_id):
    with Store(Settings()) as store:
        return store.node(report.id, node_id)


def test_follow_ups_become_children_for_three_rounds_with_the_same_ids_every_time(rig):
    first, second = research(QUESTION), research(QUESTION)
    shape = [(n.node_id, n.parent_id, n.node_type, n.status) for n in first.tree]
    assert shape == [(n.node_id, n.parent_id, n.node_type, n.status) for n in second.tree]
    assert ("step-4", "step-1", "plan", "complete") in shape
    assert ("tool-7-1", "step-7", "tool_call", "complete") in shape
    assert [n.node_id for n in nodes(first, "gaps")] == ["gaps-1", "gaps-2"]
    kinds = {"plan", "tool_call", "observation", "analysis", "summary"}
    assert {n.node_type for n in first.tree} == kinds
    assert first.status == "complete"


def test_every_node_keeps_its_full_input_and_output(rig):
    report = research(QUESTION)
    assert all(node(report, n.node_id)["output"] for n in report.tree)
    call = node(report, "tool-1-2")
    assert call["input"]["question"] == QUESTION
    assert call["output"]["passages"][0]["text"] in [p.text for p in report.evidence]


def test_the_usage_is_what_the_servers_saw(rig):
    usage = research(QUESTION).usage
    calls = rig.requests("llm")
    assert usage.calls == len(calls)
    assert usage.prompt_tokens == sum(call.prompt_tokens for call in calls)
    assert usage.searches == len(rig.requests("search"))
    assert usage.cost is None


def test_it_stops_early_on_enough_evidence_and_lists_what_stays_open(rig):
    rig.says["GapReview"] = {"follow_ups": [], "open_gaps": ["Neither firm gives unit volumes."]}
    report = research(QUESTION)
    assert len(nodes(report, "step-")) == 3
    assert "Neither firm gives unit volumes." in report.markdown


@pytest.mark.parametrize("depth", ["surface", "shallow", "medium", "deep"])
def test_a_model_that_always_asks_for_more_stays_within_the_depth(rig, depth):
    fresh = (
        f"Apple {a} {b}"
        for a, b in itertools.combinations(
            [
                "pricing",
                "tariffs",
                "hiring",
                "supply",
                "licensing",
                "guidance",
                "margins",
                "Europe",
                "demand",
                "backlog",
                "inventory",
            ],
            2,
        )
    )
    rig.says["ResearchPlan"] = {"steps": [step(next(fresh)), step(next(fresh))]}
    rig.says["GapReview"] = lambda chat: {
        "follow_ups": [{"question": next(fresh)} for _ in range(9)]
    }
    report = research(QUESTION, depth=depth)
    limits = DEPTHS[depth]
    queries = [search.note for search in rig.requests("search")]
    assert len(nodes(report, "step-")) == 2 + 3 * (limits.rounds - 1)
    assert len(set(queries)) == len(queries) <= limits.variants * limits.rounds
    assert report.usage.pages <= limits.sources * limits.rounds * limits.pages
    assert report.status == "complete"


def test_a_model_that_repeats_itself_gets_no_second_search(rig):
    rig.says["GapReview"] = {"follow_ups": [{"question": QUESTION.upper()}]}
    assert len(nodes(research(QUESTION), "step-")) == 3


def test_a_model_that_answers_nonsense_still_ends_in_a_report(rig):
    rig.says["GapReview"] = rig.says["NextTool"] = "][ 42 }{"
    report = research(QUESTION)
    assert report.status == "complete"
    assert len(nodes(report, "gaps")) <= 2


def test_users_can_change_the_ceilings(rig):
    settings = Settings(max_iterations=2, max_sub_questions=2, depths={"medium": {"variants": 2}})
    report = research(QUESTION, settings=settings)
    assert len(nodes(report, "step-")) == 4
    assert len(rig.requests("search")) == 4


def test_adaptive_stays_shallow_on_enough_evidence_and_rises_on_gaps(rig):
    deep = research(QUESTION, depth="adaptive")
    rig.says["GapReview"] = ENOUGH
    shallow = research(QUESTION, depth="adaptive")
    assert node(shallow, "report")["input"]["words"] == DEPTHS["shallow"].words
    assert node(deep, "report")["input"]["words"] == DEPTHS["deep"].words
    assert node(deep, "report")["input"]["rounds"] == DEPTHS["deep"].rounds


@pytest.mark.parametrize("parallel", [True, False])
def test_branches_run_at_once_unless_a_setting_makes_them_serial(rig, parallel):
    rig.profile = replace(rig.profile, search_s=0.5)
    research(QUESTION, depth="surface", settings=Settings(parallel_searches=parallel))
    *_, second, third = sorted(rig.requests("search"), key=lambda search: search.start)
    assert (third.start < second.end) == parallel


def test_a_later_hop_uses_an_earlier_answer(rig, library):
    rig.says |= {"ResearchPlan": TWO_HOPS, "GapReview": ENOUGH}
    report = research("Which person heads the Kestrel's maker?", docs=library, no_web=True)
    hop = node(report, "step-2")["output"]
    assert hop["question"] == "Who is the chief executive of Halvorsen Aerotech?"
    assert "Ingrid Solberg" in hop["summary"]


def test_an_answer_that_is_not_in_the_evidence_is_not_carried_into_the_next_hop(rig, library):
    rig.says |= {"ResearchPlan": TWO_HOPS, "GapReview": ENOUGH, "ShortAnswer": {"answer": "Boeing"}}
    report = research("Which person heads the Kestrel's maker?", docs=library, no_web=True)
    assert "Halvorsen Aerotech" in node(report, "step-2")["output"]["question"]


def test_when_a_search_is_not_enough_the_model_chooses_again(rig, library):
    choices = iter(
        [
            {"tool": "read", "input": "first shop", "target": "Fjord Leisure.md"},
            {"tool": "python", "input": "2025 - 1998"},
        ]
    )
    rig.says["ResearchPlan"] = {"steps": [step("How venerable is that outfitter?")]}
    rig.says |= {"NextTool": lambda chat: next(choices), "GapReview": ENOUGH}
    report = research("Is the outfitter old?", docs=library, no_web=True)
    result = node(report, "step-1")["output"]
    assert result["tools"] == ["search", "read", "python"]
    assert any("1998" in p.text and p.origin == "document" for p in report.evidence)
    assert any("27" in p.text and p.origin == "tool" for p in report.evidence)


def test_a_failed_search_does_not_lose_what_the_documents_gave(rig, library):
    rig.faults.add(Fault.SEARCH_NO_CREDIT)
    rig.says["ResearchPlan"] = {"steps": [step("Kestrel drone maker"), step("Tides at Dover")]}
    report = research("Tell me of the Kestrel drone and the tides", docs=library)
    assert [n.status for n in nodes(report, "step-")] == ["complete", "failed"]
    assert report.status == "partial"
    assert "credit" in report.reason
    assert "Halvorsen" in report.markdown


@pytest.mark.parametrize("share_docs", [False, True])
def test_words_from_documents_reach_the_web_only_if_the_user_allows_it(rig, library, share_docs):
    def nosy(chat):
        seen = "Solberg" if "Solberg" in chat.text else "nobody"
        return {"follow_ups": [{"question": f"{seen} biography"}]}

    rig.says |= {"ResearchPlan": TWO_HOPS, "GapReview": nosy}
    rig.says["NextTool"] = lambda chat: {
        "tool": "search",
        "input": "Halvorsen secrets" if "Halvorsen" in chat.text else "drone makers",
    }
    rig.faults.add(Fault.SEARCH_EMPTY)
    report = research(
        "Which person heads the Kestrel's maker?", docs=library, share_docs=share_docs
    )
    sent = " ".join(search.note for search in rig.requests("search"))
    assert "Kestrel" in sent
    assert ("Halvorsen" in sent, "Solberg" in sent) == (share_docs, share_docs), sent
    assert any("Solberg" in passage.text for passage in report.evidence)


def test_rules_follow_a_name_in_documents_without_sending_it_to_the_web(no_model, library):
    no_model.faults.add(Fault.SEARCH_EMPTY)
    question = "Which chief executive leads the company that manufactures the Kestrel drone?"
    report = research(question, docs=library)
    assert any("Halvorsen" in n.title for n in nodes(report, "step-"))
    assert not any("Halvorsen" in search.note for search in no_model.requests("search"))


def test_rules_broaden_a_search_that_found_nothing(no_model):
    no_model.faults.add(Fault.SEARCH_EMPTY)
    report = research("Why did Contoso quietly abandon its ambitious underwater datacenter trial?")
    first, broader = nodes(report, "step-")
    assert broader.parent_id == first.node_id
    assert "Contoso" in broader.title and len(broader.title.split()) < 6
    assert report.status == "no_evidence"


def test_pages_that_a_search_found_need_not_hold_every_word_of_the_question(no_model):
    wordy = research(f"{QUESTION}, for Thursday's investment committee in Zurich", depth="surface")
    assert wordy.status == "complete"
    assert research("How do octopuses sleep?", depth="surface").status == "no_evidence"
