"""The process that starts a private dataflow, and ends all of it when its input closes."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from pathlib import Path

import psutil
import yaml

from deep_inquire.flow.private import READY, TRANSPORT
from deep_inquire.store.home import node_logs

START_SECONDS = 120.0
_KEPT_LOGS = 20
_ERROR_LINE = re.compile(r'"msg":("[\w.]*Error: (?:[^"\\]|\\.)*")')


class StartError(Exception):
    pass


def dora_environment() -> dict[str, str]:
    """Finds our nodes whatever is on PATH, and keeps dora off multicast and its metrics port."""
    return os.environ | {
        "PATH": os.pathsep.join((sysconfig.get_path("scripts"), os.environ.get("PATH", ""))),
        "VIRTUAL_ENV": sys.prefix,
        "DORA_ZENOH_MULTICAST": "off",
        "OTEL_METRIC_EXPORT_INTERVAL": "31536000000",
        "RUST_BACKTRACE": "0",
    }


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as sockets:
        held = [sockets.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def start(dataflow: Path, folder: Path) -> int:
    coordinator_port, daemon_port = free_ports(2)
    # The user's own DORA_ settings name their coordinator, its token and their other machines.
    inherited = {n: v for n, v in dora_environment().items() if not n.startswith("DORA_")}
    environment = inherited | {
        "DORA_ZENOH_MULTICAST": "off",
        "DORA_COORDINATOR_ADDR": "127.0.0.1",
        "DORA_COORDINATOR_INTERFACE": "127.0.0.1",
        "DORA_COORDINATOR_PORT": str(coordinator_port),
        **TRANSPORT,
        "DORA_NODE_SHM_POOL_SIZE": "0",
        "PYTHONIOENCODING": "utf-8",  # dora reads what nodes print as that, on Windows too
    }
    # The coordinator copies its token to the user's configuration folder, over their own dora's.
    # These move that folder on Linux, macOS and Windows. The daemon, and so the nodes, keep them.
    apart = environment | dict.fromkeys(("XDG_CONFIG_HOME", "HOME", "USERPROFILE"), str(folder))
    dora = shutil.which("dora", path=environment["PATH"])
    if dora is None:
        raise StartError("the `dora` command is not installed (package dora-rs-cli).")
    _copy_with_full_paths(dataflow, folder, environment["PATH"])
    output = folder / "dora.txt"

    def spawn(*arguments: str) -> subprocess.Popen[bytes]:
        with output.open("ab") as log:
            return subprocess.Popen(
                [dora, *arguments],
                cwd=folder,
                env=environment if arguments[0] == "daemon" else apart,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    coordinator = spawn("coordinator", "--store", "memory", "--auth", "--quiet")
    _wait_for_port(coordinator_port, coordinator, output)
    daemon = spawn(
        "daemon", f"--local-listen-port={daemon_port}", "--zenoh-no-multicast", "--quiet"
    )
    _wait_for_port(daemon_port, daemon, output)
    # The daemon listens a moment before the coordinator knows of it.
    for _ in range(20):
        output.write_bytes(b"")
        if spawn("start", dataflow.name, "--detach").wait() == 0:
            return daemon_port
        if b"daemon" not in output.read_bytes().lower():
            break
        time.sleep(0.1)
    raise StartError(_cause(output))


def _copy_with_full_paths(dataflow: Path, folder: Path, search_path: str) -> None:
    """dora looks a bare name up with `uv run`, which installs any project above the folder."""
    flow = yaml.safe_load(dataflow.read_text("utf-8"))
    for node in flow["nodes"]:
        if node["path"] != "dynamic" and not os.path.dirname(node["path"]):
            if (program := shutil.which(node["path"], path=search_path)) is None:
                raise StartError(f"the program of the node {node['id']} is not installed.")
            node["path"] = os.path.abspath(program)
    (folder / dataflow.name).write_text(yaml.safe_dump(flow), "utf-8")


def _wait_for_nodes(dataflow: Path, folder: Path, first: str) -> None:
    """`dora start` returns once the nodes are spawned, which is seconds before they can work."""
    nodes = yaml.safe_load(dataflow.read_text("utf-8"))["nodes"]
    waiting = {node["id"] for node in nodes if node["path"] != "dynamic"}
    deadline = time.monotonic() + START_SECONDS
    while first in waiting if first else waiting:
        if time.monotonic() > deadline:
            raise StartError(f"{', '.join(sorted(waiting))} took over {START_SECONDS:g} s.")
        time.sleep(0.03)
        for node in sorted(waiting):
            said = "".join(map(_text_of, folder.glob(f"out/*/log_{node}.*")))
            if error := _ERROR_LINE.search(said):
                raise StartError(f"{node} said: {json.loads(error[1]).splitlines()[0]}")
            if READY in said:
                waiting.remove(node)


def _wait_for_port(port: int, process: subprocess.Popen[bytes], output: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise StartError(_cause(output))


def _text_of(log: Path) -> str:
    return log.read_text("utf-8", errors="replace")


def _cause(output: Path) -> str:
    said = _text_of(output).partition("Location:")[0]
    return " ".join(said.split())[-400:] or "dora said nothing."


def end_everything() -> None:
    """Nodes keep nothing that they cannot lose, so there is no need to wait for them."""
    while children := psutil.Process().children(recursive=True):
        # Stopped first, or the daemon would restart each node as it died.
        for act in (psutil.Process.suspend, psutil.Process.kill):
            children = list({*children, *psutil.Process().children(recursive=True)})
            for child in children:
                with contextlib.suppress(psutil.NoSuchProcess):
                    act(child)
        psutil.wait_procs([child for child in children if _is_ours(child)], timeout=5)
        for child in children:
            _wait_until_dead(child)


def _is_ours(process: psutil.Process) -> bool:
    try:
        return process.ppid() == os.getpid()
    except psutil.NoSuchProcess:
        return False


def _wait_until_dead(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.005)


def keep_logs(folder: Path, logs: Path) -> None:
    said = "".join(map(_text_of, folder.glob("out/*/log_*")))
    if "Traceback" in said or '"level":"error"' in said.lower():
        (logs / f"nodes-{time.strftime('%Y%m%d-%H%M%S')}.jsonl").write_text(said, "utf-8")
        for old in node_logs(logs)[:-_KEPT_LOGS]:
            old.unlink(missing_ok=True)


def main(dataflow: Path, scratch: Path, logs: Path, first: str) -> None:
    def report() -> None:
        try:
            port = start(dataflow, folder)
            for awaited in dict.fromkeys((first, "")):
                _wait_for_nodes(dataflow, folder, awaited)
                print(json.dumps({"port": port}), flush=True)
        except (StartError, OSError) as error:
            print(json.dumps({"error": str(error)}), flush=True)

    folder = Path(tempfile.mkdtemp(dir=scratch))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        threading.Thread(target=report, daemon=True).start()
        sys.stdin.read()
    finally:
        end_everything()
        keep_logs(folder, logs)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    dataflow, scratch, logs = map(Path, sys.argv[1:4])
    main(dataflow, scratch, logs, sys.argv[4])
