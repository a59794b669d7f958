"""`deep-inquire memory`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deep_inquire.cli.forget import allow, forget
from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result

if TYPE_CHECKING:
    from deep_inquire.memory import Memory

memory = typer.Typer(
    help="Browse, verify, forget and restore what runs have learned.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Topic = Annotated[str, typer.Argument(help="A topic's number, or words from its name.")]
Limit = Annotated[int, typer.Option(min=1, max=1_000_000, metavar="N", help="At most this many.")]

_EMPTY = 'Nothing is remembered yet. Start with: deep-inquire ask "…"'


@memory.command()
def search(words: list[str], limit: Limit = 10, json: JsonFlag = False) -> None:
    """Find topics and facts."""
    from deep_inquire.memory import browsing

    with _memory().reading() as database:
        found = browsing.search(database, " ".join(words), limit)
    if json:
        return print_json(found)
    for line in (*map(_topic_line, found["topics"]), *map(_fact_lines, found["facts"])):
        print_result(line)
    if not any(found.values()):
        print_note("Nothing in memory has those words.")
    return None


@memory.command()
def show(topic: Topic = "", limit: Limit = 50, json: JsonFlag = False) -> None:
    """Show a topic with its facts and their history, or list the topics."""
    from deep_inquire.memory import browsing

    with _memory().reading() as database:
        if not topic:
            topics = browsing.list_topics(database, limit)
        else:
            topics = [browsing.show_topic(database, browsing.find_topic(database, topic))]
    if not topics:
        print_note(_EMPTY)
    for found in topics:
        if json:
            print_json(found)
        else:
            print_result(_topic_in_full(found) if topic else _topic_line(found))


@memory.command()
def graph(topic: Topic = "", limit: Limit = 60, json: JsonFlag = False) -> None:
    """Show how topics and entities are linked."""
    from deep_inquire.memory import browsing

    with _memory().reading() as database:
        number = browsing.find_topic(database, topic) if topic else None
        found = browsing.graph(database, number, limit)
    if json:
        return print_json(found)
    if not found["nodes"]:
        print_note(_EMPTY)
    names = {node["id"]: node["name"] for node in found["nodes"]}
    for node in found["nodes"]:
        print_result(f"{node['name']} ({node['kind']})")
        for edge in found["edges"]:
            if edge["source"] == node["id"]:
                print_result(f"  {edge['label']} → {names[edge['target']]}")
    return None


@memory.command()
def verify(topic: Topic = "", limit: Limit = 50, json: JsonFlag = False) -> None:
    """Check that sources still say what was learned. Exits 3 if any has changed or gone.

    Each is marked confirmed, changed, gone or unreachable, and its site is ranked accordingly from
    then on.
    """
    from deep_inquire.memory import browsing, verifying

    with (known := _memory()).reading() as database:
        number = browsing.find_topic(database, topic) if topic else None
    checks = verifying.verify(known, number, limit)
    for check in checks:
        if json:
            print_json({"url": check.url, "outcome": check.outcome, "detail": check.detail})
        else:
            print_result(f"{check.outcome:<12}{check.url}  {check.detail}".rstrip())
    if not checks:
        print_note("There is no cited source to check.")
    if any(check.outcome == "unreachable" for check in checks):
        print_note("A source that could not be reached or compared loses no reliability.")
    if any(check.lost for check in checks):
        raise typer.Exit(3)


memory.command()(forget)
memory.command()(allow)


@memory.command()
def export(
    folder: Annotated[Path | None, typer.Argument(help="Also copy the files here.")] = None,
) -> None:
    """Write MEMORY.md, knowledge_graph.json and citations.json, and print their paths."""
    for path in _memory().export(folder):
        print_result(str(path))


@memory.command()
def restore(
    backup: Annotated[str, typer.Argument(help="Its name; the newest daily one if none.")] = "",
    list_: Annotated[bool, typer.Option("--list", help="Only list the backups.")] = False,
) -> None:
    """Go back to a daily backup of memory.

    `memory restore before-restore` undoes it. A damaged store is set aside, and the runs that can
    be read are saved.
    """
    if list_:
        print_result("\n".join(_memory().backups.names()) or "There are no backups yet.")
    else:
        print_result(_memory().restore(backup))


def _memory() -> "Memory":
    from deep_inquire.memory import Memory
    from deep_inquire.settings import Settings

    return Memory(Settings())


def _topic_line(topic: dict[str, Any]) -> str:
    name = topic["name"] + " (private)" * topic["private"]
    return f"{topic['id']:>4}  {topic['updated']}  {topic['facts']:>3} facts  {name}"


def _fact_lines(fact: dict[str, Any]) -> str:
    state = {
        "superseded": f"superseded on {fact['superseded']}",
        "doubted": "no longer at its source",
    }.get(fact["state"])
    about = (
        state,
        fact["kind"],
        f"{fact['confidence']} confidence",
        fact["published"] and f"published {fact['published']}",
        f"read {fact['seen']}",
        fact["own"] and "your document",
        fact["url"],
    )
    return f"- {fact['text']}\n  {', '.join(filter(None, about))}"


def _topic_in_full(topic: dict[str, Any]) -> str:
    current = [fact for fact in topic["facts"] if fact["state"] == "current"]
    parts = {
        "Facts": [_fact_lines(fact) for fact in current],
        "History": [_fact_lines(fact) for fact in topic["facts"] if fact not in current],
        "Open": [f"- {gap['kind']}: {gap['text']}" for gap in topic["gaps"]],
        "Related topics": [_topic_line(other) for other in topic["related"]],
        "Runs": [f"- {run['run_id']}  {run['at'][:10]}  {run['status']}" for run in topic["runs"]],
    }
    sections = ("\n".join([name, *lines]) for name, lines in parts.items() if lines)
    return "\n\n".join([topic["name"] + " (private)" * topic["private"], *sections])
