"""Private addresses are only judged here. Every connection goes to a server of the test's."""

import select
import shutil
import socket
import ssl
import subprocess

import pytest

from deep_inquire.net import HttpClient, Refused
from deep_inquire.net.guard import AddressGuard
from deep_inquire.settings import Settings
from tests.servers.site import Site, reply


@pytest.mark.parametrize(
    "address",
    [
        "10.0.0.1",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.169.254",
        "100.100.100.200",
        "168.63.129.16",
        "0.0.0.0",
        "::1",
        "224.0.0.1",
        "fd00:ec2::254",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "::a00:1",
    ],
)
def test_one_private_address_condemns_a_name(address):
    AddressGuard(()).check("a.example", ["93.184.216.34", "2606:4700::1111"])
    with pytest.raises(Refused, match="not a public address"):
        AddressGuard(()).check("a.example", ["93.184.216.34", address])


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "a.example"])
def test_loopback_is_refused_however_it_is_spelled(site, host):
    http = HttpClient(Settings(), resolver=lambda name: ["127.0.0.1"])
    http.request("GET", f"http://{host}:{site.port}/", guarded=False)  # leaves a connection open
    with pytest.raises(Refused, match="ALLOW_NETS"):
        http.request("GET", f"http://{host}:{site.port}/")
    assert len(site.seen) == 1


@pytest.mark.parametrize("guarded", [True, False])
def test_every_redirect_is_checked(site, guarded):
    http = HttpClient(Settings(allow_nets="127.0.0.1/32"))
    with Site("127.0.0.2") as private:
        for location in (private.url, "file:///notes.txt"):
            site.routes["*"] = reply(status=302, location=location)
            with pytest.raises(Refused):
                http.request("GET", site.url, guarded=guarded)
    assert private.seen == []


def test_the_connection_goes_to_the_address_that_was_checked(site):
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    http = HttpClient(Settings(allow_nets="127.0.0.1/32"), resolver=lambda name: next(answers))
    http.request("GET", f"http://rebind.example:{site.port}/")
    assert site.seen[0].headers["host"] == f"rebind.example:{site.port}"
    with pytest.raises(Refused):
        http.request("GET", f"http://rebind.example:{site.port}/")


@pytest.fixture
def secure_site(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is needed to make a certificate")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a.example -addext"
    extra = ["subjectAltName=DNS:a.example", "-keyout", key, "-out", cert]
    subprocess.run([*command.split(), *extra], check=True, capture_output=True)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(cert))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    with Site("127.0.0.3", tls=context) as running:
        running.routes["*"] = reply("safe")
        yield running


def tunnel(handler):
    host, port = handler.path.rsplit(":", 1)
    with socket.create_connection((host, int(port))) as server:
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        other = {server: handler.connection, handler.connection: server}
        while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
            other[ready].sendall(data)
    handler.close_connection = True


@pytest.mark.parametrize("proxied", [False, True])
def test_https_is_pinned_and_still_checks_the_name(site, secure_site, monkeypatch, proxied):
    monkeypatch.setenv("HTTPS_PROXY", site.url)
    monkeypatch.setenv("no_proxy", "other.example" if proxied else ".example")
    site.routes["*"] = tunnel
    http = HttpClient(Settings(allow_nets="127.0.0.3/32"), resolver=lambda name: ["127.0.0.3"])
    assert http.request("GET", f"https://a.example:{secure_site.port}/").body == b"safe"
    assert [seen.target for seen in site.seen] == [f"127.0.0.3:{secure_site.port}"] * proxied
    with pytest.raises(Refused, match="certificate"):
        http.request("GET", f"https://b.example:{secure_site.port}/")


def test_a_proxy_gets_outside_names_but_no_private_ones(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://ann:pw@127.0.0.1:{site.port}")
    known = {"inside.example": ["127.0.0.2"]}
    http = HttpClient(Settings(), resolver=lambda name: known.get(name, []))
    for url in ("http://inside.example/", "http://wiki.internal/", "http://intranet/"):
        with pytest.raises(Refused):
            http.request("GET", url)
    http.request("GET", "http://news.example/story")
    assert [seen.target for seen in site.seen] == ["http://news.example/story"]
    assert "proxy-authorization" in site.seen[0].headers
