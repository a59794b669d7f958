import json
import os
import runpy
import subprocess
import sys

import hypothesis
import pytest

from tests.environment import GUARD, isolate
from tests.rig import Reply, Rig

runpy.run_path(str(GUARD / "sitecustomize.py"))

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

DATA = os.environ.get("DEEP_INQUIRE_DATA")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home and working folder, and none of the user's keys or settings."""
    return isolate(monkeypatch, tmp_path)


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


@pytest.fixture
def rig(monkeypatch):
    """The rig, with the product pointed at it. `rig.says` scripts its answers by schema title."""

    def responder(chat):
        if (said := rig.says.get(chat.title)) is None:
            return None
        said = said(chat) if callable(said) else said
        if isinstance(said, Reply):
            return said
        return Reply(said if isinstance(said, str) else json.dumps(said))

    with Rig(responder) as rig:
        rig.says = {}
        monkeypatch.setenv("DEEP_INQUIRE_MEMORY", "false")  # a repeated question searches again
        for name, value in rig.env().items():
            monkeypatch.setenv(name, value)
        yield rig


@pytest.fixture
def no_model(rig, monkeypatch):
    for name in ("LLM_API_KEY", "LLM_BASE_URL", "LLM_MODEL_NAME"):
        monkeypatch.delenv(name)
    return rig
