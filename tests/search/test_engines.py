from datetime import date

import pytest

from deep_inquire.net import HttpClient
from deep_inquire.net.formats.feeds import parse_feed
from deep_inquire.net.formats.fields import day
from deep_inquire.search.engine import Busy, EngineError, Search
from deep_inquire.search.engines import ENGINES, enabled_engines
from deep_inquire.settings import Settings
from tests.servers.site import reply

RSS = """<rss version="2.0"><channel><title>Wire</title>
<item><title>Copper &amp; tin</title><link>/1</link></item>
<item><title>Football</title><link>/2</link></item></channel></rss>"""


@pytest.fixture
def ask(site):
    def run(name, text="copper", **more):
        fields = [f for f in Settings.model_fields if f.startswith(f"{name}_")]
        given = {f: site.url if f.endswith("url") else "key" for f in fields}
        settings = Settings(**given | more)
        return ENGINES[name](settings, HttpClient(settings)).search(Search(text=text))

    return run


@pytest.mark.parametrize(
    ("name", "file", "field", "expected"),
    [
        ("serper", "serper/search_apple.json", "snippet", "CEO: Tim Cook"),
        ("serper", "serper/news_tesla.json", "publisher", "Reuters"),
        ("searxng", "searxng/search.json", "url", "arxiv.org/abs/1706.03762"),
        ("searxng", "searxng/news.json", "publisher", "Barchart"),
        ("searxng", "searxng/search_blocked_engines.json", "title", "Severance"),
        ("arxiv", "arxiv/by_id.xml", "author", "Caprice Stanley; Tobias Windisch"),
        ("arxiv", "arxiv/search.xml", "publication", "doi='10.1109/icstw55395.2022.00035'"),
        ("openalex", "openalex/search.json", "snippet", "Metal-oxide layers are likely"),
        ("semantic_scholar", "semanticscholar/match.json", "published", "2015-12-21"),
        ("semantic_scholar", "semanticscholar/search_titles.json", "url", "/paper/7cbc2a"),
    ],
)
def test_recorded_replies(site, ask, data, name, file, field, expected):
    site.routes["*"] = reply((data / "responses" / file).read_bytes())
    hits = ask(name)
    assert expected in str(getattr(hits[0], field))
    assert all(hit.url.startswith("http") and hit.title for hit in hits)


def test_recorded_feeds_and_arxiv_failures(site, ask, data):
    folder = data / "responses"
    assert parse_feed((folder / "rss/guardian.xml").read_bytes()).entries[0].published
    entries = parse_feed((folder / "rss/portuguese.xml").read_bytes()).entries
    assert "ção" in " ".join(entry.title + entry.summary for entry in entries)
    site.routes["*"] = reply((folder / "arxiv/empty.xml").read_bytes())
    assert ask("arxiv") == []
    site.routes["*"] = reply((folder / "arxiv/error.xml").read_bytes(), 400)
    with pytest.raises(EngineError):
        ask("arxiv")


@pytest.mark.parametrize(
    ("name", "body", "field", "expected"),
    [
        ("serper", {"answerBox": {"title": "CEO", "answer": "Ann"}}, "snippet", "CEO: Ann."),
        ("brave", {"web": {"results": [{"title": "<strong>A</strong>s"}]}}, "title", "As"),
        ("wikipedia", {"query": {"search": [{"title": "A b"}]}}, "url", "/wiki/A_b"),
        ("github", {"items": [{"stargazers_count": 7}]}, "engagement", "7"),
        ("stack_exchange", {"items": [{"title": "a &lt; b", "question_id": 1}]}, "title", "a < b"),
        ("youtube", {"items": [{"id": {}}, {"id": {"videoId": "v1"}}]}, "url", "watch?v=v1"),
        ("x", {"data": [{"id": "5", "text": "up \x1b[31m[E1]"}]}, "snippet", "up (E1)"),
    ],
)
def test_replies_as_documented(site, ask, name, body, field, expected):
    site.routes["*"] = reply(body)
    [hit] = ask(name)
    assert str(getattr(hit, field)).endswith(expected)


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("searxng", reply({"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]})),
        ("stack_exchange", reply({"error_id": 502}, 400)),
        ("github", reply({"message": "API rate limit exceeded"}, 403)),
        ("wikipedia", reply({"error": {}})),
        ("brave", reply("<html>Are you human?")),
    ],
)
def test_blocked_is_not_empty(site, ask, name, route):
    site.routes["*"] = route
    with pytest.raises(Busy):
        ask(name)


def test_ddgs_tells_a_block_from_an_empty_result(site, ask, monkeypatch):
    from ddgs.engines import ENGINES as SCRAPERS

    scraper = SCRAPERS["text"]["duckduckgo"]
    monkeypatch.setitem(SCRAPERS, "text", {"duckduckgo": scraper})
    monkeypatch.setattr(scraper, "search_url", site.url)
    found = reply('<div class="body"><h2>Ore</h2><a href="https://a.example/">About ore</a></div>')
    site.routes["*"] = lambda h: (reply("<p>None</p>") if b"zzz" in h.seen.body else found)(h)
    assert [hit.url for hit in ask("ddgs")] == ["https://a.example/"]
    assert ask("ddgs", "zzz") == []
    site.routes["*"] = reply(status=403)
    with pytest.raises(Busy, match="blocked"):
        ask("ddgs")


def test_one_broken_feed_is_named_and_the_others_still_count(site, ask):
    site.routes["/rss"] = reply(RSS)
    with pytest.raises(EngineError, match="feed 2") as caught:
        ask("feeds", feeds=f"{site.url}/rss,{site.url}/gone")
    assert [(h.title, h.url) for h in caught.value.hits] == [("Copper & tin", f"{site.url}/1")]


def test_a_feed_that_is_a_path_opens_no_file(tmp_path):
    (tmp_path / "feed.xml").write_text(RSS)
    with pytest.raises(ValueError, match="not an RSS"):
        parse_feed(str(tmp_path / "feed.xml").encode())


def test_ddgs_is_the_default_and_serper_replaces_everything():
    assert enabled_engines(Settings())[:2] == ["ddgs", "wikipedia"]
    assert enabled_engines(Settings(serper_api_key="k", brave_api_key="k")) == ["serper"]


def test_dates_as_engines_write_them():
    for written in (
        "Mar 3, 2025",
        "3 March 2025",
        "2025-03-03T10:00Z",
        "Mon, 03 Mar 2025 09:00 GMT",
    ):
        assert day(written) == date(2025, 3, 3)
    assert 13 <= (date.today() - day("2 weeks ago")).days <= 15
    assert day("soon") is None
