"""The ZIP archive of XML parts that an Office file is."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from deep_inquire.processor.extract.document import Document, one_line, parse_date

Element = Any  # lxml has no types

# What libraries write as the author. Their date is that of their template.
_NO_AUTHOR = ("python-docx", "openpyxl", "Apache POI", "Microsoft Office User", "Un-named")


class Relation(NamedTuple):
    id: str
    kind: str
    target: str  # a part's name, or an address outside


class Package:
    """Names lose their namespaces, which is all that sets Strict Open XML apart for a reader."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def relations(self, source: str) -> list[Relation]:
        folder, name = posixpath.split(source)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = []
        for item in self.tree(listing) if listing.lower() in self._names else ():
            target = item.get("Target", "")
            if item.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))
            kind = item.get("Type", "").rpartition("/")[2]
            found.append(Relation(item.get("Id"), kind, target.lstrip("/")))
        return found

    def part(self, source: str, kind: str) -> str:
        """The name of the part of this kind that `source` points at; empty if there is none."""
        targets = (one.target for one in self.relations(source) if one.kind == kind)
        return next((target for target in targets if target.lower() in self._names), "")

    def related(self, source: str, kind: str) -> Element:
        """The tree of that part; an empty one if there is none."""
        name = self.part(source, kind)
        return self.tree(name) if name else etree.Element(kind)

    def tree(self, name: str) -> Element:
        return plain_tree(self._archive.read(self._names[name.lower()]))

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Elements of a large part, with their namespaces. Each is gone when the next comes."""
        with self._archive.open(self._names[name.lower()]) as part:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(part, tag=wanted, resolve_entities=False):
                yield element
                element.getparent().remove(element)

    def details(self) -> Document:
        core = self.related("", "core-properties")
        author = one_line(core.findtext("creator"))
        return Document(
            title=one_line(core.findtext("title")),
            author="" if author in _NO_AUTHOR else author,
            date=None if author == "python-docx" else parse_date(core.findtext("created")),
        )


def plain_tree(xml: bytes) -> Element:
    """With no namespaces in its names."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml, parser)
    for element in root.iter("*"):
        element.tag = local(element.tag)
        for key, value in element.items():
            element.set(local(key), value)
    return root


def local(name: str) -> str:
    return name.rpartition("}")[2]


def value_of(parent: Element, path: str, default: str = "") -> str:
    """The `val` of the element at `path`, which is how these formats hold a property."""
    found = parent.find(path) if parent is not None else None
    return default if found is None else str(found.get("val", "true"))


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def unescaped(text: str) -> str:
    """Excel writes a control code such as a carriage return as _x000D_."""
    return re.sub("_x(00[0-9A-F]{2})_", lambda code: chr(int(code[1], 16)), text)
