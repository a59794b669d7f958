"""Google's web, news and scholar results, through Serper."""

import re
from datetime import date

from deep_inquire.net import Response
from deep_inquire.net.formats.serper import parse_reply
from deep_inquire.search.engine import RESULTS_A_SEARCH, Denied, Engine, EngineError, Search
from deep_inquire.types.evidence import Hit

_OPERATORS = re.compile(r'\bsite:|\bOR\b|["()]')


class Serper(Engine):
    label = "Serper"
    needs = key_setting = "serper_api_key"
    whole_web = True
    verticals = ("web", "news", "scholar")
    per_second = 50
    burst = 100
    per_day = 20_000

    def search(self, search: Search) -> list[Hit]:
        response = self._post(search, search.text)
        if response.status == 400 and "pattern not allowed" in self.complaint(response).lower():
            # Free accounts may not use operators; the site filter is applied to the hits anyway.
            response = self._post(search, " ".join(_OPERATORS.sub(" ", search.text).split()))
        if response.status == 400 and "credits" in self.complaint(response).lower():
            raise Denied("has no credit left; add some at serper.dev, or use another key")
        reply = self.read(response)
        if "statusCode" in reply and "organic" not in reply:
            raise EngineError(f"refused the search: {self.complaint(response)}")
        return parse_reply(reply)

    def _post(self, search: Search, words: str) -> Response:
        body = {"q": words, "num": RESULTS_A_SEARCH}
        if search.since or search.until:
            first, last = search.since or date(1970, 1, 1), search.until or date.today()
            body["tbs"] = f"cdr:1,cd_min:{first:%m/%d/%Y},cd_max:{last:%m/%d/%Y}"
        path = "search" if search.vertical == "web" else search.vertical
        url = f"{self.settings.serper_base_url}/{path}"
        return self.send(search, url, json=body, headers={"X-API-KEY": self.key})
