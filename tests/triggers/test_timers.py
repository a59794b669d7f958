import plistlib
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from deep_inquire.errors import RunError
from deep_inquire.triggers.timers import make_timer

HOME = Path("/data/R&D 100%")
COMMAND = [sys.executable, "-m", "deep_inquire", "watch", "run", "--home", str(HOME)]


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    """A user's folder of its own, and stand-ins for the system's commands that log their calls."""
    (commands := tmp_path / "bin").mkdir()
    for name in ("systemctl", "launchctl", "schtasks"):
        (commands / name).write_text(f'#!/bin/sh\necho {name} "$@" >> {tmp_path}/calls\n')
        (commands / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(commands))
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    return tmp_path / "calls"


def test_print_changes_nothing_and_install_writes_what_it_showed(cli, calls, monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "s3cret")
    shown = cli("watch", "install", "--print", "--system", "systemd").stdout
    assert not calls.exists() and not Path.home().exists() and "s3cret" not in shown
    assert cli("watch", "install", "--system", "systemd").returncode == 0
    units = list(Path.home().glob(".config/systemd/user/*"))
    assert len(units) == 2 and all(unit.read_text() in shown for unit in units)
    assert calls.read_text().endswith("systemctl --user enable --now deep-inquire-watch.timer\n")


def test_each_system_gets_the_command_whole():
    service, _ = make_timer("systemd", HOME, 5).files.values()
    assert shlex.split(service.partition("ExecStart=")[2].replace("%%", "%")) == COMMAND
    [job] = make_timer("launchd", HOME, 5).files.values()
    assert plistlib.loads(job.encode())["ProgramArguments"] == COMMAND
    [task] = make_timer("windows", HOME, 5).files.values()
    arguments = ElementTree.fromstring(task.encode("utf-16")).findtext(".//{*}Arguments")
    assert shlex.split(arguments) == COMMAND[1:]


@pytest.mark.parametrize(("system", "call"), [("launchd", "load -w"), ("windows", "/Create")])
def test_the_other_systems_are_handed_their_file(system, call, calls, home):
    (timer := make_timer(system, home, 5)).install()
    [path] = timer.files
    assert path.exists() and call in calls.read_text() and str(path) in calls.read_text()


def test_a_system_that_refuses_is_quoted(tmp_path, home):
    (tmp_path / "bin/systemctl").write_text("#!/bin/sh\necho No bus >&2; exit 1\n")
    with pytest.raises(RunError, match="daemon-reload` failed: No bus"):
        make_timer("systemd", home, 5).install()
