import json

import pytest

from deep_inquire.memory import Memory
from deep_inquire.memory.verifying import verify
from deep_inquire.processor.ranking.ranker import Ranker
from deep_inquire.processor.ranking.sites import Sites
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Hit, SourceFilter
from tests.memory.reports import lesson, states
from tests.servers.site import Site, reply

FACT = "The Kestrel drone flies for 55 minutes."


@pytest.fixture
def memory(monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_ALLOW_NETS", "127.0.0.0/8")
    return Memory(Settings())


def page(text):
    return reply(text, content_type="text/plain")


def test_reliability_follows_the_source_and_being_offline_costs_nothing(memory):
    def checked():
        [check] = verify(memory, None, 10)
        return check.outcome, memory.reliability()["127.0.0.1"], states(memory)[FACT]

    with Site() as site:
        memory.learn(lesson("Kestrel range", FACT, url=f"{site.url}/k"))
        for route, expected in [
            (page(f"News. {FACT}"), ("confirmed", 0.55, "current")),
            (page(FACT.replace("55", "45")), ("changed", 0.45, "doubted")),
            (page(FACT), ("confirmed", 0.5, "current")),
            (reply(status=403), ("unreachable", 0.5, "current")),
            *((reply(status=404), ("gone", n / 10, "doubted")) for n in (4, 3, 2, 1, 0, 0)),
            (page(FACT), ("confirmed", 0.05, "current")),
        ]:
            site.routes["/k"] = route
            assert checked() == expected
    assert checked() == ("unreachable", 0.05, "current")


def test_the_command_checks_the_users_files_too(memory, tmp_path, cli):
    (note := tmp_path / "my note.md").write_text(FACT)
    memory.learn(lesson("Kestrel range", FACT, url=note.as_uri(), private=True))
    assert [check.outcome for check in verify(memory, 1, 10)] == ["confirmed"]
    note.unlink()
    done = cli("memory", "verify", "kestrel", "--json")
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (3, "gone")
    assert memory.reliability() == {}


def test_reliability_moves_a_site_in_the_ranking(home):
    def ranked(reliability):
        ranker = Ranker(Sites(home), "kestrel", SourceFilter(reliability=reliability))
        hits = [
            Hit(url="https://www.a.example/", title="Kestrel range", position=1),
            Hit(url="https://b.example/", title="A kestrel flies", position=2),
        ]
        return [source.site for source, _ in ranker.rank(ranker.candidates(hits))]

    assert ranked({}) == ranked({"a.example": 0.5}) == ["a.example", "b.example"]
    assert ranked({"a.example": 0.3}) == ranked({"b.example": 0.7}) == ["b.example", "a.example"]
