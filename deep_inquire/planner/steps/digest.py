"""A branch's evidence in brief, for the planner's prompts and the tree."""

from collections.abc import Iterator, Sequence

from deep_inquire.planner.plans.wording import coverage
from deep_inquire.text.numbers import format_figure
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.types.plans import StepResult

THIN_COVERAGE = 0.4
_SUMMARY_LENGTH = 240


def is_thin(result: StepResult) -> bool:
    if result.figures and not result.missing:
        return False
    return coverage(result.question, result.passages) < THIN_COVERAGE


def is_private(passage: Passage) -> bool:
    return passage.origin in ("document", "tool")


def evidence_lines(
    result: StepResult, *, length: int = 300, public_only: bool = False
) -> Iterator[str]:
    """`[E1] text` for each piece of evidence, figures first."""
    has_private = any(map(is_private, result.passages))
    for figure in result.figures:
        if figure.headline and (figure.origin == "structured" or not (public_only and has_private)):
            yield f"[{figure.key}] {_stated(figure)}"
    for passage in result.passages:
        if not (public_only and is_private(passage)):
            yield f"[{passage.key}] {' '.join(passage.text.split())[:length]}"


def summarize(question: str, passages: Sequence[Passage], figures: Sequence[Figure]) -> str:
    """The headline figures, or else the sentence that is nearest to the question."""
    wanted = set(terms(question))
    sentences = [s for p in passages[:3] for s in split_sentences(p.text) if "|" not in s]
    summary = "; ".join(_stated(figure) for figure in figures if figure.headline) or max(
        sentences, key=lambda sentence: len(wanted & set(terms(sentence))), default=""
    )
    summary = " ".join(summary.split()) or tally(passages, figures)
    return summary if len(summary) <= _SUMMARY_LENGTH else summary[: _SUMMARY_LENGTH - 1] + "…"


def tally(passages: Sequence[Passage], figures: Sequence[Figure]) -> str:
    parts = [counted(len(figures), "figure")] if figures else []
    if passages:
        sources = counted(len({passage.url for passage in passages}), "source")
        parts.append(f"{counted(len(passages), 'passage')} from {sources}")
    return " and ".join(parts) or "Nothing found"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _stated(figure: Figure) -> str:
    period = f", {figure.period.label or figure.period.end}" if figure.period else ""
    return (
        f"{figure.entity} {figure.metric_label or figure.metric}{period}: {format_figure(figure)}"
    )
