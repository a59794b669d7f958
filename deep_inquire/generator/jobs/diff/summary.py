"""The first lines of a redline, and its account of what it ignored."""

from collections import Counter
from collections.abc import Sequence

from deep_inquire.blocks.building import bold, items, line, note, paragraph, shorten
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.types.evidence import HEADING_SEPARATOR
from deep_inquire.types.redlines import Edit, Redline

_IGNORED = {
    "move": ("move", "moves"),
    "split": ("paragraph split or joined", "paragraphs split or joined"),
    "date": ("date rolled forward", "dates rolled forward"),
    "typography": ("passage with other typography", "passages with other typography"),
    "furniture": (
        "page break, number or header in the two whole documents",
        "page breaks, numbers and headers in the two whole documents",
    ),
}
_WEIGHTS = {
    "figure": "figures",
    "date": "dates",
    "negation": "negations",
    "modality": "certainty",
}
_MOST_ROLLED = 8


def summary(redline: Redline, edits: Sequence[Edit]) -> Prose:
    scope = f"“{redline.section.rstrip('.')}” in " if redline.section else ""
    compared = f"Compared: {scope}{redline.old} and {redline.new}."
    cautions = [note(bold(caution)) for caution in redline.cautions]
    if not edits:
        what = "sections" if redline.section else "documents"
        found = f"No changes: the text of the two {what} is identical."
        found = found if redline.identical else "No changes, apart from those that are ignored."
        return joined(cautions, paragraph(bold(found), " ", compared))
    risks = [edit for edit in edits if edit.weight == "risk"]
    named = (line(bold(f"Risk factor {edit.change}:"), " ", _last_heading(edit)) for edit in risks)
    opening = paragraph(bold(_in_sum(edits)), " ", _reasons(edits), compared)
    return joined(cautions, opening, items(named))


def ignored(redline: Redline) -> Prose:
    if redline.identical:
        return Prose()
    counts = [_counted(c.times, *_IGNORED[c.name]) for c in redline.ignored if c.times] or [
        "nothing"
    ]
    rolled = [f"{count.name} ({count.times})" for count in redline.rolled[:_MOST_ROLLED]]
    others = sum(count.times for count in redline.rolled[_MOST_ROLLED:])
    dates = f" The dates: {'; '.join(rolled)}{f'; and {others} more' * bool(others)}."
    return joined(paragraph(f"Not counted as changes: {'; '.join(counts)}.", dates * bool(rolled)))


def _last_heading(edit: Edit) -> str:
    return shorten(edit.section.rpartition(HEADING_SEPARATOR)[2], 300)


def _in_sum(edits: Sequence[Edit]) -> str:
    kinds = {"risk factor": Counter[str](), "passage": Counter[str](), "table row": Counter[str]()}
    for edit in edits:
        kind = "risk factor" if edit.weight == "risk" else "table row" if edit.is_row else "passage"
        kinds[kind][edit.change] += 1
    said = []
    for kind, counts in kinds.items():
        changes = [change for change in ("added", "removed", "reworded") if counts[change]]
        if changes:
            first = f"{_counted(counts[changes[0]], kind, f'{kind}s')} {changes[0]}"
            said.append(", ".join([first, *(f"{counts[c]:,} {c}" for c in changes[1:])]))
    return f"{_counted(len(edits), 'change', 'changes')}: {'; '.join(said)}."


def _reasons(edits: Sequence[Edit]) -> str:
    counts = Counter[str](edit.weight for edit in edits)
    said = [f"{words} ({counts[name]:,})" for name, words in _WEIGHTS.items() if counts[name]]
    return f"Changed: {', '.join(said)}. " if said else ""


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
