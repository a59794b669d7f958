"""Videos on YouTube. Only a video's title and description are read."""

from deep_inquire.net.formats.fields import day, dig, html_text, records, text
from deep_inquire.search.engine import Engine, Search
from deep_inquire.types.evidence import Hit


class YouTube(Engine):
    label = "YouTube"
    needs = key_setting = "youtube_api_key"
    burst = 5
    per_day = 100
    quota_zone = "America/Los_Angeles"
    bad_key = "API key (?:not valid|expired)"
    spent_for_today = "quotaExceeded|dailyLimitExceeded|per ?day|exceeded your .{0,80}quota"

    def search(self, search: Search) -> list[Hit]:
        params = {
            "part": "snippet",
            "type": "video",
            "q": search.text,
            "publishedAfter": search.since and f"{search.since}T00:00:00Z",
            "publishedBefore": search.until and f"{search.until}T23:59:59Z",
            "key": self.key,
        }
        url = f"{self.settings.youtube_base_url}/youtube/v3/search"
        response = self.send(search, url, params=params)
        return [
            Hit(
                url=f"https://www.youtube.com/watch?v={video}",
                title=html_text(dig(item, "snippet", "title")),
                snippet=html_text(dig(item, "snippet", "description")),
                kind="video",
                author=text(dig(item, "snippet", "channelTitle")),
                published=day(dig(item, "snippet", "publishedAt")),
                readable=False,
            )
            for item in records(self.read(response), "items")
            if (video := text(dig(item, "id", "videoId")))
        ]
