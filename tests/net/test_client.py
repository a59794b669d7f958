import gzip
import os
import time
from email.utils import formatdate

import pytest

from deep_inquire.net import Deadline, HttpClient, HttpError, RateLimit, Refused, TimedOut, TooLarge
from deep_inquire.net.cache import DiskCache
from deep_inquire.settings import Settings
from tests.servers.site import Site, hang, in_turn, reply, trickle


@pytest.fixture
def http():
    return HttpClient(Settings(allow_nets="127.0.0.0/8"))


def test_one_connection_serves_many_requests_with_no_cookie_or_referrer(http, site):
    site.routes["/a"] = reply(status=302, location="/b", set_cookie="id=1")
    site.routes["/b"] = reply(gzip.compress(b'{"n": 1}'), content_encoding="gzip")
    for _ in range(2):
        response = http.request("GET", f"{site.url}/a")
    assert (response.url, response.json()) == (f"{site.url}/b", {"n": 1})
    assert len({seen.client_port for seen in site.seen}) == 1
    assert not any({"cookie", "referer"} & seen.headers.keys() for seen in site.seen)
    assert site.seen[0].headers["user-agent"].startswith("DeepInquire/")


@pytest.mark.parametrize(
    "route",
    [hang, trickle(b"HTTP/1.1 200 OK\r\nX-Slow: "), trickle(b"HTTP/1.1 200 OK\r\n\r\n")],
    ids=["silent", "slow headers", "slow body"],
)
def test_the_deadline_covers_the_whole_exchange(http, site, route):
    site.routes["*"] = route
    with pytest.raises(TimedOut):
        http.request("GET", site.url, deadline=0.3)


def test_the_size_limit_counts_the_body_after_decompression(http, site):
    site.routes["*"] = reply(gzip.compress(bytes(5_000_000)), content_encoding="gzip")
    with pytest.raises(TooLarge, match="1 MB"):
        http.request("GET", site.url, max_bytes=1_000_000)


def test_a_body_cut_short_is_an_error(http, site):
    def cut(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf")
        handler.close_connection = True

    site.routes["*"] = cut
    with pytest.raises(HttpError, match="cut short"):
        http.request("GET", site.url)


def test_a_key_follows_no_redirect_to_another_origin(http, site):
    with Site("127.0.0.2") as other:
        site.routes["*"] = reply(status=307, location=other.url)
        http.request("GET", site.url, headers={"X-API-KEY": "secret"})
    assert "x-api-key" in site.seen[0].headers
    assert "x-api-key" not in other.seen[0].headers


def test_a_redirect_loop_ends(http, site):
    site.routes["*"] = reply(status=302, location="/again")
    with pytest.raises(Refused, match="redirects more than"):
        http.request("GET", site.url)


@pytest.mark.parametrize("key", ["secret", "secret\nline", "secret€"])
def test_errors_hold_no_key(http, key):
    with Site() as closed:
        pass
    with pytest.raises(HttpError) as caught:
        http.request("GET", closed.url, params={"key": key}, headers={"X-Key": key})
    assert "secret" not in str(caught.value)


def test_only_good_replies_are_cached_and_they_outlive_the_client(site):
    site.routes["*"] = in_turn(reply("down", 500), reply("over limit"), reply("good"))
    options = {"cache_for": 60, "cache_if": lambda r: b"limit" not in r.body, "guarded": False}
    replies = [HttpClient(Settings()).request("GET", site.url, **options) for _ in range(4)]
    assert [r.from_cache for r in replies] == [False, False, False, True]
    assert replies[-1].body == b"good"


def test_the_cache_keeps_to_its_size_and_survives_damage(tmp_path):
    cache = DiskCache(tmp_path / "cache", max_bytes=100_000)
    for n in range(60):
        cache.put(str(n), os.urandom(5000))
    files = list((tmp_path / "cache").iterdir())
    assert sum(file.stat().st_size for file in files) <= 100_000
    assert cache.get("0", 60) is None and cache.get("59", 60) and cache.get("59", -1) is None
    for file in files:
        file.write_bytes(b"damaged")
    assert cache.get("59", 60) is None


def test_a_rate_limit_spaces_turns_after_its_burst():
    rate = RateLimit(per_second=0.01, burst=2)
    turns = [[wait for wait, _ in rate.turn(Deadline(150))] for _ in range(3)]
    assert turns == [[], [], [pytest.approx(100, abs=5)]]
    with pytest.raises(TimedOut, match="rate limit"):
        next(rate.turn(Deadline(150)))


def test_retry_after_may_be_a_date(http, site):
    site.routes["*"] = reply(status=429, retry_after=formatdate(time.time() + 100, usegmt=True))
    assert http.request("GET", site.url).retry_after == pytest.approx(100, abs=10)
