"""Lines back into paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from deep_inquire.processor.extract.document import join_lines, reads_as_heading
from deep_inquire.processor.extract.pdf.lines import Line
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Block, Heading, Paragraph

_BULLET = re.compile(r"[•●▪◦■·\ue000-\uf8ff]\s*|[-–] ")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)]*[⁰¹²³⁴-⁾˒]*$")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*)‐ ?(\w*)")


class ProseReader:
    """Knows a document's usual type size, line spacing and words."""

    def __init__(self, pages: Sequence[list[Line]]) -> None:
        heights: Counter[int] = Counter()
        self._pages = pages
        for lines in pages:
            for line in lines:
                heights[round(line.height)] += len(line.text)
        self._body_height = heights.most_common(1)[0][0]
        steps = [
            (below.y - above.y) / above.height
            for lines in pages
            for above, below in pairwise(lines)
            if below.y > above.y and below.text[0].islower()
        ]
        self._spacing = median(steps) if steps else 1.2

    @cached_property
    def _words(self) -> set[str]:
        words: set[str] = set()
        for lines in self._pages:
            text = " ".join([line.text for line in lines]).lower()
            words.update(text.replace(",", " ").replace(".", " ").split())
        return words

    def read(self, lines: Sequence[Line]) -> Iterator[Block]:
        groups: list[list[Line]] = []
        rights = [line.right for line in lines]
        for index, line in enumerate(lines):
            margin = max(rights[max(index - 3, 0) : index + 2])
            if groups and self._continues(groups[-1][-1], line, margin):
                groups[-1].append(line)
            else:
                groups.append([line])
        for group in groups:
            text = " ".join([line.text for line in group])
            if not text.isascii() and max(text) >= "\u3000":  # no space goes between wide letters
                text = join_lines(line.text for line in group)
            text = self._mended(" ".join(text.split()) if "  " in text else text)
            if bullet := _BULLET.match(text):
                yield Paragraph(f"- {text[bullet.end() :]}")
            elif self._is_heading(group[0], text):
                yield Heading(text, 1 if re.match(r"(?i)(?:item|note|part) \w{1,3}\b", text) else 2)
            elif text:
                yield Paragraph(text, lead=len(text) * all(line.bold for line in group))

    def mend_page_breaks(self, pages: list[list[Block]]) -> Iterator[Block]:
        """A sentence that runs over a page goes whole to the page where it starts."""
        for page, following in pairwise([*pages, []]):
            last, first = page[-1] if page else None, following[0] if following else None
            if (
                isinstance(last, Paragraph)
                and isinstance(first, Paragraph)
                and _runs_on(last, first)
            ):
                ending, *rest = split_sentences(first.text) or [first.text]
                joined = join_lines((re.sub(r"(?<=\w)-$", "‐", last.text), ending))
                page[-1] = replace(last, text=self._mended(joined))
                following[:1] = [replace(first, text=join_lines(rest))] if rest else []
            yield from page

    def _continues(self, above: Line, line: Line, margin: float) -> bool:
        if _BULLET.match(line.text):
            return False
        is_open = not _SENTENCE_END.search(above.text[-12:])
        if is_open and line.text[0].islower():
            return True
        step = (line.y - above.y) / above.height
        same_style = above.bold == line.bold and abs(above.height / line.height - 1) < 0.15
        is_full = above.right - above.left > 0.8 * (margin - above.left) and len(above.text) > 25
        return same_style and 0 < step < 1.3 * self._spacing and is_full and len(line.cells) < 3

    def _is_heading(self, first: Line, text: str) -> bool:
        stands_out = first.bold or first.height > 1.2 * self._body_height or text.isupper()
        return stands_out and reads_as_heading(text)

    def _mended(self, text: str) -> str:
        return _BROKEN_WORD.sub(self._mend_word, text) if "‐" in text else text

    def _mend_word(self, match: re.Match[str]) -> str:
        """Drops a line's last hyphen, unless the word is likely to have one of its own."""
        start, end = match.groups()
        joined, hyphenated = start + end, f"{start}-{end}"
        if joined.lower() in self._words:
            return joined
        is_compound = hyphenated.lower() in self._words or not end.islower()
        return (
            hyphenated
            if is_compound or (len(start) > 3 and start.lower() in self._words)
            else joined
        )


def _runs_on(last: Paragraph, first: Paragraph) -> bool:
    if first.scan:  # its figures must stay on the page that says how they were read
        return False
    if _SENTENCE_END.search(last.text) or first.text.startswith("- "):
        return False
    return first.text[0].islower() or len(last.text) > 100
