"""Brave's search API."""

from datetime import date

from deep_inquire.net.formats.fields import day, dig, html_text, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, Search
from deep_inquire.types.evidence import Hit


class Brave(Engine):
    label = "Brave Search"
    needs = key_setting = "brave_api_key"
    whole_web = True
    bad_key = "SUBSCRIPTION_TOKEN_INVALID"
    no_credit = "QUOTA_LIMITED"

    def search(self, search: Search) -> list[Hit]:
        params = {"q": search.text[:400], "count": RESULTS_A_SEARCH}
        if search.since or search.until:
            params["freshness"] = f"{search.since or '1970-01-01'}to{search.until or date.today()}"
        url = f"{self.settings.brave_base_url}/res/v1/web/search"
        headers = {"X-Subscription-Token": self.key, "Accept": "application/json"}
        reply = self.read(self.send(search, url, params=params, headers=headers))
        return [
            Hit(
                url=text(item.get("url")),
                title=html_text(item.get("title")),
                snippet=html_text(item.get("description")),
                publisher=text(dig(item, "profile", "name")),
                published=day(item.get("page_age") or item.get("age")),
            )
            for item in records(reply, "web", "results")
        ]
