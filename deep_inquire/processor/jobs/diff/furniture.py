"""What is left of a document's pages once it is read: their numbers, headers and breaks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from deep_inquire.processor.extract.sections import ITEM
from deep_inquire.types.documents import Block, Heading, Paragraph, Table

_PAGE = re.compile(r"(?i)(page )?[-–— ]*(?:[A-Z]-)?(\d{1,3})[-–— .]*((?:of|/) ?\d{1,4})?")
_NUMBER_AT_AN_END = re.compile(r"(?i)^\d{1,3}\b(?![.,)%])|(?<![\w.,$])\d{1,3}(?: of \d+)?$")
_SIGNPOST = re.compile(r"(?i)(?:(?:back|return) to )?(?:table of )?contents|\(?continued\)?")
_FORM_FOOTER = re.compile(r"(?i)\bform (?:10-[KQ]|[24]0-F)\b|\bannual report\b|\bpage\b")
_PAGE_COLUMN = re.compile(r"(?i)page(?: (?:no\.?|numbers?))?")
_CLOSED = re.compile(r"[.!?:;。！？][\"”’)]*[⁰¹²³⁴-⁾]*$")
BULLET = re.compile(r"[•●▪◦■·]|[-–] ")
_A_LINE = 100  # characters
_OFTEN = 3
_DRIFT = 3
_LOOKAHEAD = 30  # lone numbers, since a list of contents may stand between two pages


def without_pages(blocks: Sequence[Block], *, is_filing: bool) -> tuple[list[Block], int]:
    """The blocks as running text, and how many lines of furniture and page breaks that took."""
    furniture = _furniture(blocks, is_filing)
    kept: list[Block] = []
    for number, block in enumerate(blocks):
        if number in furniture:
            continue
        last = kept[-1] if kept else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph) and _runs_on(last, block):
            lead = last.lead + block.lead + 1 if last.lead >= len(last.text) else last.lead
            kept[-1] = replace(last, text=f"{last.text} {block.text}", lead=lead)
        elif isinstance(block, Table) and _lists_contents(block, is_filing):
            kept.append(replace(block, rows=tuple((*row[:-1], "") for row in block.rows)))
        else:
            kept.append(block)
    return kept, len(blocks) - len(kept)


def _furniture(blocks: Sequence[Block], is_filing: bool) -> set[int]:
    lines = {
        number: block.text
        for number, block in enumerate(blocks)
        if not isinstance(block, Table) and len(block.text) < _A_LINE
        if not (is_filing and isinstance(block, Heading) and block.level <= ITEM)
    }
    numbered = {*_page_numbers(lines, blocks, is_filing), *_numbered_lines(lines, blocks)}
    found = numbered | {number for number, text in lines.items() if _SIGNPOST.fullmatch(text)}
    places = defaultdict(list)
    for number, text in lines.items():
        places[text].append(number)
    # A running header may have several lines, each beside the last.
    for _ in range(_OFTEN):
        for alike in places.values():
            beside = [n for n in alike if {n - 1, n + 1} & found or _interrupts(blocks, n)]
            if len(beside) > 1 and len(beside) >= 0.7 * len(alike) and _is_label(lines[alike[0]]):
                found.update(alike if len(beside) >= min(_OFTEN * 2, len(numbered)) else ())
    return found


def _is_label(text: str) -> bool:
    return not (BULLET.match(text) or (_CLOSED.search(text) and text.split()[-1].islower()))


def _page_numbers(lines: dict[int, str], blocks: Sequence[Block], is_filing: bool) -> Iterator[int]:
    """A lone number may be a quantity, so it must look like a page's or count like one."""
    pages = [(n, page) for n, text in lines.items() if (page := _PAGE.fullmatch(text))]
    offsets = list(accumulate(len(block.markdown) for block in blocks)) if pages else []
    for index, (number, page) in enumerate(pages):
        is_dressed = page[1] or (page[0][0] in "-–—" and page[0][-1] in "-–—")
        beside = (lines.get(place, "") for place in (number - 1, number + 1))
        is_signed = any(map(_SIGNPOST.fullmatch, beside))
        if is_dressed or is_signed or _interrupts(blocks, number, is_likely=is_filing):
            yield number
        elif is_filing and number and _is_complete(blocks[number - 1]):
            yield number  # a quantity would follow its label
        for later, other in pages[index + 1 : index + 1 + _LOOKAHEAD]:
            step = int(other[2]) - int(page[2])
            is_apart = offsets[later] - offsets[number] > _A_LINE
            # A filing's exhibits and blank pages put its count out.
            is_next_page = is_apart and (abs(step) <= _DRIFT if is_filing else step == 1)
            is_in_contents = is_filing and step >= 0 and 1 < later - number <= 4
            if is_next_page or is_in_contents:
                yield from (number, later)
                break


def _is_complete(block: Block) -> bool:
    return isinstance(block, Table) or (len(block.text) > _A_LINE and block.text.endswith("."))


def _numbered_lines(lines: dict[int, str], blocks: Sequence[Block]) -> Iterator[int]:
    """Such as "Acme | 2024 Form 10-K | 17", but not "Section 17" or "Staff: 17"."""
    forms = defaultdict(list)
    for number, text in lines.items():
        if page := _NUMBER_AT_AN_END.search(text):
            forms[text[: page.start()] + text[page.end() :]].append((number, page[0].split()[0]))
    for form, alike in forms.items():
        steps = [int(b) - int(a) for (_, a), (_, b) in pairwise(alike)]
        counts_up = len(alike) >= _OFTEN and steps.count(1) >= 0.7 * len(steps)
        is_footer = _FORM_FOOTER.search(form) and (counts_up or "|" in form)
        if is_footer or (counts_up and any(_interrupts(blocks, n) for n, _ in alike)):
            yield from (number for number, _ in alike)


def _interrupts(blocks: Sequence[Block], number: int, *, is_likely: bool = False) -> bool:
    """Whether it stands in the middle of a sentence. Less shows that of what `is_likely` to."""
    if not 0 < number < len(blocks) - 1:
        return False
    before, after = blocks[number - 1], blocks[number + 1]
    if not (isinstance(before, Paragraph) and isinstance(after, Paragraph)):
        return False
    if is_likely:
        return not _CLOSED.search(before.text[-12:]) and (
            after.text[0].islower() or len(before.text) > _A_LINE
        )
    return after.text[0].islower() and _runs_on(before, after)


def _runs_on(last: Paragraph, following: Paragraph) -> bool:
    if _CLOSED.search(last.text[-12:]) or BULLET.match(following.text) or len(last.text) < 40:
        return False
    if following.text[0].islower():
        return not following.text[:5].partition(" ")[0].endswith((")", "."))
    is_alike = (last.lead >= len(last.text)) == (following.lead > 0)
    return is_alike and len(last.text) > 3 * _A_LINE and not BULLET.match(last.text)


def _lists_contents(table: Table, is_filing: bool) -> bool:
    pages = [_PAGE.fullmatch(row[-1]) for row in table.rows if row[-1]]
    items = sum(row[0].lower().startswith("item") for row in table.rows) * is_filing
    is_titled = _PAGE_COLUMN.fullmatch(table.header[-1]) or items > len(table.rows) / 2
    return bool(is_titled) and all(pages)
