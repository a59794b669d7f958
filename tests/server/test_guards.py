from dataclasses import replace

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.rig import QUESTION
from tests.server.conftest import SESSIONS

TOKEN = "correct-horse-battery"


def message(response):
    return response.json()["error"]["message"]


def test_listening_beyond_loopback_needs_a_token(cli):
    done = cli("serve", "--host", "0.0.0.0")
    assert done.returncode == 2 and "DEEP_INQUIRE_TOKEN" in done.stderr


def test_the_token_guards_every_route(serve):
    api = serve(token=TOKEN)
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    paths = api.get("/openapi.json", headers=bearer).json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    routes += [("post", "/mcp"), ("get", "/"), ("get", "/page/app.js"), ("get", "/openapi.json")]
    for method, path in routes:
        assert api.request(method, path, headers={"Authorization": "Bearer no"}).status_code == 401
    run = api.post(SESSIONS, json={"query": "Why?", "no_web": True}, headers=bearer).json()["id"]
    address = f"ws{api.url[4:]}{SESSIONS}/{run}/events"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, proxy=None)
    with connect(address, proxy=None, additional_headers=bearer) as websocket:
        assert run in websocket.recv()


def test_a_browser_trades_the_token_for_a_cookie_that_scripts_cannot_read(serve):
    api = serve(token=TOKEN)
    assert api.get("/", params={"token": "wrong"}).status_code == 401
    cookie = api.get("/", params={"token": TOKEN}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and TOKEN not in cookie
    assert api.get(SESSIONS).status_code == 200


def test_a_page_elsewhere_can_neither_start_nor_read_a_run(api):
    session = api.start("Why?", no_web=True)
    for headers in (
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Host": "evil.example"},
    ):
        assert api.post(SESSIONS, json={"query": "Why?"}, headers=headers).status_code == 403
        assert api.get(session, headers=headers).status_code == 403
        assert api.post("/mcp", json={}, headers=headers).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{api.url[4:]}{session}/events", origin="https://evil.example", proxy=None)
    assert len(api.get(SESSIONS, headers={"Origin": api.url}).json()) == 1
    assert "default-src 'none'" in api.get("/").headers["content-security-policy"]


def test_a_bad_request_gets_a_4xx_that_names_the_field(serve):
    api = serve(allow_nets=())
    bad = {
        "docs": ["/etc"],
        "llm_base_url": api.url,
        "folders": ["/etc"],
        "uploads": ["../.."],
        "urls": [api.url],
        "depth": "huge",
        "max_tokens": 0,
        "query": 7,
    }
    for field, value in bad.items():
        response = api.post(SESSIONS, json={"query": "Why?", field: value})
        assert response.status_code == 422 and message(response).startswith(field)
    broken = api.post(SESSIONS, content="{", headers={"Content-Type": "application/json"})
    assert broken.status_code == 422 and "JSON" in message(broken)
    for name in ("../x.md", ".env", "", "a\0.md"):
        assert api.post("/api/uploads", params={"name": name}, content=b"x").status_code == 422
    assert api.get(SESSIONS).json() == []


def test_large_bodies_and_uploads_get_413_with_or_without_a_length(serve, home):
    api = serve(serve_upload_mb=2, serve_uploads_total_mb=3)
    megabyte = b"x" * 2**20

    def upload(content):
        return api.post("/api/uploads", params={"name": "a.txt"}, content=content).status_code

    assert api.post(SESSIONS, content=megabyte * 2).status_code == 413
    assert api.post(SESSIONS, content=iter([megabyte] * 2)).status_code == 413
    assert (upload(megabyte * 3), upload(iter([megabyte] * 3))) == (413, 413)
    assert (upload(megabyte * 2), upload(megabyte * 2)) == (201, 413)
    assert len(list((home / "uploads").iterdir())) == 1


def test_too_many_runs_or_requests_get_429(serve, rig):
    rig.profile = replace(rig.profile, search_s=60)
    api = serve(serve_runs_at_once=1, serve_requests_a_minute=3)
    api.start(QUESTION)
    busy = api.post(SESSIONS, json={"query": QUESTION})
    assert (busy.status_code, busy.headers["retry-after"]) == (429, "5")
    assert 429 in [api.post(f"{SESSIONS}/none/cancel").status_code for _ in range(7)]
