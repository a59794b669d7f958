"""Ways to show a run. The report goes to standard output, and the rest to standard error."""

import sys

from deep_inquire.cli.display.plain import Display, JsonDisplay

__all__ = ["Display", "new_display"]


def new_display(*, json: bool, stages: bool = True, report: bool = True) -> Display:
    if json:
        return JsonDisplay()
    if sys.stderr.isatty():
        from deep_inquire.cli.display.live import LiveDisplay

        return LiveDisplay(stages, report)
    return Display(stages, report)
