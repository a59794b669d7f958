"""Somebody's Markdown report, as segments with the links that each one cites."""

import re
from dataclasses import dataclass, replace

from deep_inquire.facts.vocabulary import pattern_of
from deep_inquire.text.safety import defuse
from deep_inquire.verify.gate.stream import Segment, segments_of

_URL = r"(?:https?|file)://(?:[^\s()<>\[\]]|\([^\s()<>]*\))+(?<![.,;:!?])"
_LINK = re.compile(rf"(!?)\[((?:[^\[\]\\]|\\.|\[\d+\])*)\]\(<?({_URL})>?(?: \"[^\"]*\")?\)")
_BARE = re.compile(rf"<?({_URL})>?")
_NUMBERS = re.compile(r" ?\[\^?(\d{1,3}(?:[,–-] ?\d{1,3})*)\]")
_LABELLED = re.compile(r"\[([^\[\]]+)\](?:\[([^\[\]]*)\])?")
_DEFINITION = re.compile(rf"(?m)^ {{0,3}}\[\^?([^\[\]]+)\]:.*?({_URL}).*$")
_ENTRY = r"^[^\w\n]*\d{1,3}[.)\]]"
# An entry's address may stand on any line before the next entry.
_LISTED = re.compile(rf"(?ms)(?={_ENTRY})\D*(\d+)(?:(?!{_ENTRY}).)*?({_URL})")
# With no mark of a heading, as in plain text, a numbered list must follow.
_SOURCES = re.compile(
    rf"(?ims)^(?:#+ *|\*\*|(?=[^\n]{{2,20}}\n\s*{_ENTRY}))"
    rf"{pattern_of('sources')}[*:： ]*$(.*?)(?=^#|\Z)"
)
_WIDE_CITATION = re.compile(r"[【［](\d{1,3}(?:[,–-] ?\d{1,3})*)(?:[:†][^【】\n]{0,80})?[】］]")
_WITH_LOCATOR = re.compile(
    r"\[(\d{1,3}), (?=[\d, ]{0,200}[^\W\d])[^\[\]\n]{1,300}\](?!\()"
)  # [3, p. 4]
_NOTE_LABEL = re.compile(r"(?m)^ {0,3}\[\^\w+\]: *")
_NOT_PROSE = re.compile(r"(?ms)^(```|~~~).*?^\1|^\$\$.*?\$\$")
_PLACEHOLDER = re.compile(r" ?\[(\d+)\]")


@dataclass(frozen=True)
class Cited:
    segment: Segment
    urls: tuple[str, ...]  # its own, or else its paragraph's
    section: str  # the second-level heading above it


def read_report(markdown: str) -> list[Cited]:
    """Understands inline and bare links, reference links, footnotes, and [3] with a source list."""
    text = _WIDE_CITATION.sub(r"[\1]", defuse(markdown))
    text = _WITH_LOCATOR.sub(r"[\1]", text)
    defined = {label.lower(): url for label, url in _DEFINITION.findall(text)}
    for section in _SOURCES.findall(text):
        defined = dict(_LISTED.findall(section)) | defined
    text = _NOT_PROSE.sub("", _SOURCES.sub("", _DEFINITION.sub("", text)))
    text = _NOTE_LABEL.sub("\n", text)
    urls: list[str] = []
    segments = segments_of(_with_placeholders(text, defined, urls))

    report: list[Cited] = []
    paragraph: list[tuple[Segment, list[str]]] = []
    section = ""
    for segment in segments:
        if segment.kind == "heading" and segment.prefix.count("#") <= 2:
            section = segment.body
        paragraph.append((segment, [urls[int(n)] for n in _PLACEHOLDER.findall(segment.body)]))
        if segment.ends_paragraph or segment.kind == "heading":
            shared = [url for _, own in paragraph for url in own]
            for member, own in paragraph:
                bare = replace(member, body=_PLACEHOLDER.sub("", member.body))
                report.append(Cited(bare, tuple(dict.fromkeys(own or shared)), section))
            paragraph = []
    return report


def _with_placeholders(text: str, defined: dict[str, str], urls: list[str]) -> str:
    """Each citation as [n], its place in `urls`, which the splitter keeps with its sentence."""

    def cite(url: str | None) -> str:
        if url is None:
            return ""
        urls.append(url.partition("#")[0])
        return f" \x00{len(urls) - 1}\x01"

    def inline(link: re.Match[str]) -> str:
        only_cites = re.fullmatch(r"(?i)\W*(?:\d+|source|link|here|\S+\.\w+)?\W*", link[2])
        aside = text.endswith("(", 0, link.start()) and text.startswith(")", link.end())
        return "" if link[1] else ("" if only_cites or aside else link[2]) + cite(link[3])

    def numbers(found: re.Match[str]) -> str:
        ranges = re.findall(r"(\d+)(?:[–-] ?(\d+))?", found[1])
        listed = (n for first, last in ranges for n in range(int(first), int(last or first) + 1))
        return "".join(cite(defined.get(str(n))) for n in listed)

    def labelled(found: re.Match[str]) -> str:
        url = defined.get((found[2] or found[1]).lower().lstrip("^"))
        return found[0] if url is None else ("" if found[1][0] == "^" else found[1]) + cite(url)

    text = _BARE.sub(lambda bare: cite(bare[1]), _LINK.sub(inline, text))
    text = re.sub(r"(?<=[A-Za-z]\])\[(\d+)\]", r" [\1]", text)
    text = _LABELLED.sub(labelled, _NUMBERS.sub(numbers, text))
    text = re.sub(r" ?\(((?: *\x00\d+\x01)+)\)", r"\1", text)
    return re.sub(r" *\x00(\d+)\x01", r" [\1]", re.sub(r"\[(\d+)\]", r"\1", text))
