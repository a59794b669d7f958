"""Inline XBRL: what the filer says that each printed number is, and whose filing this is."""

import re
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from lxml.html import HtmlElement

from deep_inquire.processor.extract.document import one_line, parse_date
from deep_inquire.text.numbers import find_quantities
from deep_inquire.types.documents import Identity, Tag

_MOST_SCALE = 15


class _Context(NamedTuple):
    start: date | None
    end: date
    axes: tuple[str, ...]


def read_tags(tree: HtmlElement) -> dict[HtmlElement, Tag]:
    """By the element that holds the number. A tag that is broken is left out."""
    numbers = list(tree.iter("ix:nonfraction"))
    if not numbers:
        return {}
    contexts = _contexts(tree)
    units = {unit.get("id"): _unit(unit) for unit in tree.iter("xbrli:unit")}
    tags = {}
    for element in numbers:
        context, unit = contexts.get(element.get("contextref")), units.get(element.get("unitref"))
        if context and unit is not None and (tag := _tag(element, context, unit)):
            tags[element] = tag
    return tags


def read_identity(tree: HtmlElement) -> Identity:
    stated: dict[str, HtmlElement] = {}
    for element in tree.iter("ix:nonnumeric"):
        if (name := element.get("name", "")).startswith("dei:"):
            stated.setdefault(name.removeprefix("dei:"), element)

    def text(name: str) -> str:
        return one_line(stated[name].text_content()) if name in stated else ""

    if not text("DocumentType"):
        return Identity()
    context = _contexts(tree).get(stated["DocumentType"].get("contextref"))
    year, period = text("DocumentFiscalYearFocus"), text("DocumentFiscalPeriodFocus")
    return Identity(
        company=text("EntityRegistrantName"),
        aliases=tuple(filter(None, [text("TradingSymbol")])),
        form=text("DocumentType").upper(),
        end=context.end if context else None,
        fiscal_year=int(year) if re.fullmatch(r"\d{4}", year) else None,
        quarter={"Q1": 1, "Q2": 2, "Q3": 3, "Q4": 4, "FY": 4}.get(period),
    )


def _contexts(tree: HtmlElement) -> dict[str, _Context]:
    found = {}
    for context in tree.iter("xbrli:context"):
        days = {part.tag: parse_date(part.text) for part in context.iter()}
        axes = tuple(
            f"{_local(member.get('dimension', ''))}={_local(member.text_content())}"
            for member in context.iter("xbrldi:explicitmember", "xbrldi:typedmember")
        )
        if end := days.get("xbrli:enddate") or days.get("xbrli:instant"):
            found[context.get("id")] = _Context(days.get("xbrli:startdate"), end, axes)
    return found


def _local(name: str) -> str:
    return one_line(name).rpartition(":")[2]


def _unit(unit: HtmlElement) -> str:
    names = [_local(measure.text or "") for measure in unit.iter("xbrli:measure")]
    return "/".join(names) if names[:1] == ["shares"] or (names and names[0].isupper()) else ""


def _tag(element: HtmlElement, context: _Context, unit: str) -> Tag | None:
    printed, form = one_line(element.text_content()), element.get("format", "").replace("-", "")
    try:
        scale = int(element.get("scale", "0"))
        if "zero" in form:
            number = Decimal(0)
        elif "word" in form:
            spelled = find_quantities(printed, counts_in_words=True)
            number = spelled[0].value if spelled else Decimal(0)
        else:
            point = "," if "commadecimal" in form else "."
            number = Decimal(re.sub(rf"[^\d{point}]", "", printed).replace(",", "."))
    except (ValueError, InvalidOperation):
        return None
    if abs(scale) > _MOST_SCALE:
        return None
    if not unit and scale in (-2, -4):  # a percentage, or basis points
        unit, scale = "%", scale + 2
    value = Decimal(f"{number.scaleb(scale):f}")
    return Tag(
        printed=printed,
        name=element.get("name", ""),
        value=-value if element.get("sign") == "-" and value else value,
        scale=scale,
        unit=unit,
        start=context.start,
        end=context.end,
        axes=context.axes,
        anchor=element.get("id", ""),
    )
