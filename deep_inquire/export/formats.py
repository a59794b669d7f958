"""The table of formats. A format's code is imported when it is first used."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from deep_inquire.blocks.markdown import markdown
from deep_inquire.errors import UsageError
from deep_inquire.export.styles.bibtex import bibtex
from deep_inquire.export.styles.managers import csl_json, ris
from deep_inquire.export.styles.restyling import STYLES, restyled
from deep_inquire.types.codec import to_plain
from deep_inquire.types.runs import Report


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str
    write: Callable[..., bytes]
    paged: bool = False  # then `write` is told whether citations are footnotes


def _late(module: str, name: str) -> Callable[..., bytes]:
    def write(report: Report, **options: bool) -> bytes:
        try:
            writer = getattr(import_module(f"deep_inquire.export.{module}"), name)
        except ModuleNotFoundError as error:
            raise UsageError(
                f'This format needs {error.name}. In the checkout, run: pip install ".[export]"'
            ) from error
        return bytes(writer(report, **options))

    return write


def _text(make: Callable[[Report], str]) -> Callable[[Report], bytes]:
    return lambda report: make(report).encode("utf-8", "replace")


def _csv(report: Report) -> bytes:
    return (_late("grids", "grid_csv") if report.cells else _late("sheets", "figures_csv"))(report)


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = {
    "md": Format(".md", "text/markdown; charset=utf-8", _text(lambda report: report.markdown)),
    "json": Format(".json", "application/json", _text(lambda r: json.dumps(to_plain(r)) + "\n")),
    "html": Format(".html", "text/html; charset=utf-8", _late("html", "html_page")),
    "pdf": Format(".pdf", "application/pdf", _late("pdf.document", "pdf"), paged=True),
    "docx": Format(
        ".docx", f"{_OFFICE}.wordprocessingml.document", _late("word.document", "word"), paged=True
    ),
    "csv": Format(".csv", "text/csv; charset=utf-8", _csv),
    "xlsx": Format(".xlsx", f"{_OFFICE}.spreadsheetml.sheet", _late("workbook", "workbook")),
    "bibtex": Format(".bib", "application/x-bibtex; charset=utf-8", _text(bibtex)),
    "ris": Format(".ris", "application/x-research-info-systems; charset=utf-8", _text(ris)),
    "csl": Format(".csl.json", "application/vnd.citationstyles.csl+json", _text(csl_json)),
}
_BY_SUFFIX = {format.suffix: name for name, format in FORMATS.items()}
_BY_SUFFIX |= {".markdown": "md", ".txt": "md", ".htm": "html"}


def format_of(path: Path) -> str:
    endings = ("".join(path.suffixes[-2:]), path.suffix or ".md")
    if format := next(filter(None, (_BY_SUFFIX.get(ending.lower()) for ending in endings)), ""):
        return format
    raise UsageError(
        f"There is no format for {path.suffix}. Use {', '.join(_BY_SUFFIX)}, or add --format."
    )


def export(report: Report, format: str, cite: str = "simple", *, evidence: bool = False) -> bytes:
    """With `evidence`, Markdown has the appendix too, as the other documents always do."""
    if format not in FORMATS:
        raise UsageError(f"Unknown format {format!r}. The formats are {', '.join(FORMATS)}.")
    if cite not in STYLES:
        raise UsageError(f"Unknown style {cite!r}. The styles are {', '.join(STYLES)}.")
    report = restyled(report, cite)
    if evidence:
        report = replace(report, markdown=markdown(report.blocks)[:-1])
    options = {"footnotes": cite == "simple"} if FORMATS[format].paged else {}
    return FORMATS[format].write(report, **options)
