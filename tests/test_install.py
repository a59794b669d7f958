"""`./run`'s choice of Python, and what differs on Windows as far as Linux can show it."""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path, PureWindowsPath

import pytest
from packaging.specifiers import SpecifierSet

from deep_inquire.text.paths import path_of, windows_name, windows_path
from tests.environment import ROOT

# It says what it is, and stops `./run` at the first step that would install anything.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && echo "{}" || {{ echo "chosen: ${{0##*/}}" >&2; exit 1; }}
"""


@pytest.fixture
def run(tmp_path):
    def run(pythons, **variables):
        (programs := tmp_path / "my programs").mkdir()
        for name in ("cat", "cksum", "dirname"):
            (programs / name).symlink_to(shutil.which(name))
        for name, says in pythons.items():
            (programs / name).write_text(PYTHON.format(says))
            (programs / name).chmod(0o755)
        for name in ("run", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, tmp_path)
        env = {"PATH": programs} | {name: programs / one for name, one in variables.items()}
        done = subprocess.run([tmp_path / "run", "true"], env=env, capture_output=True, text=True)
        assert done.returncode == 1
        [line] = done.stderr.splitlines()
        return line

    return run


@pytest.mark.parametrize(
    ("pythons", "said"),
    [
        ({"python3": "3.14.0 Linux x86_64", "python3.12": "3.12.3 Linux x86_64"}, ": python3.12"),
        ({"python3": "3.12.1 Darwin x86_64", "python3.13": "3.13.1 Darwin arm64"}, ": python3.13"),
        ({"python3": "3.14.0 Linux x86_64"}, "Install one"),
        ({"python3": "3.12.1 Darwin x86_64"}, "Intel Macs: use"),
        ({}, "Install one"),
    ],
)
def test_run_takes_a_python_that_has_wheels_or_says_what_to_do(run, pythons, said):
    assert said in run(pythons)


def test_run_takes_the_python_that_is_named(run):
    pythons = dict.fromkeys(("python3", "mine"), "3.12.3 Linux x86_64")
    assert run(pythons, PYTHON="mine") == "chosen: mine"


@pytest.mark.parametrize("version", [f"3.{minor}.0" for minor in range(10, 16)])
def test_run_and_the_package_accept_the_same_versions(run, version):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    is_chosen = run({"python3": f"{version} Linux x86_64"}).startswith("chosen")
    assert is_chosen == (version in SpecifierSet(project["requires-python"]))


@pytest.mark.parametrize(
    "path", [r"C:\Users\Zoë\Q1 #2 100%.pdf", r"d:\年报.csv", r"\\server\share\10-K.pdf"]
)
def test_a_windows_file_is_found_again_from_its_url(path):
    assert PureWindowsPath(windows_path(PureWindowsPath(path).as_uri())) == PureWindowsPath(path)


def test_a_name_that_is_not_utf_8_is_found_again_from_its_url():
    path = Path(os.fsdecode(b"/files/r\xe9sum\xe9?.md"))
    assert path_of(path.as_uri()) == path


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("Q1: why?.pdf", "Q1_ why_.pdf"),
        ("nul.csv", "_nul.csv"),
        ("COM1", "_COM1"),
        ("notes.", "notes_"),
        ("console.md", "console.md"),
    ],
)
def test_an_upload_gets_a_name_that_windows_can_store(name, kept):
    assert windows_name(name) == kept


def test_nothing_outside_the_dataflow_uses_what_windows_lacks():
    lacking = re.compile(
        r"^\s*(?:import|from) (?:fcntl|grp|pwd|resource|termios|tty)\b|add_signal_handler"
        r"|\bos\.(?:fork|killpg|setsid|getuid)\b|\bsignal\.SIG(?:KILL|HUP|ALRM|PIPE|USR)"
        r"|:%-[dmH]|\b(?:read|write)_text\(\)",  # the last takes the console's code page
        re.MULTILINE,
    )
    source = ROOT / "deep_inquire"
    files = set(source.rglob("*.py")) - set((source / "flow").rglob("*.py"))
    assert [(file, used) for file in files for used in lacking.findall(file.read_text())] == []
