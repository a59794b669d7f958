import asyncio
import subprocess
import sys

import pytest

import deep_inquire
from deep_inquire import (
    GapDetector,
    QueryAnalyzer,
    ResearchExecutor,
    Settings,
    Synthesizer,
    UsageError,
    research,
    research_stream,
    run_iterative_research,
)
from deep_inquire.store.runs import Store
from tests.environment import EXAMPLES
from tests.rig import MODEL, QUESTION

ON_EXAMPLES = {"docs": EXAMPLES, "no_web": True}


def test_every_public_name_exists_and_none_is_imported_until_used():
    assert all(getattr(deep_inquire, name) for name in deep_inquire.__all__)
    probe = "import sys, deep_inquire.cli.app; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "False\n"


async def test_research_works_inside_a_running_event_loop():
    report = research("What was Nvidia's gross margin in fiscal 2025?", **ON_EXAMPLES)
    assert report.status == "complete"
    assert "75.0%" in report.markdown
    with Store(Settings()) as store:
        assert store.report(report.id).markdown == report.markdown


async def test_the_stream_is_the_stored_log_and_closing_it_cancels_the_run(rig):
    events = [event async for event in research_stream(QUESTION, depth="surface")]
    assert [event.seq for event in events] == list(range(len(events)))
    abandoned = research_stream(QUESTION)
    first = await anext(abandoned)
    await abandoned.aclose()
    with Store(Settings()) as store:
        assert store.events(events[0].run_id) == events
        assert store.report(first.run_id).status == "cancelled"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dept": "deep"}, "did you mean depth"),
        ({"depth": "huge"}, "Bad option depth"),
        ({"docs": "nowhere"}, "no file or folder 'nowhere'"),
        ({"max_time": -1}, "above 0"),
        ({"timezone": "Mars/Olympus"}, "Unknown time zone"),
        ({"urls": ["file:///notes.txt"]}, "http://"),
        ({"follow": "abc"}, "no run 'abc'"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(UsageError, match=cause):
        research("Why?", **options)


def test_a_follow_up_carries_on_with_the_earlier_question_and_documents():
    first = research("What was Apple's net income in fiscal 2025?", **ON_EXAMPLES)
    second = research("And Walmart?", follow=first.id, no_web=True)
    assert "19,436" in second.markdown
    unrelated = research("How do octopuses sleep?", follow=second.id, no_web=True)
    assert unrelated.status == "no_evidence"


def test_a_follow_up_gives_the_model_the_conversation_and_the_earlier_evidence(rig):
    first = research(QUESTION, depth="surface")
    calls = len(rig.requests("llm"))
    second = research("Why did Apple revenue grow?", follow=first.id, no_web=True, depth="surface")
    assert QUESTION in rig.requests("llm")[calls].prompt
    assert second.evidence
    assert {p.text for p in second.evidence} <= {p.text for p in first.evidence}


async def test_iterative_research_returns_text_sources_and_counts(rig):
    earlier = [{"role": "user", "content": "I follow large technology companies."}]
    text, sources, metadata = await run_iterative_research(
        QUESTION,
        earlier,
        MODEL,
        [rig.page_url(399)],
        "Asia/Tokyo",
        "2025-03-04T23:30Z",
        "Tokyo is shut.",
    )
    urls = [source["url"] for source in sources]
    assert "[1]" in text
    assert len(set(urls)) == len(urls) and rig.page_url(399) in urls
    counts = {"iterations_used": 3, "sub_questions_count": 3, "total_results": 7, "mcp_hits": 0}
    assert counts.items() <= metadata.items()
    assert 0 < metadata["web_hits"] <= 7
    planning = [call.prompt for call in rig.requests("llm") if "needs splitting" in call.prompt]
    assert len(planning) == 1
    assert all(part in planning[0] for part in ("2025-03-05", "Tokyo is shut.", "large technology"))


async def test_iterative_research_leaves_a_simple_question_to_the_caller(rig):
    assert await run_iterative_research("Who runs Apple?", [], MODEL) is None
    assert rig.requests("search") == []


async def test_the_four_steps_can_be_called_one_at_a_time(rig):
    plan = await QueryAnalyzer().analyze(QUESTION)
    results = await ResearchExecutor().execute(plan)
    gaps = await GapDetector().detect(QUESTION, results)
    report = await Synthesizer().synthesize(QUESTION, results)
    assert [result.question for result in results] == [s.question for s in plan.sub_questions]
    assert [(s.number, s.parent) for s in gaps.follow_ups] == [(4, 1), (5, 2)]
    assert report.status == "complete" and "[1]" in report.markdown


async def test_runs_at_once_share_one_store(rig):
    def ask(n):
        return research(f"{QUESTION} ({n})", depth="surface")

    reports = await asyncio.gather(*(asyncio.to_thread(ask, n) for n in range(3)))
    with Store(Settings()) as store:
        assert {(run.id, run.status) for run in store.runs()} == {
            (r.id, "complete") for r in reports
        }


def test_a_summary_with_no_model_gives_each_note_a_turn():
    answer = research("Summarise these notes", **ON_EXAMPLES).markdown.partition("## Supporting")[0]
    assert all(company in answer for company in ("Apple", "Nvidia", "Walmart"))
