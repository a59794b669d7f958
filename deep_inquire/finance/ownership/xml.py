"""The fields of EDGAR's XML forms, whose namespaces and prefixes vary by filer."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from typing import Any

from lxml import etree

from deep_inquire.text.safety import defuse

Element = Any  # lxml has no types

_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3}){1,6}|\d{0,20})(?:\.\d{1,12})?")


class BrokenForm(ValueError):
    """The message names the field."""


def parse(data: bytes | str) -> Element:
    is_text = isinstance(data, str)
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8" if is_text else None)
    try:
        return etree.fromstring((data.encode() if isinstance(data, str) else data).strip(), parser)
    except etree.XMLSyntaxError as error:
        raise BrokenForm(f"its XML is broken: {error.msg}") from error


def name_of(element: Element) -> str:
    return str(etree.QName(element).localname)


def every(parent: Element, name: str) -> list[Element]:
    return list(parent.iter(f"{{*}}{name}"))


def text(parent: Element, name: str) -> str:
    """Of the first such element, however deep."""
    found = next(parent.iter(f"{{*}}{name}"), None)
    written = "" if found is None else unicodedata.normalize("NFC", "".join(found.itertext()))
    return " ".join(defuse(written).split())


def flag(parent: Element, name: str) -> bool:
    return text(parent, name).lower() in ("1", "true")


def number(parent: Element, name: str) -> Decimal | None:
    if not (written := text(parent, name)):
        return None
    if written == "-" or not _NUMBER.fullmatch(written):
        raise BrokenForm(f"its {name} is “{written[:40]}”, which is no number")
    value = Decimal(written.replace(",", ""))
    return value.to_integral_value() if value == value.to_integral_value() else value.normalize()


def day(parent: Element, name: str) -> date | None:
    """Form 4 writes 2024-03-31, perhaps with a time zone, and Form 13F writes 03-31-2024."""
    if not (written := text(parent, name)):
        return None
    try:
        first, second, third = map(int, written.rstrip("Z").split("-")[:3])
        return date(first, second, third) if first > 12 else date(third, first, second)
    except ValueError:
        raise BrokenForm(f"its {name} is “{written[:40]}”, which is no date") from None
