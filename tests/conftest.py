import os
import runpy
import subprocess
import sys
from pathlib import Path

import hypothesis
import pytest

GUARD = Path(__file__).parent / "guard"
runpy.run_path(str(GUARD / "sitecustomize.py"))

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

DATA = os.environ.get("DEEP_INQUIRE_DATA")
USER_ENVIRONMENT = dict(os.environ)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home and working folder, and none of the user's keys or settings."""
    for name in list(os.environ):
        ours = name.startswith(("DEEP_INQUIRE_", "LLM_", "OPENAI_", "SERPER_", "SEC_"))
        if ours or name.upper().endswith(("_API_KEY", "_TOKEN", "_PROXY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEEP_INQUIRE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", str(GUARD))
    # Clients written in Rust or C go round the guard, but they obey a proxy that is not there.
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def data(request):
    """The folder of public data sets."""
    folder = request.config.invocation_params.dir / DATA if DATA else None
    if folder is None or not folder.is_dir():
        pytest.skip("DEEP_INQUIRE_DATA does not name the folder of public data sets")
    return folder.resolve()


@pytest.fixture
def cli():
    """Runs the real command, in the test's environment."""

    def run(*args, input=None, timeout=120):
        command = [sys.executable, "-m", "deep_inquire", *map(str, args)]
        return subprocess.run(
            command, input=input or "", capture_output=True, text=True, timeout=timeout
        )

    return run
