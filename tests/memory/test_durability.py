import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deep_inquire.errors import StoreError, UsageError
from tests.environment import ROOT
from tests.memory.reports import lesson, topic_names

WRITER = """
import itertools, sys
from deep_inquire.memory import Memory
from deep_inquire.settings import Settings
from tests.memory.reports import lesson

for n in itertools.count():
    name = f"Plant{sys.argv[1]}x{n}"
    facts = (f"{name} made {k + 20} tons in {1950 + k}." for k in range(30))
    Memory(Settings()).learn(lesson(f"Output of {name}", *facts))
    print(f"Output of {name}", flush=True)
"""


def kayaks():
    return lesson("History of kayaks", "Kayaks were first built from driftwood.")


def drones():
    return lesson("Uses of drones", "Drones inspect <b>bridges</b> and ![x](http://x.example).")


def test_the_file_has_its_six_sections_and_outside_text_is_inert(memory):
    memory.learn(drones())
    text = (memory.folder / "MEMORY.md").read_text()
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [
        "Knowledge base",
        "Research history",
        "Source library",
        "Knowledge gaps",
        "Confidence map",
        "Update log",
    ]
    assert "**Summary.** Drones inspect" in text
    assert " <b>" not in text and "![x]" not in text
    citations = json.loads((memory.folder / "citations.json").read_text())
    assert [one["url"] for one in citations["citations"]] == ["https://a.example/page"]


def test_what_the_user_writes_survives_where_they_wrote_it(memory):
    memory.learn(kayaks())
    path = memory.folder / "MEMORY.md"
    note = b"My note, caf\xe9.\n\n## My heading\n    indented"
    edited = b"First!\n" + path.read_bytes().replace(b"**Sources**", note + b"\n**Sources**")
    path.write_bytes((edited + b"Last.").replace(b"\n", b"\r\n"))
    memory.learn(drones())
    once = path.read_bytes()
    memory.export()
    assert path.read_bytes() == once
    assert once.startswith(b"First!\n") and once.rstrip().endswith(b"Last.")
    assert once.index(b"### History") < once.index(note) < once.index(b"## Research history")
    assert once.count(b"driftwood") == 1


def test_a_write_that_fails_is_queued_and_the_next_takes_it_up(memory):
    memory.settings.folder()
    memory.store.mkdir()
    with pytest.raises(StoreError, match="queued for the next write"):
        memory.learn(kayaks())
    memory.store.rmdir()
    memory.learn(drones())
    assert topic_names(memory) == ["History of kayaks", "Uses of drones"]
    assert list(memory.folder.glob("queue/*")) == []


def test_the_third_try_can_succeed(memory, monkeypatch):
    memory.settings.folder()
    memory.store.mkdir()
    pauses = iter([lambda: None, memory.store.rmdir])
    monkeypatch.setattr(time, "sleep", lambda _: next(pauses)())
    memory.learn(kayaks())
    assert topic_names(memory) == ["History of kayaks"]


def test_kill_9_during_writes_loses_nothing_committed_and_leaves_nothing_by_halves(memory):
    memory.learn(kayaks())
    with (memory.folder / "MEMORY.md").open("a") as file:
        file.write("My note.\n")
    committed, rng = [], random.Random(8)
    for number in range(4):
        command = [sys.executable, "-c", WRITER, str(number)]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as writer:
            committed.append(writer.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.15))
            writer.kill()
            committed += writer.stdout.read().splitlines()
        assert json.loads((memory.folder / "knowledge_graph.json").read_text())["facts"]
    assert set(committed) <= set(topic_names(memory))
    with memory.reading() as database:
        assert database.rows("PRAGMA integrity_check")[0][0] == "ok"
        sizes = database.rows("SELECT DISTINCT count(*) FROM facts WHERE topic > 1 GROUP BY topic")
    assert [size for (size,) in sizes] == [30]
    text = memory.export()[0].read_text()
    assert text.count("My note.") == 1
    assert text.count("### ") == len(topic_names(memory))


def test_writers_at_once_all_get_in(memory):
    lessons = [lesson(f"Output of Plant{n}", f"It makes {n + 20} tons.") for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(memory.learn, lessons))
    assert (memory.folder / "MEMORY.md").read_text().count("### ") == 6


def test_a_restore_goes_back_to_the_days_backup_and_can_be_undone(memory, cli):
    with pytest.raises(UsageError, match="no backup"):
        memory.restore()
    memory.learn(kayaks())
    memory.learn(drones())
    assert cli("memory", "restore").returncode == 0
    assert topic_names(memory) == ["History of kayaks"]
    assert "Drones" not in (memory.folder / "MEMORY.md").read_text()
    memory.restore("before-restore")
    assert "bridges" in cli("memory", "search", "drone").stdout


def test_a_damaged_store_is_set_aside_and_a_damaged_backup_is_refused(memory, home):
    memory.learn(kayaks())
    memory.store.write_bytes(b"not a database" * 100)
    assert "damaged" in memory.restore()
    assert len(list(home.glob("damaged-*-store.sqlite3"))) == 1
    memory.backups.find("").write_bytes(b"not a backup" * 100)
    with pytest.raises(StoreError, match="is damaged"):
        memory.restore()
    assert topic_names(memory) == ["History of kayaks"]


def test_only_the_newest_backups_stay_and_only_the_owner_can_read_the_home(memory, home):
    (folder := memory.folder / "backups").mkdir(parents=True)
    home.chmod(0o755)
    for day in range(1, 10):
        (folder / f"2020-01-0{day}.sqlite3").touch()
    memory.learn(kayaks())
    assert memory.backups.names()[:-1] == [f"2020-01-0{day}" for day in range(4, 10)]
    assert home.stat().st_mode & 0o777 == 0o700
