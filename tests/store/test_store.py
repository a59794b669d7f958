import json
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from deep_inquire import Settings, research
from deep_inquire.errors import StoreError, UsageError
from deep_inquire.planner.requests import new_request
from deep_inquire.store.database import MIGRATIONS, Database
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Options
from tests.chunks import ending, parse
from tests.environment import EXAMPLES

QUESTION = "How did Nvidia's margins change in fiscal 2025?"
ASK = ["ask", QUESTION, "--docs", EXAMPLES, "--no-web", "--in-process", "--json"]


def test_migrations_run_in_order_once_and_keep_what_was_stored(tmp_path):
    path, later = tmp_path / "old.sqlite3", tmp_path / "later.sql"
    later.write_text("ALTER TABLE runs ADD COLUMN stars INTEGER DEFAULT 3;\n")
    with closing(Database(path)) as old, old.transaction() as connection:
        connection.execute("INSERT INTO runs (id, question, request) VALUES ('a', 'Why?', '{}')")
    for _ in range(2):
        with closing(Database(path, [*MIGRATIONS, later])) as new:
            assert [tuple(r) for r in new.rows("SELECT question, stars FROM runs")] == [("Why?", 3)]


def test_a_migration_that_fails_changes_nothing(tmp_path):
    path, broken = tmp_path / "old.sqlite3", tmp_path / "broken.sql"
    broken.write_text("DROP TABLE journal;\nALTER TABLE absent ADD COLUMN x;\n")
    Database(path).close()
    with pytest.raises(StoreError, match="absent"):
        Database(path, [*MIGRATIONS, broken])
    with closing(Database(path)) as database:
        assert database.rows("SELECT * FROM journal") == []


def test_a_store_from_a_newer_version_is_refused_untouched(home, cli):
    home.mkdir()
    with closing(sqlite3.connect(path := home / "store.sqlite3")) as connection:
        connection.executescript("CREATE TABLE future (x); PRAGMA user_version = 999;")
    before = path.read_bytes()
    for done in (cli("runs"), cli(*ASK)):
        assert done.returncode == 1
        assert "newer Deep Inquire" in done.stderr and "Traceback" not in done.stderr
    assert path.read_bytes() == before


def test_several_processes_can_make_and_use_one_store_at_once(cli):
    command = [sys.executable, "-m", "deep_inquire", *map(str, ASK)]
    asks = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    ids = {ending(parse(ask.communicate()[0]))["run_id"] for ask in asks}
    listed = parse(cli("runs", "--json").stdout)
    assert {(run["id"], run["status"]) for run in listed} == {(i, "complete") for i in ids}


def test_a_disk_that_fills_gives_a_clear_error_and_damages_no_earlier_run(cli):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    earlier = research(QUESTION, docs=EXAMPLES, no_web=True)
    command = [sys.executable, "-m", "deep_inquire", *map(str, ASK)]
    full = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)

    metadata = ending(parse(full.stdout))
    assert metadata["status"] in ("failed", "partial")
    assert "disk" in metadata["reason"] and "Traceback" not in full.stderr
    assert (
        json.loads(cli("show", earlier.id, "--format", "json").stdout)["markdown"]
        == earlier.markdown
    )
    assert cli("resume", metadata["run_id"], "--in-process").returncode == 0


def test_a_run_is_found_by_the_start_of_its_id_and_can_be_deleted():
    first, second = (research(QUESTION, docs=EXAMPLES, no_web=True) for _ in range(2))
    with Store(Settings()) as store:
        assert [run.id for run in store.runs()] == [second.id, first.id]
        assert (store.find(first.id[:8]), store.find("last")) == (first.id, second.id)
        store.delete(first.id)
        assert store.events(first.id) == []
        with pytest.raises(UsageError, match="no run"):
            store.find(first.id)


def test_the_history_is_searched_by_words_in_any_order_case_or_accent():
    with Store(Settings()) as store:
        for question in ("Solar panel recycling", "L’ÉCONOMIE du Japon"):
            store.create(new_request(question, Options(), Settings()))
        for typed in ("solar recycling", "RECYCLING  solar", "économie", "l'economie"):
            assert len(store.runs(containing=typed)) == 1
        assert store.runs(containing="wind solar") == []
