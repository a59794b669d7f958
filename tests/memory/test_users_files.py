"""We destroy nothing that we did not make."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from deep_inquire import research
from deep_inquire.errors import UsageError
from deep_inquire.memory.forgetting import Forgetting
from deep_inquire.net.cache import DiskCache
from deep_inquire.server.uploads import Uploads
from deep_inquire.store.runs import Store
from tests.environment import EXAMPLES
from tests.memory.reports import topic_names
from tests.memory.test_durability import drones, kayaks
from tests.processes import served
from tests.rig import QUESTION

BOTH = ["History of kayaks", "Uses of drones"]


def plant(folder, *names):
    for name in names:
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("My kayaks")
        for old in (path, path.parent):
            os.utime(old, (0, 0))
    return lambda: all((folder / name).read_text() == "My kayaks" for name in names)


def stored_run():
    return research("What was Apple's net income?", docs=EXAMPLES, no_web=True, no_memory=True)


@pytest.mark.parametrize("name", ["MEMORY.md", "citations.json"])
def test_an_export_replaces_only_its_own_untouched_copies(memory, name):
    memory.learn(kayaks())
    intact = plant(Path("mine"), name)
    with pytest.raises(UsageError, match=f"already has {name}"):
        memory.export(Path("mine"))
    assert intact() and os.listdir("mine") == [name]
    memory.export(Path("out"))
    memory.learn(drones())
    assert "Drones" in memory.export(Path("out"))[0].read_text()
    plant(Path("out"), name)
    with pytest.raises(UsageError, match="already has"):
        memory.export(Path("out"))


async def test_a_home_that_holds_other_files_keeps_them(no_model, memory, home):
    names = ["cache/a.txt", "cache/http/b.txt", "logs/app.log", "logs/errors.log", "uploads/c/d"]
    intact = plant(home, *names, "memory/backups/0.sqlite3")
    plant(home, "memory/citations.json")
    memory.learn(kayaks())
    research(QUESTION, docs=EXAMPLES, depth="surface")
    assert len(list(home.glob("cache/http/*"))) > 1
    left = " ".join(Forgetting(memory, "kayaks").carry_out().stays)
    cached = sorted(path.name for path in (home / "cache").rglob("*") if path.is_file())
    assert cached == ["a.txt", "b.txt"] and all(name in left for name in names)

    async def pieces():
        yield b"text"

    with Store(memory.settings) as store:
        await Uploads(memory.settings, store).receive("new.txt", pieces())
    for key in "abc":
        DiskCache(home / "cache/http", 20).put(key, b"full")
    assert intact()
    assert [p.read_text() for p in memory.folder.glob("citations-yours-*")] == ["My kayaks"]


def test_serving_below_a_project_writes_only_in_the_home(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "mine"\nversion = "1"\n')
    monkeypatch.setenv("HOME", str(tmp_path / "work"))
    with served():
        pass
    assert sorted(os.listdir(tmp_path)) == ["home", "pyproject.toml", "work"]
    assert os.listdir() == []


def test_an_export_that_cannot_be_written_says_so_and_keeps_the_old_file(cli):
    stored_run()
    intact = plant(Path(), "old.pdf")
    show = [sys.executable, "-m", "deep_inquire", "show", "last"]

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (33_000, 33_000))  # just enough for the store

    done = subprocess.run([*show, "-o", "old.pdf"], preexec_fn=little_room, capture_output=True)
    assert b"Cannot write old.pdf" in done.stderr and intact()
    assert "no format for .pptx" in cli("show", "last", "-o", "r.pptx").stderr
    assert os.listdir() == ["old.pdf"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(show, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.stderr == "Error: Cannot write the output: No space left on device.\n"
    assert "Apple" in cli("show", "last", "-o", "/dev/stdout").stdout


def test_restores_in_a_row_and_apart_can_all_be_undone(memory):
    memory.learn(kayaks())
    memory.learn(drones())
    first = memory.restore().split()[-1]
    memory.restore()
    back = memory.restore("before-restore").split()[-1]
    assert topic_names(memory) == BOTH
    memory.restore(back)
    assert topic_names(memory) == BOTH[:1]
    memory.learn(kayaks())
    assert memory.restore().split()[-1] != first
    memory.restore(first)
    assert topic_names(memory) == BOTH


@pytest.mark.parametrize(("page", "count"), [(2, 5), (8, 4), (14, 6), (30, 9), (45, 20)])
def test_a_restore_leaves_a_working_store_wherever_the_damage_is(memory, home, page, count):
    stored_run()
    memory.learn(kayaks())
    intact = plant(home, "store.sqlite3.bak")
    with memory.store.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096 * count)
    said = memory.restore()
    assert "was damaged" in said and topic_names(memory) == BOTH[:1] and intact()
    with Store(memory.settings) as store:
        assert len(store.runs()) == ("Its runs" not in said)
    assert stored_run().status == "complete"
    memory.learn(drones())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_the_users_lines_stay_even_where_they_read_like_ours(memory, encoding):
    memory.learn(kayaks())
    path, elsewhere = memory.folder / "MEMORY.md", Path("vault.md").absolute()
    note = "## Café\n\n**Sources**\n\nNothing yet.\n\n## Source library\n- my own"
    elsewhere.write_text(f"{path.read_text()}\n{note}\n", encoding)
    path.unlink()
    path.symlink_to(elsewhere)
    memory.learn(drones())
    once = elsewhere.read_text("utf-8")
    assert path.is_symlink() and note in once
    assert (once.count("driftwood"), once.count("Drones inspect")) == (1, 1)
    assert memory.export()[0].read_text() == once
