from contextlib import closing

from deep_inquire.triggers.news import News
from deep_inquire.triggers.watches import Watches
from tests.servers.sec import SecServer
from tests.servers.site import reply
from tests.triggers.conftest import NOW, opened


def feed(*titles):
    items = "".join(
        f"<item><title>{title}</title><link>/story/{title.split()[-1]}</link></item>"
        for title in titles
    )
    return reply(f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>')


async def poll(queue, minutes):
    with closing(News(queue)) as news:
        return await news.poll(Watches(queue).all(), NOW + 60 * minutes)


def watch(queue, **source):
    Watches(queue).add({"name": "w", "topics": ["What is new with ferries?"], **source}, NOW)


async def test_new_entries_on_the_topic_make_one_alert_that_starts_from_them(site):
    with opened() as queue:
        watch(queue, feeds=[f"{site.url}/feed"])
        site.routes["/feed"] = feed("Ferry old")
        await poll(queue, 0)
        site.routes["/feed"] = feed("Ferry one", "Tennis final", "Ferry old")
        await poll(queue, 5)
        assert queue.unfinished() == [] and len(site.requests("/feed")) == 1
        await poll(queue, 10)
        site.routes["/feed"] = feed("Ferry two", "Ferry one")
        await poll(queue, 20)
        await poll(queue, 30)
        [task] = queue.unfinished()
        assert (task.kind, task.reason) == (
            "news_alert",
            "New in the feed at 127.0.0.1: “Ferry two”.",
        )
        assert task.options.urls == (f"{site.url}/story/two", f"{site.url}/story/one")


async def test_a_feed_goes_through_the_address_guard_and_its_token_is_not_shown(site, monkeypatch):
    monkeypatch.delenv("DEEP_INQUIRE_ALLOW_NETS")
    with opened() as queue:
        watch(queue, feeds=[f"{site.url}/s3cret/feed"])
        [error] = await poll(queue, 0)
        shown = Watches(queue).describe(Watches(queue).get("w"), NOW)
        assert "not a public address" in error and shown["errors"] == [error]
        assert site.seen == [] and "s3cret" not in str(shown)


async def test_a_broken_feed_is_reported_until_it_is_mended(site):
    with opened() as queue:
        watch(queue, feeds=[f"{site.url}/feed"])
        site.routes["/feed"] = reply("<html>Sign in</html>")
        assert "not an RSS or Atom feed" in (await poll(queue, 0))[0]
        site.routes["/feed"] = feed("Ferry old")
        assert await poll(queue, 10) == queue.unfinished() == []
        assert Watches(queue).describe(Watches(queue).get("w"), NOW)["errors"] == []


async def test_a_new_sec_filing_makes_an_alert(monkeypatch):
    def submissions(*forms):
        recent = {
            "form": forms,
            "accessionNumber": [f"1-25-{form}" for form in forms],
            "filingDate": ["2025-06-02"] * len(forms),
            "reportDate": [""] * len(forms),
            "primaryDocument": ["main.htm"] * len(forms),
        }
        return {"filings": {"recent": recent}}

    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        with opened() as queue:
            watch(queue, filings=["ACME", "Initech"])
            for minutes, forms in ((0, ["10-Q"]), (10, ["8-K", "4", "10-Q"])):
                sec.replies["/submissions/CIK0000000001.json"] = submissions(*forms)
                [error] = await poll(queue, minutes)
            [task] = queue.unfinished()
    assert "No listed company is called 'Initech'" in error
    assert task.reason == "New in the SEC's filings for ACME: “Acme 8-K, filed 2025-06-02”."
    assert task.options.urls == (f"{sec.url}/Archives/edgar/data/1/1258K/main.htm",)
