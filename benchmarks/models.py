"""Whole runs with default settings against stand-ins for slow and rationed model servers.

The waits are of their real length, so this takes some minutes, nearly all of them idle.

Usage: python -m benchmarks.models [--dora] [NAME...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from tests.chunks import ending, parse
from tests.rig import QUESTION
from tests.servers.models import Gemini, Groq, LlamaCpp, Ollama, Vllm

SERVERS = {
    "silent": lambda: Gemini(pages=4, silent_s=62, thought_tokens=478),
    "gemini": lambda: Gemini(pages=4, requests_a_minute=5, thought_tokens=478),
    "groq": lambda: Groq(pages=4),
    "ollama": lambda: Ollama(pages=4, load_s=30, keeps=2050),
    "llama.cpp": lambda: LlamaCpp(pages=4, loading_replies=12, context=8192),
    "vllm": lambda: Vllm(pages=4, thought="Let me think about the evidence. " * 150),
}


def run(name, flags):
    command = [
        sys.executable,
        "-m",
        "deep_inquire",
        "ask",
        QUESTION,
        "--depth",
        "shallow",
        "--json",
    ]
    with SERVERS[name]() as server, tempfile.TemporaryDirectory() as home:
        environment = os.environ | server.env() | {"DEEP_INQUIRE_HOME": home}
        started = time.monotonic()
        done = subprocess.run([*command, *flags], env=environment, capture_output=True, text=True)
        end = ending(parse(done.stdout))
    result = {
        "server": name,
        "status": end["status"],
        "seconds": round(time.monotonic() - started),
        "calls": len(server.requests("llm")),
        "refused": len(server.refused),
        "told": [line for line in done.stderr.splitlines() if line.startswith(("Waiting", "!"))],
        "reasoning shown": "Let me think" in done.stdout,
    }
    print(json.dumps(result), flush=True)
    return end["status"] == "complete" and not result["reasoning shown"]


def main(arguments):
    names = [name for name in arguments if name != "--dora"] or SERVERS
    flags = [] if "--dora" in arguments else ["--in-process"]
    with ThreadPoolExecutor(len(names)) as pool:
        return all(list(pool.map(lambda name: run(name, flags), names)))


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
