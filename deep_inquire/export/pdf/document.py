"""The Typst source of a report. What it calls is defined in report.typ."""

import re
from importlib.resources import files

from deep_inquire.blocks.building import text_of
from deep_inquire.blocks.layout import plain_text
from deep_inquire.export.charts import svg
from deep_inquire.export.formulas import typst_math
from deep_inquire.export.formulas import typst_string as quoted
from deep_inquire.export.masthead import imprint
from deep_inquire.export.pages.paper import Chart, Element, Listing, Paper, Paragraph, paper_of
from deep_inquire.export.pages.tables import PADDING, Cell, Grid, ems
from deep_inquire.export.pages.text import Footnote, Inline, Raised, SourceLink, Text, printed
from deep_inquire.export.pdf.compiling import font_list, pdf_of
from deep_inquire.types.blocks import Span
from deep_inquire.types.runs import Report

_LONG_WORD = re.compile(r"([^\s\u0600-\u06ff\u0900-\uffff]{9,})")  # other scripts break themselves
_AFTER_SLASH = re.compile("(?<=/)(?!/)")  # where an address breaks best
_LINE = 36.0  # ems
_UNBROKEN_CODE = re.compile(r"\S{90}(?=\S)")


def pdf(report: Report, *, footnotes: bool = True) -> bytes:
    paper = paper_of(report, footnotes=footnotes)
    settings = (
        *map(quoted, (paper.question, imprint(report), paper.language)),
        _direction(paper.backward),
        font_list(paper.language),
    )
    template = (files(__package__) / "report.typ").read_text("utf-8")
    return pdf_of(f"{template}\n#show: report.with({', '.join(settings)})\n{_pages(paper)}")


def _pages(paper: Paper) -> str:
    side = "right" if paper.backward else "left"
    title, byline = (f"align({side}, {_text(text)})" for text in (paper.title, paper.byline))
    opening = f"#masthead({12 if paper.has_long_title else 18}pt, {title}, {byline})\n"
    pages = []
    for section in paper.sections:
        content = "\n".join(f"#{_element(element, paper)}" for element in section.elements)
        content = f"appendix[{content}]" if section.appendix else f"[{opening}{content}]"
        pages.append(f"#page(flipped: {_flag(section.turned)}, {content})")
        opening = ""
    return "\n".join(pages)


def _element(element: Element, paper: Paper) -> str:
    match element:
        case Paragraph():
            return _paragraph(element, paper)
        case Listing():
            return _listing(element)
        case Grid():
            return _table(element)
        case Chart(block, sources):
            drawing = f"#chart({quoted(svg(block))}, {quoted(text_of(block.line))})"
            return f"exhibit(false)[{drawing}{_under(sources)}]"


def _paragraph(paragraph: Paragraph, paper: Paper) -> str:
    block, text = paragraph.block, paragraph.text
    match block.kind:
        case "heading":
            # A heading in English over Arabic text stays on that text's side.
            side = "right" if paper.backward or text.backward else "left"
            return f"align({side}, heading(level: {block.level}, {_text(text)}))"
        case "note":
            return f"aside({_in(text, f'par({_content(text)})')})"
        case "code":
            code = _UNBROKEN_CODE.sub("\\g<0>\n", block.text)
            return f"verbatim({quoted(code)})"
        case "formula":
            return f"fitted({typst_math(block.text)})"
    made = _in(text, f"par({_content(text)})")
    return f"block(width: 100%, sticky: true, {made})" if paragraph.leads else made


def _listing(listing: Listing) -> str:
    first = listing.items[0].block
    is_sources = first.kind == "source"
    items = [_text(item.text) for item in listing.items]
    if first.number is None and is_sources:
        made = f"[{''.join(f'#entry({item})' for item in items)}]"
    elif first.number is None:
        made = f"list(tight: false, {', '.join(items)})"
    else:
        if is_sources:
            anchors = (f"#metadata(none)<source-{first.number + n}>" for n in range(len(items)))
            items = [f"[{anchor}#{item}]" for anchor, item in zip(anchors, items, strict=True)]
        pattern = "[1]" if is_sources else "1."
        made = (
            f'enum(tight: false, start: {first.number}, numbering: "{pattern}", {", ".join(items)})'
        )
    made = f"indented({first.level}, {made})" if first.level else made
    return _in(listing.items[0].text, f"listed({made})" if is_sources else made)


def _table(grid: Grid) -> str:
    def cells(row: tuple[Cell, ...], *, tall: bool = False) -> str:
        made = []
        for cell, width in zip(row, grid.widths, strict=True):
            content = _text(cell.text, (width - 2 * PADDING) / grid.size)
            content = f"cell({cell.indent}pt, {content})" if cell.indent else content
            made.append(f"tall({content}), " if tall else f"{content}, ")
        return "".join(made)

    start = "right" if grid.backward else "left"
    arguments = (
        f"{grid.size}pt",
        f"({''.join(f'{width}pt, ' for width in grid.widths)})",
        f"({''.join('right, ' if numeric else f'{start}, ' for numeric in grid.numeric)})",
        f"({cells(grid.header.cells)})",
        "\n".join(cells(row.cells, tall=row.may_break) for row in grid.rows),
    )
    title = f"#caption(align({start}, {_text(grid.title)}))" if grid.title else ""
    table = f"#text(dir: {_direction(grid.backward)}, grid-of({', '.join(arguments)}))"
    return f"exhibit({_flag(grid.may_break)})[{title}{table}{_under(grid.sources)}]"


def _under(sources: Text) -> str:
    return f"#{_in(sources, f'sources({_content(sources)})')}" if sources else ""


def _text(text: Text, room: float = _LINE) -> str:
    return _in(text, _content(text, room))


def _in(text: Text, content: str) -> str:
    """`content` in the direction and language of `text`."""
    return f"text(dir: {_direction(text.backward)}, lang: {quoted(text.language)}, {content})"


def _content(text: Text, room: float = _LINE) -> str:
    return f"[{''.join(f'#{_piece(piece, room)};' for piece in text.pieces)}]"


def _piece(piece: Inline, room: float) -> str:
    match piece:
        case Span():
            return _span(piece, room)
        case Raised(markers):
            return f"raised({', '.join(map(_marker, markers))})"
        case SourceLink(number, is_listed):
            label = quoted(printed(piece))
            return f"link(<source-{number}>, {label})" if is_listed else label


def _marker(marker: Footnote | str) -> str:
    if isinstance(marker, str):
        return f"super({quoted(marker)})"
    if marker.text is None:
        return f'link(<note-{marker.number}>, super("{marker.number}"))'
    return f"[#footnote({_text(marker.text)})<note-{marker.number}>]"


def _span(span: Span, room: float) -> str:
    parts = _AFTER_SLASH.split(span.text) if span.text == span.href != "" else [plain_text(span)]
    text = f"({' + tap + '.join(_breakable(part, room) for part in parts)})"
    styles = {
        "emph": span.italic,
        "strong": span.bold,
        "warning": span.warns,
        "labelled": bool(span.mark) and not span.warns,
        "added": span.change == "added",
        "removed": span.change == "removed",
    }
    text = f"raw({quoted(span.text)})" if span.code and ems(span.text) < room else text
    for style in filter(styles.get, styles):
        text = f"{style}({text})"
    return f"link({quoted(span.href)}, {text})" if span.href else text


def _breakable(text: str, room: float) -> str:
    """Typst would let a word that is wider than its line run on over whatever is beside it."""
    parts = _LONG_WORD.split(text)
    if all(ems(word) <= room or "\xa0" in word for word in parts[1::2]):
        return quoted(text)
    made = []
    for place, part in enumerate(parts):
        size = 4 if place % 2 and ems(part) > room else len(part) or 1
        made.append(
            "#tap;".join(f"#{quoted(part[n : n + size])};" for n in range(0, len(part), size))
        )
    return f"[{''.join(made)}]"


def _direction(backward: bool) -> str:
    return "rtl" if backward else "ltr"


def _flag(value: bool) -> str:
    return str(value).lower()
