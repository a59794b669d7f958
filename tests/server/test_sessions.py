import json
import socket
from dataclasses import replace

from websockets.sync.client import connect

from tests.chunks import ending, parse, report
from tests.environment import EXAMPLES
from tests.processes import wait_for
from tests.rig import QUESTION
from tests.server.conftest import SESSIONS

NVIDIA = "What was Nvidia's gross margin in fiscal 2025?"


def added(node_id):
    return lambda event: event["data"].get("node_id") == node_id


def test_a_session_is_listed_read_exported_and_deleted(api, cli):
    session = api.start(QUESTION, depth="surface")
    api.events(session)
    whole = api.get(f"{session}/full").json()
    assert whole == json.loads(cli("show", whole["id"], "--format", "json").stdout)
    assert api.get(session).json()["status"] == "complete"
    assert [run["id"] for run in api.get(SESSIONS, params={"q": "revenue"}).json()] == [whole["id"]]
    assert api.get(SESSIONS, params={"q": "octopus"}).json() == []
    assert api.get(f"{session}/nodes/step-1").json()["output"]["passages"]
    assert api.get(f"{session}/nodes/step-99").status_code == 404
    assert api.get(f"{session}/export", params={"format": "pdf"}).content.startswith(b"%PDF")
    assert api.delete(session).status_code == 204
    assert api.get(session).status_code == 404
    assert api.get("/healthz").json() == {"status": "ok"}


def test_a_client_that_reconnects_gets_exactly_the_rest_and_the_run_goes_on(api, rig):
    rig.profile = replace(rig.profile, search_s=0.5)
    session = api.start(QUESTION, depth="shallow")
    first = api.events(session, until=added("step-2"))
    last = first[-1]["seq"]
    with connect(f"ws{api.url[4:]}{session}/events?after={last}", proxy=None) as websocket:
        by_socket = [json.loads(message) for message in websocket]
    by_header = api.events(session, headers={"Last-Event-ID": str(last)})
    assert by_socket == by_header == api.events(session, params={"after": last})
    assert first + by_socket == api.events(session)
    tree = {e["data"]["node_id"]: e["data"] for e in first + by_socket if "TREE" in e["kind"]}
    assert tree == {node["node_id"]: node for node in api.get(session).json()["tree"]}
    assert api.get(session).json()["status"] == "complete"


def test_a_client_that_reads_nothing_holds_up_no_one(api):
    session = api.start(QUESTION, depth="shallow")
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect((api.base_url.host, api.base_url.port))
        stalled.sendall(f"GET {session}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        chunks = [event["data"] for event in api.events(session) if event["kind"] == "CHUNK"]
    assert ending(chunks)["status"] == "complete"


def test_a_session_can_be_cancelled_and_resumed(api, rig):
    quick, rig.profile = rig.profile, replace(rig.profile, search_s=60)
    session = api.start(QUESTION, depth="surface")
    wait_for(lambda: rig.requests("search"))
    assert api.post(f"{session}/cancel").status_code == 202
    assert api.events(session)[-1]["data"]["metadata"]["status"] == "cancelled"
    assert api.post(f"{session}/cancel").status_code == 409
    rig.profile = quick
    assert api.post(f"{session}/resume").status_code == 202
    api.events(session)
    assert api.get(session).json()["status"] == "complete"


def test_a_plan_is_edited_and_then_one_branch_is_stopped_and_another_deepened(api, rig):
    rig.profile = replace(rig.profile, search_s=1.5)
    session = api.start(QUESTION, depth="shallow", review=True)
    api.events(session, until=lambda event: event["kind"] == "PLAN_PROPOSED")
    api.post(f"{session}/plan", json={"sub_questions": ["Apple pricing", "Microsoft hiring"]})
    api.events(session, until=added("tool-2-1"))
    api.post(f"{session}/nodes/step-2/stop")
    api.post(f"{session}/nodes/step-1/deepen")
    api.events(session)
    stored = api.get(session).json()
    tree = {node["node_id"]: node for node in stored["tree"]}
    assert (tree["step-2"]["title"], tree["step-2"]["status"]) == ("Microsoft hiring", "cancelled")
    assert tree["step-3"]["parent_id"] == "step-1"
    assert stored["status"] == "complete"


def test_documents_come_by_upload_or_from_a_listed_folder(no_model, serve, home):
    api = serve(serve_folders={"notes": EXAMPLES})
    file = (EXAMPLES / "nvidia.md").read_bytes()
    upload = api.post("/api/uploads", params={"name": "my notes.md"}, content=file).json()["id"]
    uploaded = api.start(NVIDIA, uploads=[upload], no_web=True)
    for session in (uploaded, api.start(NVIDIA, folders=["notes"], no_web=True)):
        api.events(session)
        assert "75.0%" in api.get(session).json()["markdown"]
    api.delete(uploaded)
    assert list((home / "uploads").iterdir()) == []
    assert (EXAMPLES / "nvidia.md").exists()


def test_ask_and_monitor_use_the_server_with_its_token(no_model, serve, cli, monkeypatch, tmp_path):
    url = serve(token="correct-horse-battery").url
    monkeypatch.setenv("DEEP_INQUIRE_HOME", str(tmp_path / "client"))
    ask = ("ask", NVIDIA, "--server", url, "--docs", EXAMPLES, "--no-web", "--json")
    refused = cli(*ask)
    assert refused.returncode == 2 and "DEEP_INQUIRE_TOKEN" in refused.stderr
    monkeypatch.setenv("DEEP_INQUIRE_TOKEN", "correct-horse-battery")
    chunks = parse(cli(*ask).stdout)
    assert "75.0%" in report(chunks)
    assert (
        parse(cli("monitor", ending(chunks)["run_id"], "--server", url, "--json").stdout) == chunks
    )
    assert not (tmp_path / "client" / "store.sqlite3").exists()
