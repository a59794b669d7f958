"""The parts of a workbook's file. One that is not parsed is copied byte for byte."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from itertools import count
from typing import Any

from lxml import etree

Element = Any

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
RELATION_ID = f"{{{RELATIONS}}}id"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPES = "[Content_Types].xml"
LARGEST = 200_000_000


class Package:
    """Raises `zipfile.BadZipFile`, ValueError, KeyError or `etree.XMLSyntaxError` if broken."""

    def __init__(self, data: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise ValueError(f"it is over {LARGEST // 10**6} MB when unpacked")
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self._trees: dict[str, Element] = {}

    def tree(self, name: str) -> Element:
        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, no_network=True)
            self._trees[name] = etree.fromstring(self.parts[name], parser)
        return self._trees[name]

    def related(self, name: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and name of each part that this one points at."""
        for link in self._links(name) if _links_of(name) in self.parts else ():
            if link.get("TargetMode") != "External":
                target = posixpath.join("/", posixpath.dirname(name), link.get("Target"))
                kind = link.get("Type").rpartition("/")[2]
                yield link.get("Id"), kind, posixpath.normpath(target).lstrip("/")

    def part_of(self, name: str, kind: str) -> str:
        return next((part for _, own, part in self.related(name) if own == kind), "")

    def relate(self, name: str, kind: str, target: str, **more: str) -> str:
        links = self._links(name)
        taken = {link.get("Id") for link in links}
        new = next(f"rId{n}" for n in count(len(taken) + 1) if f"rId{n}" not in taken)
        attributes = {"Id": new, "Type": f"{RELATIONS}/{kind}", "Target": target, **more}
        etree.SubElement(links, f"{{{_PACKAGE}/relationships}}Relationship", attributes)
        return new

    def add(self, name: str, data: str, content_type: str) -> None:
        self.parts[name] = data.encode()
        attributes = {"PartName": f"/{name}", "ContentType": content_type}
        etree.SubElement(self.tree(_TYPES), f"{{{_PACKAGE}/content-types}}Override", attributes)

    def drop(self, name: str, kind: str) -> None:
        for link_id, _, part in [link for link in self.related(name) if link[1] == kind]:
            self.parts.pop(part, None)
            for entry in [*self._links(name), *self.tree(_TYPES)]:
                if entry.get("Id") == link_id or entry.get("PartName") == f"/{part}":
                    entry.getparent().remove(entry)

    def saved(self) -> bytes:
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in self.parts.items():
                if (tree := self._trees.get(name)) is not None:
                    part = etree.tostring(tree, encoding="UTF-8", standalone=True)
                archive.writestr(name, part)
        return data.getvalue()

    def _links(self, name: str) -> Element:
        empty = f'<Relationships xmlns="{_PACKAGE}/relationships"/>'
        self.parts.setdefault(_links_of(name), empty.encode())
        return self.tree(_links_of(name))


def _links_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return etree.SubElement(parent, MAIN + tag, {k: str(v) for k, v in attributes.items()})


def child(parent: Element, tag: str, before: tuple[str, ...] = ()) -> Element:
    """Made if need be. The format fixes the order, so `before` names those that must follow it."""
    if (found := parent.find(MAIN + tag)) is None:
        later = next((one for one in parent if local_name(one) in before), None)
        found = add(parent, tag)
        if later is not None:
            later.addprevious(found)
    return found


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
