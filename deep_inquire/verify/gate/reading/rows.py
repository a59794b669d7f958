"""A table row that a model wrote, read as claims about its figures."""

import re
from dataclasses import replace
from itertools import zip_longest

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.prose.versions import designations_in
from deep_inquire.facts.tables.layout import label_terms
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.facts.tables.units import Setting, measure, read_units, scaled
from deep_inquire.facts.vocabulary import names_in, terms_of
from deep_inquire.text.designations import PART, Designation
from deep_inquire.text.numbers import Quantity, units_of
from deep_inquire.text.tables import split_row
from deep_inquire.types.facts import When

_A_PART = re.compile(rf"(?i)\W*(?:\w+ )?({PART})\W*")
_A_LABEL = re.compile(r"\s*\d+(?:\.\d+)*(?:\(\w+\))*\s*")


def row_mentions(row: str, header: str, caption: str) -> list[Mention]:
    """Each figure of `row`, described by the row's words, its column's heading and the caption."""
    cells = list(re.finditer(r"(?<=\|)[^|]*", row))
    headings = split_row(header)
    headings += [""] * (len(cells) - len(headings))
    worded = [c[0] for c in cells if not cell_quantity(c[0]) and not read_mentions(c[0])]
    label = " , ".join(worded[:2])
    mentions = []
    for cell, heading in zip(cells, headings, strict=False):
        whole = cell_quantity(cell[0])
        if whole and (not re.search(r"\d", cell[0]) or heading.lower() in ("#", "no.", "rank")):
            continue
        if _part_named(cell[0], heading, label):
            continue
        found = read_mentions(cell[0])
        if whole:
            start = cell[0].find(whole.text)
            found = [Mention(quantity=replace(whole, span=(start, start + len(whole.text))))]
        for mention in found:
            start, end = (cell.start() + offset for offset in mention.quantity.span)
            quantity = _measured(mention.quantity, label, heading, f"{headings[0]} , {caption}")
            mention = replace(mention, quantity=replace(quantity, span=(start, end)))
            mentions.append(_described(mention, label, heading, headings[0], caption))
    return mentions


def row_designations(row: str, header: str) -> list[Designation]:
    """With those that only a column's heading or the row's label names: "Section", "Version"."""
    cells = split_row(row)
    headed = zip_longest(cells, split_row(header)[: len(cells)], fillvalue="")
    texts = (f"{_part_named(cell, heading, cells[0])} {cell}" for cell, heading in headed)
    return [one for text in texts for one in designations_in(text.strip())]


def _part_named(cell: str, *labels: str) -> str:
    parts = (found[1] for label in labels if (found := _A_PART.fullmatch(label)))
    return next(parts, "") if _A_LABEL.fullmatch(cell) else ""


def _measured(cell: Quantity, label: str, heading: str, caption: str) -> Quantity:
    if cell.unit or cell.scale:
        return cell
    near = (read_units(label), read_units(heading))
    _, given, scale = measure(cell, Setting(label, heading, near, read_units(caption)))
    unit, currency = units_of(given or "")
    return replace(scaled(cell, scale), unit=unit, currency=currency or cell.currency)


def _described(mention: Mention, label: str, heading: str, corner: str, caption: str) -> Mention:
    when = When()
    for text in (mention.clause, heading, label):
        when = when.completed_by(next(iter(periods_in(text)), When()))
    if not when.year and len(captioned := periods_in(caption)) == 1:
        when = when.completed_by(captioned[0])
    is_entity = re.search(r"(?i)company|firm|ticker|entity|issuer|公司", corner)
    return replace(
        mention,
        clause=f"{label} , {heading} , {mention.clause}",
        label=mention.label | label_terms(label) | label_terms(heading),
        inherited=(terms_of(caption),),
        owners=names_in(label)[0] if is_entity else names_in(f"{label} , {caption}")[1],
        periods=(when,) if when != When() else (),
    )
