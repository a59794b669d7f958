"""What every document says of its run, under the title."""

from deep_inquire.generator.language import choose_language
from deep_inquire.types.runs import Report


def byline(report: Report) -> str:
    parts = [
        "Deep Inquire",
        f"{report.created:%Y-%m-%d}" if report.created else "",
        f"run {report.id}",
    ]
    if report.status != "complete":
        parts.append(f"{report.status.replace('_', ' ')}{report.reason and ': '}{report.reason}")
    return " · ".join(filter(None, parts))


def language_of(report: Report) -> str:
    """It picks the shapes of Chinese and Japanese characters, and the rules for breaking lines."""
    return choose_language(report.markdown[:2000] or report.question).code
