"""A home folder that the first release wrote, with what that release showed of it."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.chunks import parse

ARCHIVE = Path(__file__).with_name("homes") / "version-3.tar.xz"
WRITTEN_IN = "/home/ana"


@pytest.fixture
def shown(home, tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    (tmp_path / "old/home").rename(home)
    return json.loads((tmp_path / "old/shown.json").read_text("utf-8"))


def holds(now, then):
    """Whether all that was shown then is shown now. Fields may have been added."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_its_runs_memory_and_watches_open_whole(shown, cli):
    assert holds(parse(cli("runs", "--json").stdout), shown["runs"])
    for run_id, report in shown["reports"].items():
        assert holds(json.loads(cli("show", run_id, "--format", "json").stdout), report)
    found = parse(cli("memory", "search", "Nvidia revenue", "--json").stdout)
    assert [fact["text"] for fact in found[0]["facts"]] == [
        fact["text"] for fact in shown["memory"][0]["facts"]
    ]
    (watch,) = parse(cli("watch", "list", "--json").stdout)
    assert holds(watch, {k: v for k, v in shown["watches"][0].items() if k != "next_run"})


def test_its_tables_still_export_as_tables(shown, cli, tmp_path):
    run_id = next(r["id"] for r in shown["runs"] if "operating income" in r["question"])
    assert cli("show", run_id, "-o", tmp_path / "old.html").returncode == 0
    assert "<td>680985</td>" in (tmp_path / "old.html").read_text("utf-8")


def test_its_index_is_rebuilt_unasked(shown, cli, tmp_path):
    found = cli("find", "Nvidia gross margin", "--docs", tmp_path / "old/reports", "--json")
    assert found.returncode == 0 and not found.stderr
    assert "75.0%" in parse(found.stdout)[0]["text"]


def test_its_watch_finds_no_change_in_files_that_have_not_changed(shown, cli, home, tmp_path):
    with closing(sqlite3.connect(home / "store.sqlite3")) as store, store:
        for table, column in (("watches", "spec"), ("events", "data"), ("runs", "request")):
            store.execute(
                f"UPDATE {table} SET {column} = replace({column}, ?, ?)",
                (WRITTEN_IN, str(tmp_path / "old")),
            )
    (task,) = parse(cli("watch", "run", "margins", "--json").stdout)
    assert (task["status"], task["changes"]) == ("done", 0)
