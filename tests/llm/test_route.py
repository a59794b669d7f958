"""Proxies and certificates. The model's host does not exist, so only a proxy can lead to it."""

import socket
import ssl
import subprocess

import pytest

from deep_inquire.llm import ModelError
from tests.llm.scripted import Scripted, read, refusal, text
from tests.rig.exchange import Exchange

ELSEWHERE = "http://model.test/v1"


class AfterSocks(Exchange):
    """Answers a SOCKS5 handshake, and then plays the server that was asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.rig.asked_for = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2]
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


async def test_a_socks_proxy_is_used(connect, monkeypatch):
    with Scripted(text("Fine.")) as proxy:
        proxy._servers[0].RequestHandlerClass = AfterSocks
        monkeypatch.setenv("all_proxy", proxy.url.replace("http", "socks5"))
        client, _ = connect(text("Direct."), llm_base_url=ELSEWHERE)
        assert (await read(client), proxy.asked_for) == ("Fine.", b"model.test")


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("socks://me:hunter2@127.0.0.1:{closed}", "HTTP_PROXY must be a URL"),
        ("http://me:hunter2@127.0.0.1:port", "HTTP_PROXY must be a URL"),
        ("me:hunter2@127.0.0.1:{closed}", "unreachable.*Check HTTP_PROXY"),
        ("http://me:hunter2@127.0.0.1:{open}", "password in HTTP_PROXY"),
    ],
)
async def test_a_wrong_proxy_is_named(connect, monkeypatch, proxy, cause):
    monkeypatch.setattr("deep_inquire.llm.faults._OUTAGE_RETRIES", 0)
    with socket.socket() as unused, Scripted(refusal(407, "hunter2 is wrong")) as strict:
        unused.bind(("127.0.0.1", 0))
        ports = {"closed": unused.getsockname()[1], "open": strict.url.rpartition(":")[2]}
        monkeypatch.setenv("HTTP_PROXY", proxy.format(**ports))
        client, _ = connect(text("Direct."), llm_base_url=ELSEWHERE)
        with pytest.raises(ModelError, match=cause) as caught:
            await read(client)
    assert "hunter2" not in str(caught.value)


async def test_a_networks_own_certificates_are_asked_for_and_used(connect, monkeypatch, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "ed25519",
        "-nodes",
        "-days",
        "1",
        "-subj",
        "/CN=rig",
        "-addext",
    ]
    command += ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cert, key)
    with Scripted(text("Fine.")) as server:
        [listener] = server._servers
        accept = listener.get_request
        listener.get_request = lambda: (tls.wrap_socket(accept()[0], server_side=True), None)
        url = f"{server.url}/v1".replace("http", "https")

        async def read_with(bundle):
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(bundle))
            return await read(connect(text("Other."), llm_base_url=url)[0])

        with pytest.raises(ModelError, match=r"not trusted.*REQUESTS_CA_BUNDLE"):
            await read_with("")
        with pytest.raises(ModelError, match="REQUESTS_CA_BUNDLE names no file"):
            await read_with(tmp_path / "missing.pem")
        assert await read_with(cert) == "Fine."
