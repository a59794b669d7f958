import json
import time
from datetime import date

import pytest

from deep_inquire.search.queries import make_queries
from deep_inquire.search.questions import read_question
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query, SourceFilter
from tests.servers.site import hang, in_turn, reply

QUESTION = "Compare AAPL and MSFT revenue growth in Europe over the last 3 quarters"
FOUND = reply({"organic": [{"title": "Results", "link": "https://a.example/1"}]})


@pytest.fixture
def search(site):
    async def run(settings=None, **query):
        given = Settings(serper_api_key="secret", serper_base_url=site.url, **settings or {})
        return await Searcher(given).search(Query(**{"question": QUESTION} | query))

    return run


def sent(site):
    return [json.loads(seen.body)["q"] for seen in site.seen]


async def test_variants_go_to_serper_alone_and_are_never_asked_again(site, search):
    site.routes["*"] = FOUND
    first = await search(variants=5)
    second = await search(variants=5, already_asked=first.asked)
    assert first.asked[0] == QUESTION
    assert "MSFT revenue growth Europe last 3 quarters" in first.asked
    assert sorted(sent(site)) == sorted({*first.asked, *second.asked})
    assert (len(site.seen), first.usage.searches, first.problems) == (10, 5, ())


async def test_only_the_web_question_leaves_the_machine(site, search):
    site.routes["*"] = FOUND
    await search(question="Is Project Falcon late?", web_question="battery supply", variants=8)
    assert len(site.seen) == 8 and "Falcon" not in " ".join(sent(site))
    assert (await search(search=False)).hits == () and len(site.seen) == 8


@pytest.mark.parametrize(
    ("route", "cause", "calls"),
    [
        (reply({"message": "Unauthorized."}, 403), "check SERPER_API_KEY", 1),
        (reply({"message": "Not enough credits"}, 400), "no credit", 1),
        (reply({"message": "secret is odd"}, 400), "is odd", 1),
        (reply(status=500), "is down", 4),
        (reply(status=429, retry_after="600"), "wait of 600 s", 1),
    ],
)
async def test_a_failure_is_a_fault_in_plain_words(site, search, route, cause, calls):
    site.routes["*"] = route
    result = await search()
    [problem] = result.problems
    assert problem.fault and cause in problem.message and "secret" not in problem.message
    assert (len(site.seen), result.asked, result.usage.searches) == (calls, (), 0)


async def test_a_silent_engine_is_given_up_within_the_querys_time(site, search):
    site.routes["*"] = hang
    [problem] = (await search(seconds=1)).problems
    assert problem.fault and "did not answer" in problem.message


async def test_nothing_found_is_no_problem(site, search):
    site.routes["*"] = reply({"organic": []})
    result = await search()
    assert (result.hits, result.problems, result.asked) == ((), (), (QUESTION,))


async def test_a_429_that_passes_is_retried_after_the_wait(site, search):
    site.routes["*"] = in_turn(reply(status=429, retry_after="1"), FOUND)
    started = time.monotonic()
    result = await search()
    assert result.hits and not result.problems and time.monotonic() - started >= 1


async def test_a_spent_quota_outlives_the_searcher_and_the_next_engine_stands_in(site, search):
    site.routes["/search"] = FOUND
    site.routes["/s/search"] = reply({"results": [{"url": "https://b.example"}]})
    settings = {
        "search_engines": "serper,searxng",
        "searxng_base_url": f"{site.url}/s",
        "search_quotas": {"serper": 1},
    }
    first, second = await search(settings), await search(settings)
    assert (first.hits[0].engine, second.hits[0].engine) == ("serper", "searxng")
    assert [(p.fault, "quota" in p.message) for p in second.problems] == [(False, True)]


async def test_a_resumed_run_repeats_no_search(site, search):
    site.routes["*"] = FOUND
    first, again, other = [await search(run_id=run) for run in ("a", "a", "b")]
    assert again.hits == first.hits
    assert [r.usage.searches for r in (first, again, other)] == [1, 0, 1] and len(site.seen) == 2


async def test_sites_and_dates_reach_serper_and_a_free_account_gets_plain_words(site, search):
    site.routes["*"] = in_turn(reply({"message": "Query pattern not allowed"}, 400), FOUND)
    wishes = SourceFilter(allow=("sec.gov",), since=date(2024, 3, 1))
    assert (await search(question="Apple risks", filter=wishes)).hits
    assert sent(site) == ["Apple risks site:sec.gov after:2024-02-29", "Apple risks sec.gov"]
    assert b"cd_min:03/01/2024" in site.seen[1].body


async def test_the_kind_of_question_picks_the_engines(site, search):
    site.routes["*"] = reply({"query": {}, "organic": [{"link": "https://a.example"}]})
    settings = {"search_engines": "serper,wikipedia,github"}
    settings |= {"wikipedia_base_url": site.url, "github_base_url": site.url}
    for question, paths in {
        "What is inflation?": {"/search", "/w/api.php"},
        "Latest on the port strike": {"/search", "/news"},
        "A python library for tables": {"/search", "/search/repositories"},
    }.items():
        site.seen.clear()
        await search(settings, question=question, variants=2)
        assert {seen.path for seen in site.seen} == paths


async def test_with_every_engine_off_the_user_is_told(search):
    result = await search({"search_engines": "serper", "disabled_engines": "serper"})
    assert result.problems[0].fault


@pytest.mark.parametrize("text", [QUESTION + " please", "???", "苹果公司的营收", "word " * 1600])
def test_a_new_question_always_gets_a_query(text):
    queries = make_queries(read_question(text), 3, [QUESTION], SourceFilter())
    assert queries and len(set(queries)) == len(queries) and max(map(len, queries)) < 300


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Revenue growth of Tesla vs BYD", ("Tesla", "BYD")),
        ("Compare Bank of America's margin with Wells Fargo", ("Bank of America", "Wells Fargo")),
    ],
)
def test_each_side_of_a_comparison_is_found(text, names):
    assert read_question(text).entities == names
