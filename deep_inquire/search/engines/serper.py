"""Google's web, news and scholar results, through Serper."""

import re
from datetime import date

from deep_inquire.facts.periods.calendars import DAY
from deep_inquire.net import Response
from deep_inquire.net.formats.serper import parse_reply
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, EngineError, Search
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
    no_credit = "enough credits"

    def can_widen(self, search: Search) -> bool:
        return bool(search.since or search.until)  # Google may give nothing for any dates

    def search(self, search: Search) -> list[Hit]:
        response = self._post(search, search.text + _date_operators(search))
        if response.status == 400 and "pattern not allowed" in self.complaint(response).lower():
            # Free accounts may not use operators; the site filter is applied to the hits anyway.
            response = self._post(search, " ".join(_OPERATORS.sub(" ", search.text).split()))
        reply = self.read(response)
        if "statusCode" in reply and "organic" not in reply:
            raise EngineError(f"refused the search: {self.complaint(response)}")
        hits = parse_reply(reply)
        if search.wider:  # with no dates sent, only a hit's own date can place it
            first, last = search.since or date.min, search.until or date.max
            return [hit for hit in hits if hit.published and first <= hit.published <= last]
        return hits

    def _post(self, search: Search, words: str) -> Response:
        body = {"q": words, "num": RESULTS_A_SEARCH}
        if search.vertical == "scholar" and not search.wider:
            years = (("as_ylo", search.since), ("as_yhi", search.until))
            body |= {name: day.year for name, day in years if day}
        elif (search.since or search.until) and not search.wider:
            first, last = search.since or date(1970, 1, 1), search.until or date.today()
            body["tbs"] = f"cdr:1,cd_min:{first:%m/%d/%Y},cd_max:{last:%m/%d/%Y}"
        path = "search" if search.vertical == "web" else search.vertical
        url = f"{self.settings.serper_base_url}/{path}"
        return self.send(search, url, json=body, headers={"X-API-KEY": self.key})


def _date_operators(search: Search) -> str:
    """Google may ignore `tbs` for one who is not signed in. Both operators leave out their day."""
    if search.vertical == "scholar" or search.wider:
        return ""
    after = f" after:{max(search.since, date.min + DAY) - DAY}" if search.since else ""
    return after + (f" before:{min(search.until, date.max - DAY) + DAY}" if search.until else "")
