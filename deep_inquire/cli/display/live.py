"""A run on a real terminal: a live tree and stages, and then the report, rendered."""

import re
import sys
import threading
import time
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.segment import Segment
from rich.spinner import Spinner
from rich.text import Text

from deep_inquire.cli.display.plain import Display
from deep_inquire.cli.display.report import print_blocks
from deep_inquire.cli.display.tree import draw_tree
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.runs import Event, TreeNode

_TAIL_LINES = 4


class LiveDisplay(Display):
    def __init__(self, stages: bool = True, report: bool = True) -> None:
        super().__init__(stages, report)
        self._console = Console(stderr=True, highlight=False)
        self._live = Live(self, console=self._console, transient=True, redirect_stdout=False)
        self._printed = 0  # blocks
        self._waiting = Spinner("dots", "Working", style="cyan")
        self._stages: dict[str, str] = {}
        self._is_reporting = False
        self._drawing = threading.RLock()  # the screen is drawn from another thread

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        with self._drawing:
            tree = draw_tree(self.view, now=time.monotonic()) if self.view.tree else self._waiting
            stages = dict(self._stages)
        lines = console.render_lines(tree, options.update(height=None), pad=False)
        if stages:
            *done, current = stages
            heading = Text.assemble("\n", *((f"✓ {name}\n", "dim") for name in done))
            lines += console.render_lines(heading.append(f"▸ {current}", "cyan"), pad=False)
            text = Text(re.sub(r"\n+", "\n", stages[current].strip()[-2000:]), "dim")
            lines += console.render_lines(text, pad=False)[-_TAIL_LINES:]
        for line in lines[-(console.height - 1) :]:
            yield from (*line, Segment.line())

    def starting(self, message: str) -> None:
        self._waiting.update(text=message)
        self._live.start(refresh=True)

    def show(self, event: Event) -> None:
        # Only the tree is changed under the lock: printing takes the screen's own lock first.
        if event.kind.startswith("TREE_"):
            with self._drawing:
                super().show(event)
        else:
            super().show(event)
        if not self._is_reporting:
            self._live.start()

    def pause(self) -> None:
        self._live.stop()

    def note(self, message: str, *, warning: bool = False) -> None:
        self._console.print(Text(strip_controls(message), "yellow" if warning else "dim"))

    def node(self, node: TreeNode) -> None:
        pass

    def chunk(self, chunk: dict[str, Any]) -> None:
        text = strip_controls(chunk["content"])
        if chunk["type"] != "completion":
            stage = chunk["metadata"]["stage"]
            self._stages = self._stages | {stage: self._stages.get(stage, "") + text}
            return
        if not self._is_reporting:
            self._is_reporting = True
            self.pause()
        blocks = self.view.blocks(self._printed)
        self._printed += len(blocks)
        if blocks and sys.stdout.isatty():
            print_blocks(block for block in blocks if block.part != "appendix")
        else:
            super().chunk(chunk)
