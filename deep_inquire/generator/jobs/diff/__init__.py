"""A redline's report: the sum of it, then the edits under their headings. No model is asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from deep_inquire.blocks.building import cite, heading, line, paragraph, shorten, table, text_of
from deep_inquire.generator.jobs.diff.spans import Run, one_side, paragraphs_of, spans_of
from deep_inquire.generator.jobs.diff.summary import ignored, summary
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.stages.parts import Part
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.evidence import HEADING_SEPARATOR
from deep_inquire.types.jobs import Job
from deep_inquire.types.redlines import Edit, Where

_REASONS = {
    "figure": "a figure changed",
    "date": "a date changed",
    "negation": "a negation changed",
    "modality": "its certainty changed",
    "period": "new period",
}
_LONGEST_HEADING = 400


def parts(material: Material, job: Job, by_model: bool) -> list[Part]:
    result = material.brief.result
    [redline] = result.redlines
    keys = {passage.digest: passage.key for passage in material.brief.passages}
    sources = () if result.edits else (paragraph("Sources: ", cite(*keys.values())),)
    return [
        Part(by_code=lambda: joined(summary(redline, result.edits), ignored(redline), sources)),
        Part(
            by_code=lambda: _changes(result.edits, keys, redline.section),
            title="Changes, the most material first",
        ),
    ]


def _changes(edits: Sequence[Edit], keys: dict[str, str], within: str) -> Prose:
    """A heading stands where its most material edit does, with its other edits under it."""
    by_section = defaultdict(list)
    for edit in edits:
        by_section[edit.section].append(edit)
    blocks = []
    for section, own in by_section.items():
        blocks.append(heading(_title(section, within), 3))
        for (is_row, *_), group in groupby(own, _table_of):
            run = list(group)
            blocks += [_rows(run, keys)] if is_row else _passages(run, keys)
    return joined(blocks)


def _title(section: str, within: str) -> str:
    *outer, own = section.split(HEADING_SEPARATOR)
    context = [name for name in outer if name != within and len(own) < 60]
    if not within and not context:
        context = outer[:1]
    names = [*(shorten(name, 60) for name in context), shorten(own, _LONGEST_HEADING)]
    return HEADING_SEPARATOR.join(names) or "Before the first heading"


def _table_of(edit: Edit) -> tuple[object, ...]:
    places = (replace(where, passage="") for where in (edit.in_old, edit.in_new))
    return edit.is_row, edit.old_columns, edit.new_columns, *places


def _passages(edits: Sequence[Edit], keys: dict[str, str]) -> Iterator[ReportBlock]:
    for edit in edits:
        label = f"Risk factor {edit.change}" if edit.weight == "risk" else edit.change.capitalize()
        if edit.change == "reworded" and edit.weight in _REASONS:
            label += f", {_REASONS[edit.weight]}"
        said = tuple(replace(span, italic=True) for span in line(label, "."))
        yield paragraph(said, " ", _places(edit, keys))
        yield from map(paragraph, paragraphs_of(edit))


def _rows(edits: Sequence[Edit], keys: dict[str, str]) -> ReportBlock:
    """They are on the same pages, so the table's title cites them all."""
    rows = []
    for edit in edits:
        (old_label, old), (new_label, new) = (_cells(edit, is_new) for is_new in (False, True))
        label = new_label or old_label
        if new_label and any(span.change for span in old_label):
            label = spans_of([("removed", f"{text_of(old_label)} "), ("added", text_of(new_label))])
        rows.append([label, old, new])
    first = edits[0]
    old_keys, new_keys = (
        [keys[where.passage] for where in side if where.passage]
        for side in zip(*((edit.in_old, edit.in_new) for edit in edits), strict=True)
    )
    title = line(
        "Table rows. ",
        _place("Old", first.in_old, old_keys),
        " · ",
        _place("New", first.in_new, new_keys),
    )
    header = ["Row", _columns("Old", first.old_columns), _columns("New", first.new_columns)]
    return table(header, rows, title)


def _columns(side: str, columns: str) -> str:
    """A unit that stands over each column is said once."""
    names = columns.split(" | ")
    _, bracket, unit = names[-1].rpartition(" (")
    if bracket and all(name.endswith(bracket + unit) for name in names):
        names = [*(name.removesuffix(bracket + unit) for name in names[:-1]), names[-1]]
    return f"{side}: {' · '.join(names)}" if columns else side


def _cells(edit: Edit, is_new: bool) -> tuple[Line, Line]:
    """A row's label, and its other cells."""
    label: list[Run] = []
    others: list[Run] = []
    for change, text in one_side(edit, is_new):
        if not others:
            head, bar, text = text.partition(" | ")
            label.append((change, head))
            if not bar:
                continue
        others.append((change, text.replace(" | ", " · ")))
    return spans_of(label), spans_of(others)


def _places(edit: Edit, keys: dict[str, str]) -> Line:
    old, new = (
        _place(side, where, [keys[where.passage]] if where.passage else [], has_it=bool(text))
        for side, where, text in (("Old", edit.in_old, edit.old), ("New", edit.in_new, edit.new))
    )
    return line(old, " · ", new)


def _place(side: str, where: Where, keys: Sequence[str], *, has_it: bool = True) -> Line:
    at = ", ".join(filter(None, (where.item, f"p. {where.page}" if where.page else "")))
    if not has_it:
        at = f"absent, near {at}" if where.page else f"not in {at}" if at else "absent"
    elif keys:  # whose citation gives the page, or else the item
        at = where.item if where.page else ""
    return line(f"{side}: {at}" if at else side, " " * bool(keys), cite(*keys))
