"""Wikipedia's own search."""

from urllib.parse import quote

from deep_inquire.net.formats.fields import html_text, records, text
from deep_inquire.search.engine import Busy, Engine, Search
from deep_inquire.types.evidence import Hit


class Wikipedia(Engine):
    label = "Wikipedia"
    per_second = 10 / 60
    burst = 5
    per_day = 5000

    def search(self, search: Search) -> list[Hit]:
        base = self.settings.wikipedia_base_url
        params = {
            "action": "query",
            "list": "search",
            "srsearch": search.text,
            "srlimit": 5,
            "format": "json",
        }
        reply = self.read(self.send(search, f"{base}/w/api.php", params=params))
        if "query" not in reply:  # its errors come as HTTP 200
            raise Busy("answered with an error")
        return [
            Hit(
                url=f"{base}/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}",
                title=title,
                snippet=html_text(item.get("snippet")),
            )
            for item in records(reply, "query", "search")
            if (title := text(item.get("title")))
        ]
