import subprocess
import sys
from pathlib import Path

from tests.rig import Fault


def test_schemathesis_finds_no_server_error(serve, rig):
    rig.faults.add(Fault.SEARCH_EMPTY)
    api = serve(serve_requests_a_minute=100_000, allow_nets=(), max_iterations=1)
    api.events(session := api.start("Why?", no_web=True))
    Path("schemathesis.toml").write_text(
        f'[[operations]]\ninclude-path-regex = "/(events|full|report|export)$"\n'
        f'parameters = {{ id = "{session.rpartition("/")[2]}" }}\n'
    )
    command = [Path(sys.executable).parent / "schemathesis", "run", f"{api.url}/openapi.json"]
    options = "--checks not_a_server_error --phases fuzzing --max-examples 8 --seed 1 --no-color"
    done = subprocess.run([*command, *options.split()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
