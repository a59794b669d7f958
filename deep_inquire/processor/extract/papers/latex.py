"""A LaTeX source. Nothing in it is run, and no other file is opened."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from deep_inquire.facts.authors import people_in
from deep_inquire.facts.publications import stated, year_in
from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, one_line
from deep_inquire.processor.extract.grids import SpanningCell, spanned_blocks
from deep_inquire.processor.extract.papers.tex_text import Node, arguments, parse, printed
from deep_inquire.types.documents import Block, Heading, Paragraph
from deep_inquire.types.publications import Author

_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_FRONT = ("title", "author", "date", "doi")
_TABLES = ("tabular", "tabular*", "tabularx", "longtable")
_MATH = ("equation", "align", "eqnarray", "gather", "multline", "displaymath")
_UNPRINTED = re.compile(
    r"(?<!\\)((?:\\\\)*)%.*\n?[ \t]*"
    r"|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)|\\begin\{comment\}(?s:.*?)(?:\\end\{comment\}|\Z)"
)
# One with no arguments and a short body, such as \newcommand{\patients}{412}.
_CONSTANT = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def) ?\{?\\([A-Za-z]+)\}? ?"
    r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,80}\}){0,80}\}){0,80})\}"
)
_RULES = re.compile(r"\\cmidrule(?:\(\w*\))?\{[\d-]*\}")
_NEXT_AUTHOR = ("and", "And", "AND")
_GAPS = ("hfill", "quad", "qquad")


def read_latex(text: str) -> Document:
    limits.check_size(len(text), limits.LATEX_BYTES, "its LaTeX")
    source = _with_constants(_UNPRINTED.sub(lambda found: found[1] or "", text))
    nodes = parse(_RULES.sub("", source))
    body = next((node.nodelist for node in nodes if _environment(node) == "document"), nodes)
    front: dict[str, list[list[Node]]] = {name: [] for name in _FRONT}
    for node in _within(nodes):
        if _macro(node) in front:
            given = getattr(next(reversed(arguments(node)), None), "nodelist", [])
            front[_macro(node)].append([one for one in given if _macro(one) != "footnote"])
    title, day, doi = (
        one_line(printed(next(iter(front[name]), []))) for name in ("title", "date", "doi")
    )
    authors = list(map(_authors, front["author"]))
    record = stated(
        title=title,
        authors=tuple(author for some in authors for author in some) if all(authors) else (),
        year=year_in(day),
        doi=doi,
    )
    # The title and the byline are text too: a question may name them.
    opening: list[Block] = [Heading(title)] * bool(title)
    opening += [Paragraph(record.byline)] * bool(record.authors)
    return Document(
        title=title,
        blocks=(*opening, *_blocks(body)),
        publication=record if title else None,
    )


def _with_constants(source: str) -> str:
    """An unknown macro prints nothing, and these often hold a paper's names and figures."""
    constants = dict(_CONSTANT.findall(source))
    source = _CONSTANT.sub("", source)
    for _ in range(2):  # one may use another
        source = re.sub(
            r"\\\\|\\([A-Za-z]+)",
            lambda found: f"{{{constants[found[1]]}}}" if found[1] in constants else found[0],
            source,
        )
        limits.check_size(len(source), limits.LATEX_BYTES, "its LaTeX")
    return source


def _authors(nodes: Sequence[Node]) -> list[Author]:
    r"""Each part between \and opens with its names. Empty unless all are plainly people's."""
    found = []
    for is_between, part in groupby(nodes, lambda node: _macro(node) in _NEXT_AUTHOR):
        if not is_between:
            words = (node for node in part if not hasattr(node, "displaytype"))  # no $^1$
            runs = groupby(words, lambda node: _macro(node) == "\\")
            lines = (_spaced_by_commas(list(line)) for ends, line in runs if not ends)
            whole = re.sub(r"(?<=,)\n|(?<= and)\n|\n(?=and )", " ", "\n".join(filter(None, lines)))
            names, *rest = whole.split("\n")
            # "Palo Alto" and one more author look alike.
            found.append([] if any(map(people_in, rest)) else people_in(names))
    return [author for some in found for author in some] if all(found) else []


def _spaced_by_commas(line: Sequence[Node]) -> str:
    runs = groupby(line, lambda node: _macro(node) in _GAPS)
    return ", ".join(filter(None, (one_line(printed([*run])) for gap, run in runs if not gap)))


def _blocks(nodes: Sequence[Node]) -> Iterator[Block]:
    for stands_apart, run in groupby(nodes, _stands_apart):
        if not stands_apart:
            yield from map(Paragraph, filter(None, map(one_line, _paragraphs(list(run)))))
            continue
        for node in run:
            name = _environment(node)
            if name in _TABLES:
                yield from spanned_blocks(list(_rows(node.nodelist)))
            elif name:
                yield from [Heading("Abstract", 2)] * (name == "abstract")
                yield from _blocks(node.nodelist) if name != "thebibliography" else ()
            elif hasattr(node, "nodelist"):
                yield from _blocks(node.nodelist)
            elif _macro(node) not in _FRONT and (words := one_line(printed([node]))):
                level = _LEVELS.get(_macro(node))
                yield Heading(words, level) if level else Paragraph(words)


def _paragraphs(nodes: Sequence[Node]) -> list[str]:
    return re.split(r"\n\s*\n", printed(nodes))


def _stands_apart(node: Node) -> bool:
    if name := _environment(node):
        return name.rstrip("*") not in _MATH
    is_wrapper = any(_environment(inner) in _TABLES for inner in getattr(node, "nodelist", ()))
    return is_wrapper or _macro(node) in (*_LEVELS, *_FRONT, "caption")


def _rows(nodes: Sequence[Node]) -> Iterator[list[SpanningCell]]:
    cells: list[list[Node]] = [[]]
    for node in (*nodes, None):
        if node is None or _macro(node) in ("\\", "tabularnewline"):
            yield [SpanningCell(one_line(printed(cell)), _width(cell)) for cell in cells]
            cells = [[]]
        elif getattr(node, "specials_chars", "") == "&":
            cells.append([])
        else:
            cells[-1].append(node)


def _width(cell: Sequence[Node]) -> int:
    spans = (printed(arguments(node)[:1]) for node in cell if _macro(node) == "multicolumn")
    return next((int(span) for span in spans if span.isdecimal() and len(span) < 3), 1)


def _within(nodes: Sequence[Node]) -> Iterator[Node]:
    """Those at the top, and in the environments where a title block may stand."""
    for node in nodes:
        yield node
        if _environment(node) in ("document", "frontmatter"):
            yield from _within(node.nodelist)


def _macro(node: Node) -> str:
    return getattr(node, "macroname", "")


def _environment(node: Node) -> str:
    return getattr(node, "environmentname", "")
