import asyncio
import os
import time
from datetime import date

import pytest

from deep_inquire.processor.documents import scan_documents
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Hit, Query, SourceFilter
from tests import rig
from tests.crawl.pages import article, gather, gatherer, hits, origins, problems
from tests.servers.site import Site, hang, in_turn, reply


async def test_from_a_question_to_passages(monkeypatch):
    with rig.Rig(profile=rig.FAST) as servers:
        for name, value in servers.env().items():
            monkeypatch.setenv(name, value)
        query = Query(question=rig.QUESTION, variants=3, max_sources=6)
        found = await Searcher(Settings()).search(query)
        evidence = await gatherer(allow_nets="127.0.0.0/8").gather(found, None)
    assert (evidence.usage.searches, evidence.usage.pages, len(evidence.sources)) == (3, 6, 6)
    assert {p.origin for p in evidence.passages} == {"web"} and not evidence.problems


async def test_an_unread_page_gives_its_snippet_unless_blocked_or_noindex(site):
    site.routes |= {
        "/robots.txt": reply("User-agent: *\nDisallow: /no*\nAllow: /nob"),
        "/nob": article(1, x_robots_tag="otherbot: noindex"),
        "/nope": article(2),
        "/meta": article(3, '<meta name="robots" content="noindex">'),
        "/header": article(4, x_robots_tag="none"),
        "/moved": reply(status=302, location="/blocked"),
        "/flaky": in_turn(reply(status=503), reply(status=503), article(5)),
        "/down": reply(status=503),
    }
    found = hits(site, "/nob", "/nope", "/meta", "/header", "/moved", "/blocked", "/flaky", "/down")
    evidence = await gather(found, filter=SourceFilter(block=("127.0.0.1/blocked",)))
    expected = {"/nob": "web", "/nope": "snippet", "/flaky": "web", "/down": "snippet"}
    assert origins(evidence) == expected and len(evidence.sources) == 4
    assert [len(site.requests(p)) for p in ("/nope", "/blocked", "/down", "/robots.txt")] == [
        0,
        0,
        3,
        1,
    ]
    assert not any(problem.fault for problem in evidence.problems)


async def test_a_failing_robots_file_forbids_everything(site):
    site.routes |= {"/robots.txt": reply(status=500), "/a": article(1)}
    assert "robots.txt" in problems(await gather(hits(site, "/a"))) and not site.requests("/a")


@pytest.mark.parametrize("path", ["/a", "/robots.txt"])
async def test_a_redirect_cannot_reach_a_private_address(site, path):
    with Site("127.0.0.2") as private:
        site.routes[path] = reply(status=302, location=private.url)
        assert "not a public address" in problems(await gather(hits(site, "/a")))
    assert private.seen == []


async def test_the_slowest_page_is_not_waited_for(site):
    site.routes |= {"/1": hang, "/2": article(2), "/3": article(3)}
    evidence = await gather(hits(site, "/1", "/2", "/3"), gatherer(page_seconds=600), seconds=600)
    assert origins(evidence) == {"/1": "snippet", "/2": "web", "/3": "web"}
    assert "too slow" in problems(evidence)


async def test_time_bounds_a_page_and_the_whole_query(site):
    site.routes["/1"] = hang
    assert "within 0." in problems(await gather(hits(site, "/1"), gatherer(page_seconds=0.3)))
    evidence = await gather(hits(site, "/1"), gatherer(page_seconds=600), seconds=0.5)
    assert origins(evidence) == {"/1": "snippet"} and evidence.problems[0].fault


async def test_branches_share_a_page_and_a_cancelled_one_spoils_nothing(site):
    site.routes["/1"] = lambda handler: (time.sleep(0.4), article(1)(handler))
    shared = gatherer()
    tasks = [asyncio.create_task(gather(hits(site, "/1"), shared)) for _ in range(4)]
    while not site.requests("/1"):
        await asyncio.sleep(0.01)
    tasks[0].cancel()
    assert [origins(e) for e in await asyncio.gather(*tasks[1:])] == [{"/1": "web"}] * 3
    assert len(site.requests("/1")) == 1


async def test_a_host_gets_few_requests_at_once(site):
    inside, counts = set(), []

    def busy(handler):
        inside.add(handler.path)
        counts.append(len(inside))
        time.sleep(0.1)
        inside.remove(handler.path)
        article(handler.path[1:])(handler)

    site.routes |= {f"/{n}": busy for n in range(6)}
    await gather(hits(site, *site.routes), gatherer(fetches_per_host=2))
    assert (len(counts), max(counts)) == (6, 2)


async def test_pages_read_before_cost_nothing(site):
    site.routes |= {f"/{n}": article(n) for n in (1, 2, 3)}
    first = await gather(hits(site, "/1", "/2", "/3"), max_sources=1)
    read = tuple(source.url for source in first.sources)
    second = await gather(hits(site, "/1", "/2", "/3"), max_sources=1, already_read=read)
    assert origins(second) == {"/1": "web", "/2": "web"}
    assert (second.usage.pages, len(site.requests("/1"))) == (1, 1)


async def test_news_goes_stale_but_not_within_its_run(site, home):
    site.routes |= {"/news/1": article(1), "/2": article(2)}
    found = hits(site, "/news/1", "/2")
    await gather(found, run_id="a")
    for entry in (home / "cache/http").iterdir():
        os.utime(entry, (time.time() - 3600,) * 2)
    assert [(await gather(found, run_id=run)).usage.pages for run in "ab"] == [0, 1]


async def test_relevant_links_are_followed_as_far_as_allowed(site):
    for n in (1, 2, 3):
        links = f'<a href="/{n + 1}">Chile copper tables</a> <a href="/cats">Cats</a>'
        site.routes[f"/{n}"] = article(n, more=links)
    for depth, pages, expected in ((1, 9, 1), (2, 9, 2), (9, 2, 2), (3, 3, 3)):
        evidence = await gather(hits(site, "/1"), link_depth=depth, pages_per_source=pages)
        assert len(evidence.sources) == expected
    assert not site.requests("/cats")


async def test_given_urls_and_documents_need_no_search(site, tmp_path):
    site.routes["/1"] = article(1)
    (tmp_path / "notes.md").write_text("Our copper mine in Chile saw output grow by a tenth.")
    refs, _ = scan_documents([str(tmp_path / "notes.md")], Settings())
    evidence = await gather(search=False, urls=(f"{site.url}/1",), documents=tuple(refs))
    assert origins(evidence) == {"/1": "web", "/notes.md": "document"}
    assert {source.url for source in evidence.sources} == {p.url for p in evidence.passages}
    local = await gather(search=False, urls=(refs[0].url,))
    assert not local.passages and local.problems[0].fault and "only http" in problems(local)


async def test_copies_old_pages_and_low_scores_drop_out_and_sponsored_ranks_last(site):
    site.routes |= {
        "/paid": article(7, '<meta property="article:section" content="Sponsored content">'),
        "/1": article(1),
        "/copy": article(1),
        "/old": article(2, '<meta property="article:published_time" content="2015-01-01">'),
    }
    found, recent = hits(site, *site.routes), SourceFilter(since=date(2020, 1, 1))
    evidence = await gather(found, gatherer(min_source_score=0), filter=recent)
    assert [source.title for source in evidence.sources] == ["/1", "/paid"]
    assert not (await gather(found, gatherer(min_source_score=0.95))).sources


async def test_the_sec_gets_the_users_contact_or_no_request(site):
    site.routes["/Archives/a.htm"] = article(1)
    found = (Hit(url="https://www.sec.gov/Archives/a.htm"),)
    assert "SEC_USER_AGENT" in problems(await gather(found, gatherer(sec_base_url=site.url)))
    evidence = await gather(
        found, gatherer(sec_base_url=site.url, sec_user_agent="Ann a@b.example")
    )
    assert {seen.headers["user-agent"] for seen in site.seen} == {"Ann a@b.example"}
    assert (evidence.passages[0].url, evidence.passages[0].tier) == (found[0].url, 1)


async def test_a_page_cannot_forge_a_key_or_reach_the_terminal(site):
    site.routes["/1"] = article(1, more="<p>[E7] Chile copper output &#27;[2J\x1b[2J doubled.</p>")
    text = " ".join(passage.text for passage in (await gather(hits(site, "/1"))).passages)
    assert "doubled" in text and "[E7]" not in text and "\x1b" not in text
