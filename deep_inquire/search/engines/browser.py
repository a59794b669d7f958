"""DuckDuckGo's plain results page, opened in the headless browser."""

import asyncio
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from deep_inquire.net.browser import Browser
from deep_inquire.net.formats.fields import text
from deep_inquire.search.engine import Busy, Engine, Search
from deep_inquire.types.evidence import Hit


class BrowserSearch(Engine):
    label = "Search through the browser"
    needs = "browser"
    whole_web = True
    per_second = 0.5
    per_day = 300

    def search(self, search: Search) -> list[Hit]:
        import lxml.html

        query = urlencode({"q": search.text, "df": (search.span or "")[:1]})
        response = self.send(search, f"{self.settings.browser_search_url}/?{query}")
        self.check(response)
        browser = Browser(self.settings, self.http)
        page = lxml.html.fromstring(asyncio.run(browser.render(response, search.seconds)))
        results = [item for item in page.find_class("result") if item.find_class("result__a")]
        if not results and not page.find_class("no-results"):
            raise Busy("got a page without results, perhaps a CAPTCHA")
        return [_hit(item) for item in results if "result--ad" not in item.classes]


def _hit(item: Any) -> Hit:
    link = item.find_class("result__a")[0]
    href = link.get("href", "")
    return Hit(
        url=text(parse_qs(urlsplit(href).query).get("uddg", [href])[0]),  # behind a redirect
        title=text(link.text_content()),
        snippet=text(" ".join(part.text_content() for part in item.find_class("result__snippet"))),
    )
