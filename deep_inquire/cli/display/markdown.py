"""A report's Markdown, rendered for a terminal a block at a time."""

import re
from typing import Any, ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Heading, Markdown

_WIDEST = 110
_FILE_LINK = re.compile(r"\[([^\]]*)\]\(file:[^)]*\)")  # rich would show it as it is written
_DISPLAY_MATH = re.compile(r"^\$\$.*?\$\$ *$\n?", re.MULTILINE | re.DOTALL)


class _LeftHeading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _Report(Markdown):
    elements: ClassVar[dict[str, Any]] = {**Markdown.elements, "heading_open": _LeftHeading}


class ReportPrinter:
    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._pending = ""

    def feed(self, text: str) -> None:
        self._pending += text
        whole, gap, rest = self._pending.rpartition("\n\n")
        if gap and whole.count("```") % 2 == 0:
            self._pending = rest
            self._print(whole)

    def close(self) -> None:
        self._print(self._pending)
        self._pending = ""

    def _print(self, markdown: str) -> None:
        # A terminal cannot draw LaTeX, and each formula is also given in plain text.
        if markdown := _FILE_LINK.sub(r"\1", _DISPLAY_MATH.sub("", markdown)).strip("\n"):
            # Sources are spelt out, since many terminals cannot open a link.
            report = _Report(markdown, hyperlinks=not markdown.startswith("1. ["))
            with self._console.capture() as captured:
                self._console.print(report, width=min(self._console.width, _WIDEST))
            print(re.sub(r"\A(?: *\n)+", "", captured.get()), flush=True)
