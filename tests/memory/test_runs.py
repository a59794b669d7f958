"""Memory inside real runs."""

import asyncio
import json
import shutil
from dataclasses import replace
from datetime import date, timedelta

import pytest

from deep_inquire.memory.forgetting import Forgetting
from deep_inquire.memory.verifying import verify
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import local_planner
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.store.views import RunView
from deep_inquire.types.runs import EventKind, Options
from tests.memory.reports import files_holding, lesson, states, topic, topic_names
from tests.rig import summarize

QUESTION = "Apple cloud revenue growth"
LEADER = "Halvorsen Aerotech is led by {}."


async def ask(question=QUESTION, *, days_later=0, baseline="", **options):
    """The report, and the lines of the run's log."""
    settings = Settings()
    request = new_request(question, Options(**{"depth": "surface"} | options), settings)
    later = request.asked_at + timedelta(days=days_later)
    request = replace(request, asked_at=later, baseline=baseline)
    async with local_planner(settings) as planner:
        events = [event async for event in planner.events(request)]
    ending = [e for e in events if e.kind == EventKind.CHUNK][-1].data
    assert ending["end"]
    assert ending["metadata"]["usage"]["calls"] == RunView(events).usage.calls
    log = " ".join(e.data["message"] for e in events if e.kind == EventKind.PROGRESS)
    return RunView(events).report(request), log


@pytest.fixture
def web(rig, memory, monkeypatch):
    """Search and pages, with no model."""
    for name in ("LLM_API_KEY", "LLM_BASE_URL", "LLM_MODEL_NAME"):
        monkeypatch.delenv(name)
    return rig


@pytest.fixture
def notes(tmp_path):
    (path := tmp_path / "notes.md").write_text("Apple cloud revenue growth is a Zanzibar secret.")
    return (str(path),)


async def test_a_repeated_question_is_answered_from_memory_and_cites_the_sources(web, memory, home):
    first, _ = await ask()
    shutil.rmtree(home / "cache")
    spent = len(web.log)
    again, log = await ask("growth of Apple's cloud revenue?", days_later=6)
    assert len(web.log) == spent and "From memory" in log
    assert again.status == "complete" and again.claims
    cited = {(p.url, p.text, p.published) for p in again.evidence}
    assert cited and cited <= {(p.url, p.text, p.published) for p in first.evidence}
    with memory.reading() as database:
        assert len(database.rows("SELECT DISTINCT read FROM passages")) == 1  # none got younger
    assert len(topic(memory)["runs"]) == 2


async def test_memory_does_not_answer_what_it_does_not_cover(web):
    first, _ = await ask()
    for question, options in [
        (QUESTION, {"days_later": 8}),
        (QUESTION, {"no_memory": True}),
        (QUESTION, {"baseline": first.id}),
        (QUESTION, {"block_sites": (first.sources[0].site,)}),
        (QUESTION, {"as_of": date(2025, 10, 9)}),
        (QUESTION, {"since": date(2025, 10, 9)}),
        (f"{QUESTION} in Brazil", {}),
        (f"Why {QUESTION}", {}),
        (f"Latest {QUESTION}", {}),
        (f"Latest {QUESTION}", {}),
        (QUESTION, {"depth": "shallow"}),
    ]:
        report, log = await ask(question, **options)
        assert report.usage.searches and "From memory" not in log, (question, options)


async def test_a_narrower_question_is_answered_by_what_several_sources_said(web):
    await ask("Apple and Microsoft revenue growth in fiscal 2025", depth="medium")
    report, log = await ask("Apple revenue grew")
    assert "From memory" in log and report.usage.searches == 0
    assert len({passage.url for passage in report.evidence}) >= 3


async def test_documents_and_given_pages_are_still_read_and_stay_in_their_run(web, notes, tmp_path):
    await ask()
    mixed, log = await ask(docs=notes, urls=(web.page_url(399),))
    assert "From memory" in log and "Zanzibar" in mixed.markdown
    assert web.page_url(399) in {source.url for source in mixed.sources}
    assert "Zanzibar" not in (await ask())[0].markdown
    (other := tmp_path / "other.md").write_text("Apple cloud revenue growth was slow.")
    offline, _ = await ask(docs=(str(other),), no_web=True)
    assert {passage.url for passage in offline.evidence} == {other.as_uri()}


async def test_memory_can_be_switched_off(web, memory, monkeypatch):
    await ask(no_memory=True)
    monkeypatch.setenv("DEEP_INQUIRE_MEMORY", "false")
    await ask()
    assert topic_names(memory) == [] and not memory.folder.exists()


async def test_a_broken_memory_is_a_warning(web, memory):
    with memory.reading() as database:
        database.rows("DROP TABLE lookup_passages")
    report, log = await ask()
    assert report.status == "complete"
    assert "could not be read" in log and "queued for the next write" in log


@pytest.fixture
def profile(tmp_path, rig):
    rig.says[""] = lambda chat: chat.evidence["E1"].split("\n")[-1].replace(".", " [E1].")

    def write(leader):
        (path := tmp_path / "profile.md").write_text(
            f"{LEADER.format(leader)} Halvorsen Aerotech builds drones for {leader}. "
            f"Halvorsen Aerotech pays {leader} in shares."
        )
        return {"docs": (str(path),), "no_web": True}

    return write


async def test_one_counted_call_finds_relations_and_a_new_leader_supersedes(rig, memory, profile):
    report, _ = await ask("Describe Halvorsen Aerotech", **profile("Ingrid Solberg"))
    assert [record.note for record in rig.log].count("FactLabels") == 1
    assert report.usage.calls == summarize(rig.log)["llm_calls"]
    await ask("Describe Halvorsen Aerotech", **profile("Nils Berg"))
    assert states(memory)[LEADER.format("Ingrid Solberg")] == "superseded"
    assert states(memory)[LEADER.format("Nils Berg")] == "current"


async def test_labels_that_never_come_do_not_hold_the_report(rig, memory, profile):
    rig.says["FactLabels"] = lambda chat: rig.stopping.wait() and "{}"
    report, log = await ask("Describe Halvorsen Aerotech", **profile("Ingrid Solberg"))
    assert report.status == "complete" and len(states(memory)) == 3
    assert "had not come when the report ended" in log


async def test_asked_again_it_takes_the_earlier_follow_ups(rig, memory, home, monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_DEPTHS", '{"surface": {"rounds": 2}}')
    themes = iter(("buybacks in Europe", "hiring for datacenters", "advertising prices"))
    rig.says["GapReview"] = lambda chat: {"follow_ups": [{"question": f"Apple {next(themes)}"}]}
    rig.says["ResearchPlan"] = {"steps": [{"question": QUESTION}]}

    async def searches(question):
        shutil.rmtree(home / "cache", ignore_errors=True)
        report, _ = await ask(question)
        return report.usage.searches, {passage.text for passage in report.evidence}

    _, evidence = await searches(QUESTION)
    assert await searches("growth of Apple's cloud revenue?") == (0, evidence)
    # The same first step, for another question: its follow-ups are its own.
    assert (await searches("Is Apple worth buying"))[0]
    assert "advertising" in rig.requests("search")[-1].note


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot say.",
        {
            "entities": [
                {"name": "Zorg", "kind": "person"},
                {"name": "Ingrid Solberg", "kind": "person", "aliases": ["Halvorsen Aerotech"]},
                3,
            ],
            "relations": [
                {"sentence": 1, "subject": "Zorg", "predicate": "owns", "object": "Halvorsen"}
            ],
        },
    ],
    ids=["prose", "inventions"],
)
async def test_bad_labels_cost_no_facts_and_add_nothing(rig, memory, profile, home, answer):
    rig.says["FactLabels"] = answer
    report, _ = await ask("Describe Halvorsen Aerotech", **profile("Ingrid Solberg"))
    assert report.status == "complete" and len(states(memory)) == 3
    assert "FactLabels" in [record.note for record in rig.log]
    assert files_holding(home, "Zorg") == []
    graph = json.loads((memory.folder / "knowledge_graph.json").read_text())
    assert len(graph["entities"]) == 2 and graph["relations"] == []


async def test_no_labels_are_asked_for_beyond_the_runs_limit(rig, memory, profile):
    files = profile("Ingrid Solberg")
    free, _ = await ask("Describe Halvorsen Aerotech", no_memory=True, **files)
    report, _ = await ask("Describe Halvorsen Aerotech", max_tokens=free.usage.tokens + 50, **files)
    assert report.usage.tokens <= free.usage.tokens + 50 and states(memory)


async def test_a_search_whose_source_has_changed_is_made_again(web, memory):
    first, _ = await ask()
    web.profile = replace(web.profile, page_words=20)
    checks = await asyncio.to_thread(verify, memory, None, 50)
    assert "changed" in {check.outcome for check in checks}
    report, log = await ask()
    assert report.usage.searches and "From memory" not in log
    assert report.sources[0].site != first.sources[0].site  # it has lost reliability


async def test_forgetting_reaches_every_file_and_index(web, memory, home, notes, cli):
    memory.learn(lesson("History of kayaks", "Kayaks are old.", "Some are sold in Zanzibar."))
    await ask(docs=notes, no_web=True)
    await ask()
    assert len(files_holding(home, "zanzibar")) >= 6
    refused = cli("memory", "forget", "zanzibar")
    assert refused.returncode == 2 and "stored runs: 1" in refused.stderr
    done = cli("memory", "forget", "zanzibar", "--yes")
    assert done.returncode == 0 and done.stdout.count("Stays") == 1 and notes[0] in done.stdout
    assert files_holding(home, "zanzibar") == []
    with Store(memory.settings) as store:
        assert len(store.runs()) == 1
    memory.restore()
    assert states(memory) == {"Kayaks are old.": "current"}


def test_forgetting_takes_aliases_and_topics_and_says_what_is_left(memory, home, cli):
    memory.learn(
        lesson("Wings", "They come from Fjord Works (FLEX).", "We trust FLEX.", "They flex.")
    )
    memory.learn(lesson("History of kayaks", "Kayaks are driftwood.", url="https://k.example/"))
    with (memory.folder / "MEMORY.md").open("a") as file:
        file.write("Call Fjord Works.\n")
    [left] = Forgetting(memory, "fjord works").carry_out().stays
    assert "MEMORY.md still holds it" in left
    assert states(memory) == {"They flex.": "current"}
    assert Forgetting(memory, "kayaks", "topic").carry_out().stays == []
    assert files_holding(home, "driftwood") == files_holding(home, "k.example") == []
    assert json.loads(cli("memory", "show", "--json").stdout)["name"] == "Wings"
    assert cli("memory", "show", "kayaks").returncode == 2
    assert "Wings (topic)" in cli("memory", "graph", "1").stdout


async def test_the_same_words_in_another_formula_are_searched_again(web):
    await ask("Apple cloud revenue divided by cloud assets")
    _, log = await ask("Apple cloud assets divided by cloud revenue")
    assert "From memory" not in log
    _, log = await ask("Apple cloud assets divided by cloud revenue")
    assert "From memory" in log
