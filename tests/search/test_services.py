"""Each engine against a server that refuses, limits and matches as its service does."""

import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from deep_inquire import research
from deep_inquire.api.research import report_on
from deep_inquire.net import HttpClient, HttpError
from deep_inquire.planner.resuming import resume_request
from deep_inquire.processor.web.fetcher import PageFetcher, Visit
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.types.evidence import Query, SourceFilter
from tests.rig import QUESTION
from tests.servers.site import in_turn, reply

KEY = "s3cret+key"
TODAY = datetime.now(UTC).date()


@pytest.fixture
def engine(site):
    """A long-lived searcher with one engine, as a function of a question and its dates."""

    def start(name, **more):
        fields = [f for f in Settings.model_fields if re.match(f"{name}_.*(url|key|token)", f)]
        given = {field: site.url if field.endswith("url") else KEY for field in fields}
        searcher = Searcher(Settings(search_engines=name, **given | more))

        def ask(question="copper", vertical="auto", variants=1, **dates):
            wishes = SourceFilter(**dates)
            query = Query(question=question, vertical=vertical, variants=variants, filter=wishes)
            return searcher.search(query)

        return ask

    return start


def google(status, message, reason):
    return reply({"error": {"message": message, "errors": [{"reason": reason}]}}, status)


def brave(status, code, detail):
    return reply({"type": "ErrorResponse", "error": {"code": code, "detail": detail}}, status)


@pytest.mark.parametrize(
    ("name", "route", "cause"),
    [
        (
            "brave",
            brave(422, "SUBSCRIPTION_TOKEN_INVALID", "Bad token"),
            "Bad token.*BRAVE_API_KEY",
        ),
        ("brave", brave(422, "VALIDATION", "Query too long"), r"search \(HTTP 422: Query too long"),
        ("brave", brave(429, "QUOTA_LIMITED", "Month used up"), "no credit.*Month used up"),
        ("youtube", google(429, "Limit 'Queries per day'", "rateLimitExceeded"), "today is spent"),
        ("youtube", google(403, "Over quota", "quotaExceeded"), "today is spent"),
        ("youtube", google(400, f"API key not valid: {KEY}", ""), "DEEP_INQUIRE_YOUTUBE|YOUTUBE_"),
        ("x", reply({"title": "UsageCapExceeded", "detail": "Monthly cap"}, 429), "Monthly cap"),
        ("github", reply({"message": "Bad credentials"}, 401), "Bad credentials.*GITHUB_TOKEN"),
        ("serper", reply("<title>Welcome to nginx</title>", 404), "nginx.*check SERPER_BASE_URL"),
    ],
)
async def test_a_refusal_is_asked_once_and_shows_its_reason(site, engine, name, route, cause):
    site.routes["*"] = route
    ask = engine(name)
    [problem] = (await ask()).problems
    assert re.search(cause, problem.message) and KEY not in problem.message
    assert problem.fault and len(site.seen) == 1
    assert problem.until_tomorrow == ("today" in cause)
    site.routes["*"] = reply({})
    assert not (await ask()).problems  # nothing is held against the engine


async def test_youtubes_day_ends_at_pacific_midnight(site, engine, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return moment.astimezone(zone)

    monkeypatch.setattr("deep_inquire.search.quota.datetime", Clock)
    site.routes["*"] = reply({})
    ask, spent = engine("youtube", search_quotas={"youtube": 1}), []
    for hours in (23, 25, 33):
        moment = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=hours)
        spent.append(bool((await ask()).problems))
    assert spent == [False, True, False]


async def test_a_wait_is_kept_by_later_searches_and_the_user_is_told_why(site, engine, monkeypatch):
    monkeypatch.setattr("deep_inquire.search.caller._WAIT_WORTH_TELLING", 1)
    ask = engine("serper")
    slow_down = reply({"message": "Slow down"}, 429, retry_after="1")
    site.routes["*"] = in_turn(slow_down, reply({"organic": [{"link": "https://a.example"}]}))
    found = await ask()
    [told] = found.problems
    assert found.hits and not told.fault and re.search("wait: Serper.*Slow down", told.message)
    site.routes["*"] = reply({"message": "Slow down"}, 429, retry_after="1800")
    for question in ("copper", "tin"):
        assert re.search("Slow down.*30 minutes", (await ask(question)).problems[0].message)
    assert len(site.seen) == 3


async def test_wikimedia_is_given_the_contact_or_the_setting_is_named(site, engine):
    found = reply({"query": {"search": [{"title": "Copper"}]}})
    refused = reply("Please respect our robot policy", 403)
    site.routes["*"] = lambda h: (found if "@" in h.seen.headers["user-agent"] else refused)(h)
    [problem] = (await engine("wikipedia")()).problems
    assert re.search("robot policy.*DEEP_INQUIRE_WIKIMEDIA_CONTACT", problem.message)
    assert (await engine("wikipedia", wikimedia_contact="ann@a.example")()).hits


async def test_serper_is_sent_dates_in_the_forms_that_google_heeds(site, engine):
    def google_search(handler):
        asked = json.loads(handler.seen.body)
        is_dated = "after:" in asked["q"] or "as_ylo" in asked
        days = ["2024-06-01"] if is_dated else ["2019-01-01", "2024-07-01", ""]
        days = [] if is_dated and "rare" in asked["q"] else days
        reply({"organic": [{"link": f"https://a.example/{d}", "date": d} for d in days]})(handler)

    site.routes["*"] = google_search
    ask, year = engine("serper"), {"since": date(2024, 1, 1), "until": date(2024, 12, 31)}
    for question, vertical, month, searches in (
        ("ore", "web", 6, 1),
        ("ore", "scholar", 6, 1),
        ("rare ore", "web", 7, 2),
    ):
        found = await ask(question, vertical, **year)
        assert [hit.published for hit in found.hits] == [date(2024, month, 1)]
        assert found.usage.searches == searches
    web, scholar, *_ = (json.loads(seen.body) for seen in site.seen)
    assert web["q"] == "ore after:2023-12-31 before:2025-01-01"
    assert scholar == {"q": "ore", "num": 10, "as_ylo": 2024, "as_yhi": 2024}


async def test_stack_exchange_gives_answers_whose_pages_are_not_fetched(site, engine):
    def answer(number, question, score, **more):
        body = f"<p>Answer {number}</p>"
        return {"answer_id": number, "question_id": question, "score": score, "body": body} | more

    questions = [{"question_id": n, "title": f"Q{n}", "body": "My broken code"} for n in (7, 8)]
    answers = [answer(1, 7, 90), answer(2, 7, 9), answer(3, 7, 2, is_accepted=True)]
    site.routes["/2.3/search/advanced"] = reply({"items": questions})
    site.routes["/2.3/questions/7;8/answers"] = reply({"items": [*answers, answer(4, 8, -3)]})
    hits = (await engine("stack_exchange")()).hits
    assert [(hit.title, hit.snippet, hit.url[-4:], hit.readable) for hit in hits] == [
        ("Q7", "Answer 1", "/a/1", False),
        ("Q7", "Answer 3", "/a/3", False),
    ]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is the latest news on US tariffs on Canadian lumber?", "US Canadian tariffs lumber"),
        ('Who cut "Research and Development" spending?', '"Research and Development" cut spending'),
        ("Reactions to AT&T and GPT-5 from:nobody", '"AT&T" "GPT-5" nobody'),
    ],
)
async def test_x_gets_the_whole_subject_and_no_operator(site, engine, question, words):
    site.routes["*"] = reply({})
    await engine("x")(question)
    assert site.seen[0].params["query"] == f"{words} -is:retweet"
    assert "expansions" not in site.seen[0].params


async def test_x_is_not_paid_for_days_that_it_does_not_reach(site, engine):
    site.routes["*"] = reply({})
    ask = engine("x")
    [problem] = (await ask(until=date(2024, 12, 31))).problems
    assert "seven days" in problem.message and not site.seen
    await ask(since=TODAY - timedelta(30), until=TODAY - timedelta(2))
    assert site.seen[0].params.keys() & {"start_time", "end_time"} == {"end_time"}


async def test_github_gets_the_whole_subject_and_then_looks_in_readmes(site, engine):
    def repositories(handler):
        words, _, places = handler.seen.params["q"].lower().partition(" in:")
        held = "a python library" + " for extracting tables from pdf files" * ("readme" in places)
        items = [{"html_url": "https://github.com/a/b"}] * all(w in held for w in words.split())
        reply({"items": items})(handler)

    site.routes["*"] = repositories
    question = "What is the best open source Python library for extracting tables from PDF files?"
    assert (await engine("github")(question)).hits
    assert "tables" in site.seen[0].params["q"] and len(site.seen) == 2


@pytest.fixture
def scrapers(site, monkeypatch):
    """Three engines behind ddgs, each under a path of its name."""
    from ddgs.engines import ENGINES

    real = ENGINES["text"]["duckduckgo"]
    three = {
        name: type(name, (real,), {"search_url": f"{site.url}/{name}", "provider": name})
        for name in "abc"
    }
    monkeypatch.setitem(ENGINES, "text", three)


def result(number):
    return f'<div class="body"><h2>Ore</h2><a href="https://a.example/{number}">Ore</a></div>'


async def test_ddgs_takes_no_engines_error_for_the_networks(site, engine, scrapers):
    found = reply(result(1))
    site.routes["*"] = lambda h: (reply("<p>None</p>") if b"zzz" in h.seen.body else found)(h)
    site.routes["/a"] = lambda handler: setattr(handler, "close_connection", True)
    empty = await engine("ddgs")("zzz")
    assert (empty.hits, empty.problems) == ((), ())


async def test_ddgs_leaves_engines_alone_that_block_it(site, engine, scrapers):
    site.routes["*"] = reply(status=403)
    ask = engine("ddgs")
    assert "blocked" in (await ask(variants=3)).problems[0].message
    asked = len(site.seen)
    assert "blocked" in (await ask("tin")).problems[0].message
    assert len(site.seen) == asked <= 3 * (3 + 3)


def test_ddgs_spreads_its_searches_over_its_engines(site, scrapers, monkeypatch):
    from deep_inquire.search.engine import Search
    from deep_inquire.search.engines.metasearch import Ddgs

    monkeypatch.setattr("deep_inquire.search.engines.metasearch.random.shuffle", list.reverse)
    site.routes["*"] = reply("".join(map(result, range(10))))
    Ddgs(Settings(), HttpClient(Settings())).search(Search(text="ore"))
    assert {seen.path for seen in site.seen[:2]} == {"/c", "/b"}


async def test_only_wikimedias_pages_are_given_the_contact(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    site.routes["/robots.txt"] = reply()
    site.routes["*"] = lambda h: reply(status=200 if "@" in h.seen.headers["user-agent"] else 403)(
        h
    )

    def fetch(url, **given):
        settings = Settings(**given)
        return PageFetcher(settings, HttpClient(settings, lambda name: [])).fetch(url, Visit())

    with pytest.raises(HttpError, match="DEEP_INQUIRE_WIKIMEDIA_CONTACT"):
        await fetch("http://de.wikipedia.org/wiki/Erz")
    assert await fetch("http://de.wikipedia.org/wiki/Erz", wikimedia_contact="ann@a.example")
    with pytest.raises(HttpError, match="HTTP 403"):
        await fetch("http://other.example/", wikimedia_contact="ann@a.example")


def test_a_spent_quota_ends_the_run_partial_and_it_is_resumed(no_model):
    no_model.profile = replace(no_model.profile, page_words=200)
    report = research(QUESTION, depth="shallow", settings=Settings(search_quotas={"serper": 1}))
    assert report.status == "partial" and "quota" in report.reason and "[1]" in report.markdown
    with Store(Settings()) as store:
        assert report_on(resume_request(store, report.id), Settings()).status == "complete"
    assert len(no_model.requests("search")) > 1
