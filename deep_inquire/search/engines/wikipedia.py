"""Wikipedia's own search."""

from urllib.parse import quote

from deep_inquire.net import HttpClient, RateLimit, wikimedia
from deep_inquire.net.formats.fields import html_text, records, text
from deep_inquire.net.formats.refusals import status_of
from deep_inquire.search.engine import Busy, Denied, Engine, Search
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Hit


class Wikipedia(Engine):
    label = "Wikipedia"
    per_second = 10 / 60
    burst = 5
    per_day = 5000

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        super().__init__(settings, http)
        if settings.wikimedia_contact:
            self.rate = RateLimit(180 / 60, self.burst)  # it then allows 200 a minute

    def search(self, search: Search) -> list[Hit]:
        base = self.settings.wikipedia_base_url
        params = {
            "action": "query",
            "list": "search",
            "srsearch": search.text,
            "srlimit": 5,
            "format": "json",
        }
        contact = wikimedia.identification(self.settings)
        response = self.send(search, f"{base}/w/api.php", params=params, headers=contact)
        if response.status == 403 and not contact:
            raise Denied(f"has blocked us ({status_of(response)}); {wikimedia.WANTS_CONTACT}")
        reply = self.read(response)
        if "query" not in reply:  # its errors come as HTTP 200
            raise Busy(f"answered with an error: {self.complaint(response)}")
        return [
            Hit(
                url=f"{base}/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}",
                title=title,
                snippet=html_text(item.get("snippet")),
            )
            for item in records(reply, "query", "search")
            if (title := text(item.get("title")))
        ]
