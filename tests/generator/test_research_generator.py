"""`ResearchGenerator`, as a program uses it."""

import threading

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.generator import ResearchGenerator
from deep_inquire.processor import ArticleProcessor
from tests.generator.briefs import model_settings
from tests.rig import FAST, Rig

RESULTS = {
    "organic": [
        {"title": "Tides", "link": "https://a.example/", "snippet": "The Moon causes the tides."},
        {"title": "Sun", "link": "https://b.example/", "snippet": "The Sun adds to spring tides."},
    ]
}
ARTICLES = [{**result, "url": result["link"]} for result in RESULTS["organic"]]
QUESTION = "What causes the tides?"


def phases(generator):
    chunks = generator.generate_stream(user_query=QUESTION)
    return list(dict.fromkeys(c["metadata"]["stage"] for c in chunks if c["type"] == "content"))


def test_processed_search_results_become_chunks_and_a_cited_report():
    articles = ArticleProcessor(RESULTS).process()

    chunks = list(ResearchGenerator(articles).generate_stream(user_query=QUESTION))

    assert set(chunks[0]) == {"type", "content", "articles", "metadata", "id"}
    assert set(chunks[0]["articles"][0]) == {"title", "url", "snippet", "source", "relevance"}
    assert [chunk.get("end") for chunk in chunks] == [None] * (len(chunks) - 1) + ["yes"]
    assert set(chunks[-1]["metadata"]) == {"stage", "run_id", "status", "usage"}
    report = "".join(chunk["content"] for chunk in chunks if chunk["type"] == "completion")
    assert "“The Moon causes the tides.” [1]" in report
    assert "1. [Tides](https://a.example/)" in report


async def test_it_works_inside_a_running_event_loop():
    *_, last = ResearchGenerator(ARTICLES).generate_stream(user_query=QUESTION)

    assert last["metadata"]["status"] == "complete"


def test_phase_prompts_can_be_replaced_by_argument_attribute_subclass_or_setting(monkeypatch):
    class Risks(ResearchGenerator):
        phase_prompts = ("List the risks.",)

    extended = ResearchGenerator(ARTICLES)
    extended.phase_prompts.append("Say what surprises you.")

    assert phases(ResearchGenerator(ARTICLES, phase_prompts=["A", "B"])) == ["Phase 1", "Phase 2"]
    assert phases(ResearchGenerator(ARTICLES, phase_prompts=[])) == []
    assert phases(Risks(ARTICLES)) == ["Phase 1"]
    assert phases(extended) == ["Trends and Insights", "Key Findings", "Gaps", "Phase 4"]
    assert len(phases(ResearchGenerator(ARTICLES))) == 3
    monkeypatch.setenv("DEEP_INQUIRE_PHASE_PROMPTS", '["List the risks."]')
    assert phases(ResearchGenerator(ARTICLES)) == ["Phase 1"]


def test_a_phase_prompt_reaches_the_model_and_shifts_the_ids():
    with Rig(profile=FAST) as rig:
        generator = ResearchGenerator(ARTICLES, settings=model_settings(rig))
        generator.phase_prompts = ["Explain it to a sailor."]
        chunks = list(generator.generate_stream(QUESTION))

    assert sum("Explain it to a sailor." in record.prompt for record in rig.log) == 1
    assert chunks[-1]["id"].startswith("7-")


def test_leaving_early_leaves_no_thread():
    before = set(threading.enumerate())
    stream = ResearchGenerator(ARTICLES).generate_stream(QUESTION)

    next(stream)
    stream.close()

    assert set(threading.enumerate()) <= before


def test_no_articles_is_no_evidence():
    [chunk] = ResearchGenerator([]).generate_stream(QUESTION)

    assert chunk["metadata"]["status"] == "no_evidence"


@pytest.mark.parametrize(
    ("articles", "options", "question", "cause"),
    [
        (ARTICLES, {}, " ", "question is empty"),
        (ARTICLES, {}, "x" * 8001, "8,000"),
        (["just text"], {}, QUESTION, "Article 1"),
        (ARTICLES, {"phase_prompts": "one string"}, QUESTION, "phase_prompts"),
    ],
    ids=["empty", "long", "article", "phases"],
)
def test_bad_input_is_named(articles, options, question, cause):
    with pytest.raises(UsageError, match=cause):
        ResearchGenerator(articles, **options).generate_stream(question)
