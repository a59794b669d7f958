"""The parts of a .docx file, and what its text refers to in them: links, notes, lists, pictures."""

import io
from datetime import datetime
from itertools import count

import docx
from docx.opc.constants import CONTENT_TYPE as TYPE
from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from deep_inquire.export.styles.entries import quoted_url
from deep_inquire.export.word.styles import font_table, list_kinds, styles
from deep_inquire.export.word.xml import allowed, w, whole_part

AUTHOR = "Deep Inquire"
_SEPARATORS = {-1: "separator", 0: "continuationSeparator"}


class Story(Part):
    """A part with text in it. Its links are its own."""

    def __init__(self, name: str, content_type: str, package: OpcPackage) -> None:
        super().__init__(PackURI(f"/word/{name}.xml"), content_type, package=package)  # type: ignore[arg-type]
        self.xml = b""
        self._links: dict[str, str] = {}

    @property
    def blob(self) -> bytes:
        return self.xml

    def link(self, url: str) -> str:
        # `relate_to` would look through all the links for each new one.
        if url not in self._links:
            self._links[url] = name = f"link{len(self._links)}"
            self.rels.add_relationship(RELATION.HYPERLINK, quoted_url(url), name, is_external=True)
        return self._links[url]


class Package:
    def __init__(self) -> None:
        self._package = OpcPackage()
        self.body = Story("document", TYPE.WML_DOCUMENT_MAIN, self._package)
        self.notes = Story("footnotes", TYPE.WML_FOOTNOTES, self._package)
        self._package.relate_to(self.body, RELATION.OFFICE_DOCUMENT)
        self.body.relate_to(self.notes, RELATION.FOOTNOTES)
        self.ids = count(1)  # of bookmarks, changes and drawings
        self._footnotes: list[str] = []
        self._lists: list[str] = []

    def footnote(self, paragraph: str) -> int:
        self._footnotes.append(w("footnote", paragraph, id=len(self._footnotes) + 1))
        return len(self._footnotes)

    def new_list(self, kind: int, depth: int, start: int | None) -> int:
        """Without a start of its own, Word would carry on the count of the list before."""
        anew = "" if start is None else w("lvlOverride", w("startOverride", val=start), ilvl=depth)
        self._lists.append(w("num", w("abstractNumId", val=kind), anew, numId=len(self._lists) + 1))
        return len(self._lists)

    def picture(self, png: bytes) -> str:
        return self._add(f"media/chart{next(self.ids)}.png", TYPE.PNG, RELATION.IMAGE, png)

    def footer(self, paragraph: str) -> str:
        xml = whole_part("ftr", paragraph)
        return self._add(f"footer{next(self.ids)}.xml", TYPE.WML_FOOTER, RELATION.FOOTER, xml)

    def saved(self, body: str, title: str, language: str, created: datetime | None) -> bytes:
        self.body.xml = whole_part("document", w("body", body))
        close = w("pPr", w("spacing", after=0, line=240, lineRule="auto"))
        separators = (
            w("footnote", w("p", close, w("r", w(kind))), type=kind, id=number)
            for number, kind in _SEPARATORS.items()
        )
        self.notes.xml = whole_part("footnotes", *separators, *self._footnotes)
        numbering = whole_part("numbering", list_kinds(), *self._lists)
        self._add("styles.xml", TYPE.WML_STYLES, RELATION.STYLES, styles(language))
        self._add("numbering.xml", TYPE.WML_NUMBERING, RELATION.NUMBERING, numbering)
        self._add("settings.xml", TYPE.WML_SETTINGS, RELATION.SETTINGS, _settings())
        self._add("fontTable.xml", TYPE.WML_FONT_TABLE, RELATION.FONT_TABLE, font_table())
        theme = docx.Document().part.part_related_by(RELATION.THEME).blob
        self._add("theme/theme1.xml", TYPE.OFC_THEME, RELATION.THEME, theme)
        properties = self._package.core_properties
        properties.title, properties.language = allowed(title)[:255], language
        properties.author = properties.last_modified_by = AUTHOR
        if created:
            properties.created = created
        self._package.save(saved := io.BytesIO())
        return saved.getvalue()

    def _add(self, name: str, content_type: str, relation: str, blob: bytes) -> str:
        return self.body.relate_to(Part(PackURI(f"/word/{name}"), content_type, blob), relation)


def _settings() -> bytes:
    notes = (w("footnote", id=number) for number in _SEPARATORS)
    vendor = "http://schemas.microsoft.com/office/word"
    mode = w("compatSetting", name="compatibilityMode", uri=vendor, val=15)
    return whole_part("settings", w("footnotePr", *notes), w("compat", mode))
