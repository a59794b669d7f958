"""The main job against a real llama.cpp server. It tests the protocol and our guards, not prose.

It runs when `llama-server` is on PATH and TEST_GGUF names a model's file. SmolLM2-135M-Instruct
is enough, and takes a few minutes on one thread.
"""

import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.chunks import ending, parse
from tests.processes import wait_for

pytestmark = [
    pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH"),
    pytest.mark.skipif("TEST_GGUF" not in os.environ, reason="TEST_GGUF names no model's file"),
    pytest.mark.timeout(1500),
]
NOTES = """# The Kestrel drone

The Kestrel is a survey drone made by Halvorsen Systems in Bergen. It flies for 42 minutes.

Halvorsen Systems recalled the Kestrel in March 2024, because its battery overheated in damp air.
"""


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def llama(monkeypatch):
    """It is handed over while it may still be loading, with a context that the client must find."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    flags = f"--port {port} --ctx-size 2048 --threads 1 --device none".split()
    command = ["llama-server", "--model", os.environ["TEST_GGUF"], *flags]
    with open("llama.log", "w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            wait_for(lambda: is_listening(port))
            monkeypatch.setenv("LLM_BASE_URL", f"http://127.0.0.1:{port}/v1")
            yield
        finally:
            server.kill()


def test_doctor_passes_and_a_question_gets_a_checked_report(llama, cli):
    doctor = cli("doctor", "--no-web", "--json", timeout=400)
    print(doctor.stdout, doctor.stderr)
    assert [c["status"] for c in parse(doctor.stdout) if c["name"] == "model"] == ["ok"] * 3
    assert "a context of 2,048 tokens" in doctor.stdout

    Path("notes.md").write_text(NOTES)
    flags = ("--docs", "notes.md", "--no-web", "--depth", "shallow", "--json")
    done = cli("ask", "Why was the Kestrel recalled?", *flags, timeout=1000)

    metadata = ending(parse(done.stdout))
    stored = json.loads(cli("show", "last", "--format", "json").stdout)
    print(done.stderr, metadata, stored["markdown"], sep="\n")
    assert metadata["status"] in ("complete", "partial")
    assert not re.search("The model server|Internal error", metadata.get("reason", ""))
    assert metadata["usage"]["completion_tokens"] > 0 and "notes.md" in stored["markdown"]
    unsupported = [claim for claim in stored["claims"] if claim["verdict"] == "unsupported"]
    assert stored["markdown"].count("[unverified]") >= len(unsupported)
