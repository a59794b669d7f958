"""Deep Inquire answers a research question with a report that can be audited.

The names in `__all__` are the public API, with `processor.ArticleProcessor` and
`generator.ResearchGenerator`. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deep_inquire.api.jobs import diff, earnings_note, grid, guidance, statements
    from deep_inquire.api.memos import check_memo
    from deep_inquire.api.research import research, research_stream, run_iterative_research
    from deep_inquire.api.searching import web_search
    from deep_inquire.api.steps import GapDetector, QueryAnalyzer, ResearchExecutor, Synthesizer
    from deep_inquire.api.workbooks import save_workbook, update_workbook
    from deep_inquire.errors import DeepInquireError, RunError, UsageError
    from deep_inquire.settings import Settings
    from deep_inquire.types.claims import Claim, Conflict
    from deep_inquire.types.evidence import Passage, Source
    from deep_inquire.types.figures import Figure
    from deep_inquire.types.memos import MemoAudit, MemoStatement
    from deep_inquire.types.outcome import Usage
    from deep_inquire.types.plans import Gaps, Plan, StepResult, SubQuestion
    from deep_inquire.types.runs import Event, Report, TreeNode

__all__ = [
    "Claim",
    "Conflict",
    "DeepInquireError",
    "Event",
    "Figure",
    "GapDetector",
    "Gaps",
    "MemoAudit",
    "MemoStatement",
    "Passage",
    "Plan",
    "QueryAnalyzer",
    "Report",
    "ResearchExecutor",
    "RunError",
    "Settings",
    "Source",
    "StepResult",
    "SubQuestion",
    "Synthesizer",
    "TreeNode",
    "Usage",
    "UsageError",
    "check_memo",
    "diff",
    "earnings_note",
    "grid",
    "guidance",
    "research",
    "research_stream",
    "run_iterative_research",
    "save_workbook",
    "statements",
    "update_workbook",
    "web_search",
]

# Lightest first. Nothing is imported until it is asked for, so that the command starts quickly.
_HOMES = (
    "errors",
    "types.outcome",
    "types.claims",
    "types.evidence",
    "types.figures",
    "types.memos",
    "types.plans",
    "types.runs",
    "settings",
    "api.research",
    "api.steps",
    "api.searching",
    "api.memos",
    "api.jobs",
    "api.workbooks",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if callable(found := getattr(import_module(f"{__name__}.{home}"), name, None)):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
