"""LaTeX as the words that it prints."""

import logging
import re
from collections.abc import Sequence
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from deep_inquire.processor.extract.document import Unreadable, one_line

logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)  # it warns of every macro that it lacks

Node = Any
_CITING = "cite citep citet citealp citealt citeauthor parencite textcite autocite"
# Each macro's arguments, and how it prints them, counted from 1.
_MACROS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(_CITING.split(), ("*[[{", "(%(4)s)")),
    **dict.fromkeys(("ref", "eqref", "autoref", "cref", "Cref", "pageref"), ("*{", "(%(2)s)")),
    **dict.fromkeys(("chapter", "section", "subsection", "subsubsection"), ("*[{", "%(3)s")),
    **dict.fromkeys(("paragraph", "caption", "title", "author"), ("*[{", "%(3)s")),
    **dict.fromkeys(("label", "index", "thanks", "inst", "orcid", "orcidID"), ("[{", "")),
    **dict.fromkeys(("email", "affiliation", "affil", "address", "institute"), ("[{", "")),
    **dict.fromkeys(("bibliography", "bibliographystyle", "pagestyle", "color"), ("[{", "")),
    **dict.fromkeys(("includegraphics", "vspace", "hspace", "cline", "sout"), ("*[{", "")),
    **dict.fromkeys(("maketitle", "today"), ("", "")),  # the day of reading is not the paper's
    **dict.fromkeys(("SI", "qty"), ("[{{", "%(2)s %(3)s")),
    **dict.fromkeys(("SIrange", "qtyrange"), ("[{{{", "%(2)s–%(3)s %(4)s")),
    **dict.fromkeys(("textcolor", "href"), ("[{{", "%(3)s")),
    **dict.fromkeys(("multicolumn", "multirow"), ("{{{", "%(3)s")),
    **dict.fromkeys(("doi", "date", "url", "texttt", "textsf", "mbox"), ("{", "%(1)s")),
    **{name: ("", name) for name in ("TeX", "LaTeX", "BibTeX")},
    "textsuperscript": ("{", "^%(1)s"),
    "frac": ("{{", "(%(1)s)/(%(2)s)"),
    "footnote": ("[{", " (%(2)s)"),
    "percent": ("", "percent"),
    "item": ("[", "\n\n- %(1)s "),
}
_ENVIRONMENTS = {"tabular": "[{", "longtable": "[{", "tabularx": "{{", "tabular*": "{{"}
_MARKUP = re.compile(r"[\\$~`]|--|''")


def _parsing() -> Any:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "papers",
        prepend=True,
        macros=[macrospec.MacroSpec(name, takes) for name, (takes, _) in _MACROS.items()],
        environments=[macrospec.EnvironmentSpec(*pair) for pair in _ENVIRONMENTS.items()],
    )
    return context


class _Printer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def macro_node_to_text(self, node: Node) -> str:
        if node.macroname in _MACROS:
            given = (self.node_to_text(one) for one in arguments(node))
            found = {str(n): "" for n in range(1, 5)} | {str(n): t for n, t in enumerate(given, 1)}
            return _MACROS[node.macroname][1] % found
        try:
            return str(super().macro_node_to_text(node))
        except (AttributeError, IndexError, KeyError, TypeError):  # it lacks its arguments
            return ""


_PARSING = _parsing()
_PRINTER = _Printer()


def parse(source: str) -> list[Node]:
    try:
        return list(latexwalker.LatexWalker(source, _PARSING).get_latex_nodes()[0])
    except RecursionError:
        raise Unreadable("its braces or environments are nested too deeply") from None


def arguments(node: Node) -> list[Node]:
    """None stands for an optional one that is not given."""
    return list(node.nodeargd.argnlist) if node.nodeargd else []


def printed(nodes: Sequence[Node]) -> str:
    try:
        return str(_PRINTER.nodelist_to_text(nodes))
    except RecursionError:
        raise Unreadable("its braces or environments are nested too deeply") from None


def plain(value: str) -> str:
    """A bibliography's field, where a bare % or & is meant as it stands."""
    if not _MARKUP.search(value):  # parsing is slow, and most have none
        return one_line(value.replace("{", "").replace("}", ""))
    return one_line(printed(parse(re.sub(r"(?<!\\)[%&]", r"\\\g<0>", value))))
