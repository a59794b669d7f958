import importlib.util
import shutil

import pytest

from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query
from tests.crawl.pages import gather, gatherer, hits, origins, problems
from tests.servers.site import Site, reply

needs_chromium = pytest.mark.skipif(
    not (shutil.which("chromium") and importlib.util.find_spec("playwright")),
    reason="Chromium and Playwright are not both installed",
)
APP = """<html><head><link rel="preconnect" href="{other}"></head><body><div id="app"></div><script>
document.cookie = "id=1";
fetch("{other}/secret").catch(() => {{}});
new WebSocket("{other}/socket".replace("http", "ws"));
navigator.sendBeacon("{other}/beacon");
fetch("/hop").catch(() => {{}});
fetch("/text").then(r => r.text()).then(text => app.innerHTML = `<p>${{text}}</p>`);
</script></body></html>"""


async def test_the_browser_is_off_by_default(site):
    site.routes["/app"] = reply(APP.format(other=site.url))
    assert "needs JavaScript" in problems(await gather(hits(site, "/app")))


@needs_chromium
async def test_scripts_run_and_their_requests_pass_the_guard(site):
    with Site("127.0.0.2") as private:
        site.routes |= {
            "/app": reply(APP.format(other=private.url)),
            "/hop": reply(status=302, location=private.url),
            "/text": reply("Copper mine output in Chile grew 12% last year, the ministry said."),
        }
        using = gatherer(browser=True, page_seconds=60)
        evidence = await gather(hits(site, "/app"), using, seconds=120)
    assert origins(evidence) == {"/app": "web"} and "12%" in evidence.passages[0].text
    assert private.seen == [] and site.requests("/hop")
    assert not any({"cookie", "referer"} & seen.headers.keys() for seen in site.seen)


@needs_chromium
async def test_search_through_the_browser(site):
    site.routes["/"] = reply(
        """<body><script>document.body.innerHTML = `<div class="result">
        <a class="result__a" href="//d.example/l/?uddg=https%3A%2F%2Fa.example">Ore</a></div>`
        </script>"""
    )
    settings = Settings(browser=True, search_engines="browser", browser_search_url=site.url)
    result = await Searcher(settings).search(Query(question="ore"))
    assert [(hit.url, hit.title) for hit in result.hits] == [("https://a.example", "Ore")]
