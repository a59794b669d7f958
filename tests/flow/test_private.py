"""`ask`, on the private dataflow that it starts."""

import ipaddress
import os
import signal
from dataclasses import replace
from pathlib import Path

from tests.chunks import ending, parse, report
from tests.environment import EXAMPLES
from tests.processes import chunks_until, rest, start, wait_for, with_home
from tests.rig import LLM_KEY, QUESTION, SERPER_KEY

STAGES = [
    "Context Extraction",
    "Intent Analysis",
    "Source Evaluation",
    "Contradiction Check",
    "Preliminary Synthesis",
    "Think Summary",
]


def test_a_newcomer_gets_a_cited_report_from_the_examples_and_nothing_is_left(
    cli, home, tmp_path, monkeypatch
):
    (theirs := tmp_path / "user" / ".config" / "dora" / ".dora-token").parent.mkdir(parents=True)
    theirs.write_text("the token of the user's own dora")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("DORA_AUTH_TOKEN", theirs.read_text())
    question = "How did Apple's and Nvidia's revenue and margins change in fiscal 2025?"
    done = cli("ask", question, "--docs", EXAMPLES, "--no-web")
    assert done.returncode == 0, done.stderr
    assert all(
        fact in done.stdout for fact in ("$416.16 billion", "114.2%", "75.0%", "[1]", "nvidia.md")
    )
    assert with_home(home) == []
    assert list(Path().iterdir()) == list((home / "dataflows").iterdir()) == []
    assert [path for path in (tmp_path / "user").rglob("*") if path.is_file()] == [theirs]
    assert theirs.read_text() == "the token of the user's own dora"


def test_keys_stay_out_of_sight_and_sockets_on_loopback(rig, home, monkeypatch):
    secrets = {"LLM_API_KEY": LLM_KEY, "SERPER_API_KEY": SERPER_KEY}
    pairs = {name: rig.env()[name] for name in (*secrets, "LLM_BASE_URL", "SERPER_BASE_URL")}
    Path(".env.secret").write_text("".join(f"{k}={v}\n" for k, v in pairs.items()), "utf-16")
    for name in pairs:
        monkeypatch.delenv(name)
    rig.profile = replace(rig.profile, first_token_s=0.8)
    ask = start("ask", QUESTION, "--json")
    chunks = chunks_until(ask, lambda chunk: chunk["id"] == "2-0")

    processes = with_home(home)
    addresses = [c.laddr.ip for process in processes for c in process.net_connections("inet")]
    arguments = " ".join(part for process in processes for part in process.cmdline())
    written = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    chunks += rest(ask)

    assert len(processes) >= 9
    assert addresses and all(ipaddress.ip_address(a).is_loopback for a in addresses)
    assert b"serper-search" in written
    visible = f"{arguments} {written} {chunks} {ask.stderr.read()}"
    assert LLM_KEY not in visible and SERPER_KEY not in visible
    assert (ask.returncode, ending(chunks)["status"]) == (0, "complete")
    stages = list(dict.fromkeys((c["type"], c["metadata"]["stage"]) for c in chunks))
    assert stages[:6] == [("thinking", stage) for stage in STAGES]
    assert [kind for kind, _ in stages[6:]] == ["content"] * 3 + ["completion"]
    assert "/article/" in report(chunks)


def test_ctrl_c_cancels_the_run_and_its_model_calls(rig, home):
    rig.profile = replace(rig.profile, tokens_per_s=10, piece_tokens=1)
    ask = start("ask", QUESTION, "--json")
    wait_for(lambda: rig.requests("llm"))
    os.killpg(ask.pid, signal.SIGINT)
    assert (ending(rest(ask))["status"], ask.returncode) == ("cancelled", 130)
    wait_for(lambda: all(call.end for call in rig.requests("llm")), seconds=5)
    assert with_home(home) == []


def test_kill_9_leaves_no_process_and_resume_finishes_on_a_new_dataflow(rig, home, cli):
    rig.profile = replace(rig.profile, first_token_s=0.4)
    ask = start("ask", QUESTION, "--json")
    seen = chunks_until(ask, lambda chunk: chunk["id"] == "5-0")
    searches = len(rig.requests("search"))
    os.killpg(ask.pid, signal.SIGKILL)
    ask.wait()
    wait_for(lambda: not with_home(home))

    chunks = parse(cli("resume", "last", "--json").stdout)
    assert ending(chunks)["status"] == "complete"
    assert chunks[: len(seen)] == seen
    assert len(rig.requests("search")) == searches


def test_a_node_that_cannot_start_is_named_with_its_cause(cli, home):
    home.mkdir()
    (home / "sites.yaml").write_text("tiers: [")
    done = cli("ask", QUESTION, "--no-web", "--json")
    metadata = ending(parse(done.stdout))
    assert (done.returncode, metadata["status"]) == (1, "failed")
    assert "article-processor" in metadata["reason"] and "sites.yaml" in metadata["reason"]
    assert with_home(home) == []
