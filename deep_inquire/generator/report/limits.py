"""What limits a report: sources that disagree, gaps in the evidence, and what went wrong."""

import re
from collections.abc import Sequence

from deep_inquire.blocks.building import (
    bold,
    items,
    line,
    paragraph,
    separated,
    shorten,
)
from deep_inquire.blocks.claims import side_key
from deep_inquire.blocks.places import without_paths
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.text.sites import site_of
from deep_inquire.types.blocks import Span
from deep_inquire.types.claims import Conflict, Position

_MOST_PROBLEMS = 40


def disagreements(material: Material, conflicts: Sequence[Conflict]) -> Prose:
    return joined(*(_disagreement(material, conflict) for conflict in conflicts))


def key_of(material: Material, side: Position) -> str:
    by_url = (key for key, item in material.evidence.items() if side.url == item.url != "")
    return side.key if side.key in material.evidence else next(by_url, "")


def _disagreement(material: Material, conflict: Conflict) -> Prose:
    say = material.say
    sides = []
    for index, side in enumerate(conflict.positions):
        key = key_of(material, side)
        source = Span(keys=(key,), claim=side_key(side)) if key else site_of(side.url)
        mark = f", {say('preferred')}" if index == conflict.preferred else ""
        sides.append(line(separated([shorten(side.statement, 400), source], " "), mark))
    how = say("tier_rule" if conflict.resolution == "tier" else conflict.resolution)
    reason = f": {conflict.reason}" if conflict.reason else "."
    return joined(paragraph(bold(conflict.subject.strip()), f" · {how}{reason}"), items(sides))


def open_gaps(material: Material) -> list[str]:
    say, brief = material.say, material.brief
    said_first = {answer.missing for answer in brief.answers}
    found = [gap for gap in brief.gaps if gap not in said_first]
    if material.unmentioned:
        found.append(say("unmentioned", words=", ".join(material.unmentioned)))
    if brief.passages and all(passage.origin == "snippet" for passage in brief.passages):
        found.append(say("only_snippets"))
    return found


def gaps(material: Material) -> Prose:
    found = open_gaps(material)
    return joined(items(found), paragraph(material.say.line("next_action"))) if found else Prose()


def problems(material: Material, faults: Sequence[str] = (), minor: int = _MOST_PROBLEMS) -> Prose:
    """Every fault, and up to `minor` of the problems that did not cut the work short."""
    given = material.brief.problems
    grave = list(dict.fromkeys([*faults, *(one.message for one in given if one.fault)]))
    messages = list(dict.fromkeys([*grave, *(one.message for one in given)]))
    most = min(_MOST_PROBLEMS, len(grave) + minor)
    listed = list(map(cause, messages[:most]))
    if len(messages) > most:
        listed.append(material.say("more", count=len(messages) - most))
    return joined(items(listed))


def cause(message: str) -> str:
    """Without schemes, so that the page which failed is still named, though not linked."""
    return re.sub(r"(?i)\bhttps?://(?:www\.)?", "", without_paths(message))
