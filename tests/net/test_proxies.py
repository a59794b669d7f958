"""Proxies and VPNs. Names are looked up by a mock, and every server is on loopback."""

import os
import select
import socket
import socketserver
import threading

import pytest

from deep_inquire.net import HttpClient, HttpError, Refused
from deep_inquire.settings import Settings
from tests.servers.site import reply

FAKE = ["198.18.0.7", "fc00::7"]


@pytest.fixture
def socks(site, monkeypatch):
    """A SOCKS5 proxy that wants a password, and takes everyone to `site`. Gives what was asked."""
    asked = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            read, write = self.rfile.read, self.wfile.write
            read(read(2)[1])
            write(b"\5\2")
            login = read(read(2)[1]), read(read(1)[0])
            write(b"\1\0" if login == (b"ann", b"p@ss") else b"\1\1")
            if not (head := read(4)):
                return
            asked.append(read(read(1)[0]).decode() if head[3] == 3 else socket.inet_ntoa(read(4)))
            read(2)
            with socket.create_connection(("127.0.0.1", site.port)) as server:
                write(b"\5\0\0\1" + bytes(6))
                other = {server: self.connection, self.connection: server}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    site.routes["*"] = reply("read")
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        port = proxy.server_address[1]
        monkeypatch.setenv("ALL_PROXY", f"socks5://ann:p%40ss@127.0.0.1:{port}")
        yield asked
        proxy.shutdown()


def client(addresses, **settings):
    return HttpClient(Settings(**settings), resolver=lambda name: addresses)


def test_socks_is_given_the_checked_address_or_else_an_outside_name(socks, site):
    assert client([]).request("GET", "http://news.example/a").body == b"read"
    client(["127.0.0.2"], allow_nets="127.0.0.2/32").request("GET", "http://wiki.example/")
    for addresses, url in ((["127.0.0.2"], "http://wiki.example/"), ([], "http://wiki.internal/")):
        with pytest.raises(Refused):
            client(addresses).request("GET", url)
    assert socks == ["news.example", "127.0.0.2"]
    assert (site.seen[0].target, site.seen[0].headers["host"]) == ("/a", "news.example")


def test_a_wrong_proxy_is_named_by_its_variable_and_never_quoted(socks, site, monkeypatch):
    site.routes["*"] = reply(status=407)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for proxy in (
            os.environ["ALL_PROXY"].replace("p%40ss", "hunter2"),
            f"socks5://ann:hunter2@127.0.0.1:{closed.getsockname()[1]}",
            f"ann:hunter2@127.0.0.1:{closed.getsockname()[1]}",
            f"http://ann:hunter2@127.0.0.1:{site.port}",
            "http://ann:hunter2@nowhere.example:3128",
            "ftp://ann:hunter2@127.0.0.1",
            "http://ann:hunter2@[127.0.0.1",
        ):
            monkeypatch.setenv("ALL_PROXY", proxy)
            with pytest.raises(HttpError, match="ALL_PROXY") as caught:
                client([]).request("GET", "http://news.example/")
            assert "hunter2" not in str(caught.value)


def test_certificates_that_cannot_be_loaded_are_named_by_their_variable(site, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "missing.pem")
    with pytest.raises(Refused, match="REQUESTS_CA_BUNDLE"):
        client([]).request("GET", f"https://127.0.0.1:{site.port}/", guarded=False)


def test_a_fake_address_is_refused_until_the_user_allows_the_range(site, monkeypatch):
    connect, dialled = socket.create_connection, []

    def vpn(address, seconds):
        dialled.append(address[0])
        return connect(("127.0.0.1", site.port), seconds)

    monkeypatch.setattr(socket, "create_connection", vpn)
    site.routes["*"] = reply("read")
    with pytest.raises(Refused, match=r"fake-IP.*DEEP_INQUIRE_ALLOW_NETS=198\.18\.0\.0/15"):
        client(FAKE).request("GET", "http://news.example/")
    allowed = client(FAKE, allow_nets="198.18.0.0/15")
    for url in ("http://router.lan/", "http://intranet/", f"{site.url}/"):
        with pytest.raises(Refused):
            allowed.request("GET", url)
    assert allowed.request("GET", "http://news.example/").body == b"read"
    assert dialled == FAKE[:1]


def test_behind_a_vpn_its_proxy_is_given_outside_names_alone(socks):
    assert client(FAKE).request("GET", "http://news.example/").body == b"read"
    for url in ("http://router.lan/", f"http://{FAKE[0]}/"):
        with pytest.raises(Refused):
            client(FAKE).request("GET", url)
    assert socks == ["news.example"]
