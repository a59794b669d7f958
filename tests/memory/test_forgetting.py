"""Forgetting, and deleting a run, as a user meets them."""

import json
import secrets
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from deep_inquire import research
from deep_inquire.cli.app import app
from deep_inquire.errors import StoreError, UsageError
from deep_inquire.memory import browsing
from deep_inquire.memory.forgetting import Forgetting
from deep_inquire.memory.forgetting.naming import addresses_named
from deep_inquire.planner.requests import new_request
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.store.runs import Store
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.tasks import Trigger
from deep_inquire.types.runs import Options
from deep_inquire.types.writing import Turn
from tests.memory.dying import dying
from tests.memory.reports import files_holding, lesson, states, topic, topic_names
from tests.servers.sec import SecServer
from tests.servers.site import reply, site  # noqa: F401

KAYAKS = "Fjord Works builds kayaks from Zanzibar driftwood in Bergen."
DRONES = "Halvorsen Aerotech builds drones for Quillon bridges in Oslo."
ABOUT_KAYAKS = "What does Fjord Works build kayaks from?"
ABOUT_DRONES = "What does Halvorsen Aerotech build drones for?"


def written(name, text):
    (path := Path(name).absolute()).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def uploaded(home, name, text):
    return written(home / "uploads" / secrets.token_hex(16) / name, text).parent


def ask(question, *docs, **options):
    return research(question, docs=docs, no_web=True, depth="surface", **options)


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def questions(memory):
    with Store(memory.settings) as store:
        return sorted(run.question for run in store.runs())


def stored(memory, question, *chat, **options):
    request = new_request(question, Options(**options), memory.settings, chat)
    with Store(memory.settings) as store:
        store.create(request)
    return request.run_id


def test_a_forgotten_page_stays_out_until_it_is_allowed(no_model, memory, home, site):  # noqa: F811
    def asked(**options):
        report = research("Apple cloud revenue growth", depth="surface", **options)
        return {source.url for source in report.sources} | {p.url for p in report.evidence}

    first = asked()
    url = topic(memory)["facts"][0]["url"]
    others = {fact["text"] for fact in topic(memory)["facts"] if fact["url"] != url}
    command("memory", "forget", f"{url}?utm_source=mail#top", "--yes")
    assert others and others == set(states(memory))

    site.routes["/moved"] = reply(status=302, location=url)
    spent = len(no_model.log)
    assert url not in asked() and url not in asked(no_memory=True, urls=[f"{site.url}/moved"])
    assert "store.sqlite3" not in str(files_holding(home, f'{url}"'))  # no run stores the list
    assert url not in asked(urls=[url])
    assert not [one for one in no_model.log[spent:] if url.endswith(one.target)]
    assert url not in {fact["url"] for fact in topic(memory)["facts"]}

    assert command("memory", "allow").stdout == f"{url}\n"
    with pytest.raises(UsageError, match="Nothing matches"):
        memory.allow(f"{url}0")
    command("memory", "allow", url)
    assert asked(no_memory=True) == first


def test_a_forgotten_file_stays_out_of_its_folder_and_of_a_kept_runs_follow_up(memory, home):
    secret, _ = written("docs/My \xa0notes.md", KAYAKS), written("docs/drones.md", DRONES)
    first = ask(ABOUT_KAYAKS, "docs")
    ask(ABOUT_DRONES.replace("build ", "sell "), "docs/drones.md")
    stays = Forgetting(memory, "docs/My \xa0notes.md", keep_runs=True).carry_out().stays
    assert f"Your own files: {secret}." in stays and first.id in " ".join(stays)
    assert "Zanzibar" not in ask(ABOUT_KAYAKS, follow=first.id).markdown
    memory.learn(lesson("A run that was under way", KAYAKS, url=secret.as_uri()))
    assert files_holding(home / "memory", "zanzibar") == [] and secret.read_text() == KAYAKS
    assert memory.allow("my \xa0notes.md") == [secret.as_uri()]
    assert "Zanzibar" in ask(ABOUT_KAYAKS, "docs").markdown


def test_no_figure_comes_from_a_forgotten_filing(no_model, memory, monkeypatch):
    question = "What was ACME's net margin in 2023?"
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        assert research(question, depth="surface").answers[0].value
        url = next(f["url"] for f in topic(memory)["facts"] if "margin" in f["text"])
        Forgetting(memory, url, "source").carry_out()
        again = research(question, depth="surface")
    assert [(one.value, one.missing) for one in again.answers] == [
        (None, "Its source was forgotten.")
    ]
    assert url not in {figure.url for figure in again.figures}


PAGES = ["https://www.k.example/a", "https://k.example/a/b?id=1", "https://k.example/a/b?id=2"]
FILES = ["file:///docs/Q3%20notes.md", "file:///docs-old/plan.md"]


@pytest.mark.parametrize(
    ("thing", "meant"),
    [
        ("http://K.example/a/", PAGES[:1]),
        (PAGES[1], PAGES[1:2]),
        ("k.example/a/b", PAGES[1:]),
        ("https://k.example/", PAGES),
        ("K.EXAMPLE", PAGES),
        ("q3 NOTES.md", FILES[:1]),
        ("/docs/", FILES[:1]),
        ("https://k.example/a/b?id=3", []),
        ("example", []),
        ("docs", []),
        ("https://[", []),
    ],
)
def test_an_address_means_a_page_a_site_a_file_or_a_folder_and_no_more(thing, meant):
    named = Addresses(addresses_named(thing, PAGES + FILES))
    assert [url for url in PAGES + FILES if url in named] == meant


def test_a_topic_takes_its_follow_ups_chats_failed_runs_and_suggestions(memory, home):
    first = ask(ABOUT_KAYAKS, uploaded(home, "a.md", KAYAKS))
    second = ask("Where does Fjord Works build in Bergen?", follow=first.id)
    stored(memory, "And the paddles?", follow=second.id)
    stored(memory, ABOUT_KAYAKS, no_web=True)
    chat = Turn(role="user", content=ABOUT_KAYAKS), Turn(role="assistant", content=first.markdown)
    stored(memory, "Why?", *chat)
    other = ask(ABOUT_DRONES, uploaded(home, "b.md", DRONES))
    stored(memory, "And the paddles?", follow=other.id)
    with closing(Queue(memory.settings)) as queue:
        for number, text in ((1, "Who cuts Zanzibar driftwood?"), (31, "Who flies them?")):
            key = f"memory_gap:{number}:{text}"
            said = {"question": text, "reason": "", "priority": 0.8, "options": Options()}
            queue.add(Trigger(key=key, kind="memory_gap", origin="memory", **said), time.time())
        assert len(topic_names(memory)) == 3
        written(home / "logs/deep-inquire-errors.log", "KeyError: 'Zanzibar'")
        assert Forgetting(memory, "1", "topic").carry_out().stays == []
        assert [task.question for task in queue.unfinished()] == ["Who flies them?"]
        assert files_holding(home, "zanzibar") == files_holding(home, "fjord") == []
    assert questions(memory) == ["And the paddles?", ABOUT_DRONES]
    assert topic_names(memory) == [ABOUT_DRONES]
    assert [path.name for path in home.glob("uploads/*/*")] == ["b.md"]


@pytest.mark.parametrize("words", [["Atlantis"], ["https://a.example/x"], ["Atlantis", "--topic"]])
def test_what_matches_nothing_is_an_error_and_removes_nothing(memory, home, words):
    memory.learn(lesson("History of kayaks", KAYAKS))
    cached = written(home / "cache/document-hashes.sqlite3", "hashes")
    with pytest.raises(UsageError, match="Nothing matches"):
        command("memory", "forget", *words, "--yes")
    assert cached.exists() and memory.exclusions.listed() == ()


def test_what_only_a_cache_or_a_backup_holds_is_a_match(memory, home):
    command("find", "kayaks", "--docs", written("a.md", KAYAKS))
    assert files_holding(home, "zanzibar")
    Forgetting(memory, "zanzibar").carry_out()
    memory.learn(lesson("History of kayaks", "Kayaks are old."))
    memory.learn(lesson("Uses of drones", DRONES))
    memory.restore()
    assert "before-restore-1.sqlite3" in files_holding(home, "quillon")
    Forgetting(memory, "quillon").carry_out()
    assert files_holding(home, "quillon") == files_holding(home, "zanzibar") == []


@pytest.mark.parametrize("way", [["memory", "forget", "Boats.MD"], ["delete", "last"]])
def test_an_upload_goes_by_its_name_or_with_its_run(memory, home, way):
    ask(ABOUT_DRONES, uploaded(home, "drones.md", DRONES))
    ask(ABOUT_KAYAKS, uploaded(home, "boats.md", KAYAKS))
    with pytest.raises(UsageError, match="--yes"):
        command(*way)
    assert len(files_holding(home, "zanzibar")) > 5
    done = command(*way, "--yes")
    assert "uploads: 1\n    boats.md" in done.stderr and "Stays" not in done.stdout
    assert [files_holding(home, word) for word in ("zanzibar", "boats.md", "fjord")] == [[]] * 3
    assert questions(memory) == topic_names(memory) == [ABOUT_DRONES]
    assert "drones.md" in files_holding(home, "quillon")


def test_a_deleted_run_leaves_what_another_found_too_and_says_what_that_keeps(memory, home):
    shared = uploaded(home, "a.md", "Fjord Works builds kayaks from pine in Bergen.")
    own = uploaded(home, "b.md", "Fjord Works builds its racing kayaks with Zanzibar resin.")
    first = ask("What does Fjord Works build kayaks from, honestly?", shared, own)
    second = ask(ABOUT_KAYAKS, shared)
    assert len(states(memory)) == 2
    loss = Forgetting(memory, first.id, "run").carry_out()
    assert loss.goes["topics"] == [] and loss.goes["uploads"] == ["b.md"]
    assert loss.stays == ["The upload a.md, which another run reads."]
    assert files_holding(home, "zanzibar") == files_holding(home, "honestly") == []
    assert [(f["run_id"], "pine" in f["text"]) for f in topic(memory)["facts"]] == [
        (second.id, True)
    ]
    with memory.reading() as database:
        assert browsing.search(database, "kayaks", 5)["topics"][0]["name"] == ABOUT_KAYAKS
    stored(memory, "And the paddles?", follow=second.id)
    assert "“And the paddles?”" in Forgetting(memory, second.id, "run").loss().stays[0]


def test_an_alias_and_a_contradiction_go_with_the_source_that_they_came_from(memory, home):
    url = "https://b.example/"
    memory.learn(lesson("Size of Fjord Works", "Fjord Works earned $40 million in 2024."))
    said = "Fjord Works earned $77 million in 2024.", "We like Fjord Works (FZQX)."
    memory.learn(lesson("Size of Fjord Works", *said, url=url))
    assert topic(memory)["gaps"]
    Forgetting(memory, url, "source").carry_out()
    assert files_holding(home, "FZQX") == files_holding(home, "$77") == []
    graph = json.loads((memory.folder / "knowledge_graph.json").read_text())
    assert ["Fjord Works"] in [entity["aliases"] for entity in graph["entities"]]


def test_the_user_is_told_of_their_lines_and_files_and_of_a_watch_before_and_after(memory, home):
    memory.learn(lesson("History of kayaks", KAYAKS))
    memory.learn(lesson("Uses of drones", DRONES))
    command("watch", "add", "boats", "History of kayaks", "--cron", "0 9 * * *")
    path = memory.folder / "MEMORY.md"
    text = path.read_text().replace("from Zanzibar", "from real Zanzibar")
    text = text.replace("### History of kayaks\n", "### History of kayaks\nAsk Ola.\n")
    path.write_text(f"{text}\nBuy milk.\nBergen: driftwood kayaks, Zanzibar, by Fjord Works\n")
    written(home / "copy.txt", KAYAKS)
    forgetting = Forgetting(memory, "kayaks", "topic")
    foreseen = forgetting.loss()
    assert len(topic_names(memory)) == 2 and forgetting.carry_out() == foreseen
    wanted = ["“boats”", "Ask Ola.", "real Zanzibar", "Bergen: driftwood", "copy.txt"]
    assert all(word in line for word, line in zip(wanted, foreseen.stays, strict=True))
    assert sorted(files_holding(home, "zanzibar")) == ["MEMORY.md", "copy.txt"]
    assert all(note in path.read_text() for note in ("Buy milk.", "Ask Ola.", "real Zanzibar"))


def test_nothing_goes_while_one_of_its_runs_is_under_way(memory):
    run = stored(memory, "History of kayaks")
    memory.learn(lesson("History of kayaks", KAYAKS, run_id=run))
    with Store(memory.settings) as store:
        lock = store.hold(run)
        with pytest.raises(UsageError, match="still running"):
            Forgetting(memory, "kayaks").carry_out()
        lock.release()
    assert questions(memory) == topic_names(memory) == ["History of kayaks"]


def test_what_was_deleted_without_being_overwritten_goes_too(memory, home):
    memory.learn(lesson("History of kayaks", KAYAKS))
    with closing(sqlite3.connect(memory.store, isolation_level=None)) as store:
        store.execute("PRAGMA secure_delete = OFF")
        store.execute("INSERT INTO watches VALUES ('old', ?)", (KAYAKS * 9000,))
        store.execute("DELETE FROM watches")
        Forgetting(memory, "1", "topic").carry_out()  # with the store open elsewhere
        assert files_holding(home, "zanzibar") == []


def test_a_file_that_cannot_be_rewritten_is_named_and_the_work_is_finished_later(memory, home):
    memory.learn(lesson("History of kayaks", KAYAKS))
    (path := memory.folder / "citations.json").unlink()
    path.mkdir()
    with pytest.raises(StoreError, match=r"citations\.json.*will be finished"):
        Forgetting(memory, "1", "topic").carry_out()
    path.rmdir()
    assert topic_names(memory) == [] == files_holding(home, "zanzibar")


def test_a_killed_process_leaves_it_wholly_done_or_not_done(memory, home, tmp_path):
    ask(ABOUT_KAYAKS, uploaded(home, "a.md", KAYAKS))
    ask(ABOUT_DRONES, uploaded(home, "b.md", DRONES))
    whole = shutil.copytree(home, tmp_path / "whole")
    before, outcomes = sorted(files_holding(home, "zanzibar")), []
    with dying("kayaks") as die_at:
        steps = die_at(0)
        points = (".forgetting", "COMMIT", "a.md", "documents-", "backups", "MEMORY.md", "VACUUM")
        numbers = [next(n for n, s in enumerate(steps, 1) if point in s) for point in points]
        for number in (*numbers, len(steps)):
            shutil.rmtree(home)
            shutil.copytree(whole, home)
            die_at(number)
            outcomes.append(done := ABOUT_KAYAKS not in command("runs").stdout)
            assert sorted(files_holding(home, "zanzibar")) == ([] if done else before), number
            assert questions(memory) == topic_names(memory)
            assert ABOUT_DRONES in topic_names(memory) and "b.md" in files_holding(home, "quillon")
    assert outcomes == [False] + [True] * 7


def test_a_fact_that_drew_on_two_sources_goes_with_either(rig, memory, home):
    written("docs/a.md", "Fjord Works builds kayaks in Bergen with Ingrid Solberg.")
    written("docs/b.md", "Fjord Works builds kayaks from Zanzibar driftwood.")
    rig.says[""] = "Fjord Works builds kayaks in Bergen from Zanzibar driftwood [E1][E2]."
    ask("Describe how Fjord Works builds kayaks", "docs")
    assert any("Bergen" in f["text"] and "b.md" in f["url"] for f in topic(memory)["facts"])
    Forgetting(memory, "a.md").carry_out()
    assert files_holding(home, "Bergen") == []
