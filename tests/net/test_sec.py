"""One pace and one back-off for all who ask the SEC from a home folder."""

import subprocess
import sys

import pytest

from deep_inquire.net import Deadline, HttpClient, Refused, Throttled
from deep_inquire.net.limits import SharedRateLimit
from deep_inquire.net.sec import ask_sec
from deep_inquire.processor.web.fetcher import PageFetcher, Visit
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query
from tests.servers.site import reply

TOO_MANY = "<html><title>SEC.gov | Request Rate Threshold Exceeded</title>"
FILING = "/Archives/edgar/data/1/000000000125000008/a.htm"
TAKE_TURNS = """
import pathlib, sys
from deep_inquire.net.limits import Deadline, SharedRateLimit
rate = SharedRateLimit(pathlib.Path(sys.argv[1]), per_second=0.1)
for _ in range(20):
    list(rate.turn(Deadline(1000)))
"""


@pytest.fixture
def settings(site):
    return Settings(sec_base_url=site.url, sec_user_agent="Ann a@b.example", search_engines="edgar")


def get(settings):
    return ask_sec(HttpClient(settings), settings, settings.sec_base_url, guarded=False)


def test_processes_take_their_turns_from_one_queue(tmp_path):
    path = tmp_path / "rate"
    others = [subprocess.Popen([sys.executable, "-c", TAKE_TURNS, path]) for _ in range(2)]
    assert [process.wait() for process in others] == [0, 0]
    [(wait, _)] = SharedRateLimit(path, per_second=0.1).turn(Deadline(1000))
    assert 300 < wait <= 400
    path.write_text('{"due"')  # as a killed writer leaves it
    assert not list(SharedRateLimit(path, per_second=0.1).turn(Deadline(0)))


def test_one_who_is_waiting_for_a_turn_heeds_a_pause_that_begins_meanwhile(tmp_path):
    ours, theirs = (SharedRateLimit(tmp_path / "rate", per_second=0.01) for _ in range(2))
    list(theirs.turn(Deadline(0)))
    next(waiting := ours.turn(Deadline(150)))
    theirs.pause(600, "has blocked us")
    with pytest.raises(Throttled, match="has blocked us"):
        next(waiting)


@pytest.mark.parametrize(
    "refusal", [reply(TOO_MANY, 403), reply(TOO_MANY, 429), reply(status=429, retry_after="600")]
)
async def test_after_a_block_no_worker_asks_again(site, settings, refusal):
    from deep_inquire.finance.providers.base import Unavailable
    from deep_inquire.finance.providers.sec.edgar import Edgar

    site.routes["*"] = refusal
    waits = r"HTTP 4.*wait of (600|5\d\d) s"
    for _ in range(2):
        with pytest.raises(Unavailable, match=waits) as caught:
            Edgar(settings, HttpClient(settings)).companies()
        assert "SEC_USER_AGENT" not in str(caught.value)
    with pytest.raises(Throttled, match=waits):
        await PageFetcher(settings, HttpClient(settings)).fetch(site.url + FILING, Visit())
    found = await Searcher(settings).search(Query(question="Which 10-Ks mention tariffs?"))
    assert "wait of" in found.problems[0].message and len(site.seen) == 1


def test_a_missing_address_or_one_missing_file_blocks_nothing(site, settings):
    site.routes["*"] = reply(TOO_MANY, 403)
    with pytest.raises(Refused, match="Set SEC_USER_AGENT"):
        get(settings.model_copy(update={"sec_user_agent": "Ann"}))
    site.routes["*"] = reply("<Error><Code>AccessDenied</Code></Error>", 403)
    assert get(settings).status == 403
    site.routes["*"] = reply()
    assert get(settings).status == 200


@pytest.mark.parametrize("viewer", [f"ix?doc={FILING}", f"ixviewer/ix.html?x=1&doc={FILING}"])
async def test_the_filing_is_read_in_place_of_its_viewer(site, settings, viewer):
    site.routes[FILING] = reply("The filing")
    fetcher = PageFetcher(settings, HttpClient(settings))
    page = await fetcher.fetch(f"https://www.sec.gov/{viewer}", Visit())
    assert (page.url, page.body) == (f"https://www.sec.gov{FILING}", b"The filing")
