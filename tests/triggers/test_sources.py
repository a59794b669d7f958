"""Whole pages and folders under watch: a real planner, local pages and a local webhook."""

import pytest

from deep_inquire.memory import Memory
from deep_inquire.memory.forgetting import Forgetting
from deep_inquire.store.runs import Store
from tests.servers.site import reply
from tests.triggers.conftest import NOW, page, running_loop

FEES = "What are Quay Bank's annual fees?"
KINDS = "Car Home Boat Green Study Bridge Travel Shop Tool Roof Van Solar Barn Wedding Farm"
LOANS = {f"{kind} Loan": 100 + 7 * n for n, kind in enumerate(KINDS.split())}
ADVICE = "Our advisers go through the terms of the {} with you before you sign, in any branch. " * 8


def fees(loans):
    body = "".join(
        f"<h2>{name}</h2><p>The {name} from Quay Bank has an annual fee of ${fee}. "
        f"{ADVICE.replace('{}', name)}</p>"
        for name, fee in loans.items()
    )
    return reply(f"<title>Quay Bank fees</title><article><h1>Quay Bank fees</h1>{body}</article>")


def watching(loop, site, question, *paths, **more):
    spec = {"name": "w", "topics": [question], "cron": "0 7 1 1 *", "depth": "surface"}
    loop.watches.add(spec | {"urls": [f"{site.url}/{path}" for path in paths]} | more, NOW)

    async def run(**routes):
        site.routes |= {f"/{path}": route for path, route in routes.items()}
        loop.now += 60
        await loop.run_once([task.id for task in loop.watches.run_now("w", loop.now)])
        return loop.outcomes[-1]

    return run


def berth(fee):
    return page(f"The berth fee is ${fee} a day.", "Boats wait at the outer mole for the pilot.")


def crane(fee):
    return page(
        f"The crane fee is ${fee} a lift.", "Loads must be strapped before they are lifted."
    )


async def test_all_of_a_long_page_is_compared(site):
    async with running_loop() as loop:
        run = watching(loop, site, FEES, "fees")
        first = await run(fees=fees(LOANS))
        cited = loop.planner.store.report(first.task.run_id).evidence
        name = next(name for name in LOANS if not any(name in p.text for p in cited))
        loans = LOANS | {name: 255}
        [moved] = (await run(fees=fees(loans))).changes
        assert name in moved and f"${LOANS[name]} → $255 ({site.url}/fees)" in moved
        assert (await run(fees=fees(dict(reversed(loans.items()))))).changes == ()
        del loans["Home Loan"]
        [gone] = (await run(fees=fees(loans))).changes
        assert gone.startswith("Gone: Home Loan: ") and gone.endswith(f"({site.url}/fees)")
        kept = loop.queue.database.rows("SELECT 1 FROM journal WHERE name GLOB 'reading *'")
        assert len(kept) == 2


async def test_stock_is_a_change_and_a_counter_is_none(site):
    def shop(stock, day, views):
        stamp = f"Updated {day} December 2026 at 08:{day}. This page was viewed {views} times."
        return page(stamp, f"The Skiff 14 costs $2,450. The Skiff 14 is {stock}.", title="Skiff 14")

    async with running_loop() as loop:
        run = watching(loop, site, "Is the Skiff 14 available?", "shop")
        await run(shop=shop("out of stock", 27, "1,100"))
        assert (await run(shop=shop("out of stock", 28, "1,204"))).changes == ()
        [line] = (await run(shop=shop("in stock", 29, "1,377"))).changes
        assert line.startswith("Changed: “The Skiff 14 is out of stock.” → “The Skiff 14 is in st")


async def test_a_page_that_was_down_at_first_gives_a_first_report(site, webhook):
    async with running_loop() as loop:
        run = watching(loop, site, FEES, "fees")
        assert "HTTP 404" in (await run(fees=reply(status=404))).task.note
        await run(fees=fees(LOANS))
        sorry = await run(fees=page("We are doing some work on the site. Please come back soon."))
        assert "come back soon" in sorry.task.note
        assert (await run(fees=fees(LOANS))).changes == ()
    titles = ["w: could not be read", "w: first report", "w: could not be read"]
    assert [sent["title"] for sent in webhook()] == titles


async def test_one_page_that_is_down_is_told_of_and_hides_no_change_in_another(site, webhook):
    async with running_loop() as loop:
        run = watching(loop, site, "What are the berth and crane fees?", "a", "b")
        await run(a=berth(410), b=crane(90))
        down = await run(a=reply(status=503))
        assert (down.task.status, down.task.summary) == ("failed", "could not be read")
        assert (
            f"Could not be read: 127.0.0.1:{site.port}/a"
            in loop.planner.store.report(down.task.run_id).markdown
        )
        assert "$90 → $95" in (await run(b=crane(95))).changes[0]
        assert f"Could not read {site.url}/a: " in webhook()[-1]["message"]
        [line] = (await run(a=berth(420))).changes
        assert "$410 → $420" in line


async def test_a_folder_is_compared_file_by_file(site, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for name, text in {
        "a": "The berth fee is $410.",
        "b": "Soup is $4.",
        "c": "Gulls nest.",
    }.items():
        (folder / f"{name}.md").write_text(text)
    async with running_loop() as loop:
        run = watching(loop, site, "What is the berth fee?", docs=[str(folder)], no_web=True)
        await run()
        (folder / "b.md").write_text("Soup is $5.")
        (folder / "c.md").rename(folder / "d.md")
        quiet = await run()
        assert quiet.changes == () and "off the topic: 1" in quiet.task.note
        (folder / "a.md").unlink()
        (folder / "e.md").write_text("From May the winter berth fee is $300.")
        gone, new = (await run()).changes
        assert gone.startswith("Gone: a.md") and "$300" in new
        assert (await run()).changes == ()


async def test_deleting_its_runs_leaves_nothing_of_what_a_page_said(site):
    async with running_loop() as loop:
        first = await watching(loop, site, "What is the berth fee?", "a")(a=berth(410))
        with Store(loop.queue.settings) as store:
            store.delete(first.task.run_id)
        assert not loop.queue.database.rows("SELECT 1 FROM journal UNION SELECT 1 FROM tasks")
        assert not loop.queue.database.rows("SELECT 1 FROM watch_timers WHERE seen != ''")


def holders(home, word):
    return [path for path in home.rglob("*") if path.is_file() and word in path.read_bytes()]


async def test_forgetting_one_page_loses_no_change_in_the_other(site, home):
    async with running_loop() as loop:
        run = watching(loop, site, "What are the berth and crane fees?", "a", "b")
        await run(a=berth(410), b=crane(90))
        Forgetting(Memory(loop.queue.settings), f"{site.url}/a").carry_out()
        assert not holders(home, b"outer mole")
        changed = await run(b=crane(95))
        assert len(changed.changes) == 1 and "$90 → $95" in changed.changes[0]
        assert (await run()).task.summary == "nothing changed"
        assert not holders(home, b"outer mole")


async def test_the_other_page_can_be_forgotten_in_its_turn(site, home):
    async with running_loop(memory=False) as loop:
        await watching(loop, site, "What are the berth and crane fees?", "a", "b")(
            a=berth(410), b=crane(90)
        )
        Forgetting(Memory(loop.queue.settings), f"{site.url}/a").carry_out()
        assert holders(home, b"strapped")
        Forgetting(Memory(loop.queue.settings), "strapped").carry_out()
        assert not holders(home, b"strapped")


@pytest.mark.parametrize(("quoted", "count"), [("berth fee", 1), ("something else", 0)])
async def test_the_model_can_add_an_edit_in_other_words_by_quoting_the_question(
    rig, site, monkeypatch, quoted, count
):
    found = {"changes": [{"number": 1, "words_of_the_question": quoted}]}
    monkeypatch.setattr("tests.rig.answers.changes_that_matter.answer", lambda chat: found)
    said = "The berth fee is $410 a day.", "Mooring is {} until the spring comes."
    async with running_loop() as loop:
        run = watching(loop, site, "What is the berth fee?", "a")
        await run(a=page(said[0], said[1].format("charged as usual")))
        assert len((await run(a=page(said[0], said[1].format("free")))).changes) == count
