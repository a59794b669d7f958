"""What every document says of its run, under the title, and the language that it is in."""

from deep_inquire.blocks.building import shorten, text_of
from deep_inquire.blocks.places import without_paths
from deep_inquire.export.scripts import language_by_script
from deep_inquire.generator.language import choose_language
from deep_inquire.types.runs import Report

_SAMPLE = 2000  # characters


def imprint(report: Report) -> str:
    day = f"{report.created:%Y-%m-%d}" if report.created else ""
    return " · ".join(filter(None, ("Deep Inquire", day, f"run {report.id}")))


def byline(report: Report) -> str:
    if report.status == "complete":
        return imprint(report)
    status = f"{report.status.replace('_', ' ')}{report.reason and ': '}{report.reason}"
    return f"{imprint(report)} · {shorten(without_paths(status), 200)}"


def language_of(report: Report) -> str:
    """It picks the direction, the shapes of Chinese and Japanese characters, and line breaks."""
    # Headings and notices are in English wherever the generator has no phrases for the language.
    prose = (b.line for b in report.blocks if b.part == "body" and b.kind in ("paragraph", "item"))
    sample = " ".join((report.question[: _SAMPLE // 4], *map(text_of, prose)))[:_SAMPLE]
    by_words = choose_language(report.markdown[:_SAMPLE] or report.question)
    return language_by_script(sample) or by_words.code
