"""A report's blocks with their citations, and their list of sources, in another style."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from deep_inquire.blocks.building import harmless, heading, with_lines
from deep_inquire.blocks.markdown import markdown
from deep_inquire.blocks.works import locator
from deep_inquire.export.masthead import language_of
from deep_inquire.export.references import Reference, References, Work
from deep_inquire.export.styles import entries
from deep_inquire.export.styles.labels import Label, by_name, by_year
from deep_inquire.generator.language import choose_language
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report


@dataclass(frozen=True)
class _ByAuthor:
    """A style that names the author in the text."""

    labels: Callable[[Sequence[Work]], dict[Work, Label]]
    entry: Callable[[Work, str, date], Line]
    before_year: str = ""
    before_number: str = ", "  # of a page that has no word before it
    before_pages: Mapping[str, str] = field(default_factory=dict)


_BY_AUTHOR = {
    "apa": _ByAuthor(
        lambda works: by_year(works, "&"), entries.apa, ", ", ", ", {"page": "p. ", "pages": "pp. "}
    ),
    "mla": _ByAuthor(by_name, entries.mla, "", " "),
    "chicago": _ByAuthor(lambda works: by_year(works, "and"), entries.chicago, " "),
}
STYLES = ("simple", *_BY_AUTHOR, "ieee")


def restyled(report: Report, style: str) -> Report:
    """A citation by author keeps its `keys` and `claim`, and has `text` in place of `numbers`."""
    if style == "simple" or not report.citations:
        return report
    references = References(report)
    blocks: Iterable[ReportBlock] = report.blocks
    listed: list[tuple[int | None, Line]]
    if rules := _BY_AUTHOR.get(style):
        labels = rules.labels(references.works)
        citer = _Citer(references, labels, rules)
        blocks = [with_lines(block, citer.line) for block in blocks]
        listed = [(None, rules.entry(w, to.year, references.accessed)) for w, to in labels.items()]
    else:
        listed = [(n, entries.ieee(r, references.accessed)) for n, r in references.numbered.items()]
    parts = defaultdict(list)
    for block in blocks:
        if block.kind != "source":
            parts[block.part].append(block)
    # A run that was cut short has not come to its list.
    title = choose_language("", language_of(report))("sources")
    shown = (
        *parts["body"],
        *(parts["sources"] or [replace(heading(title), part="sources")]),
        *(ReportBlock(kind="source", part="sources", number=n, line=line) for n, line in listed),
    )
    return replace(report, blocks=(*shown, *parts["appendix"]), markdown=markdown(shown)[:-1])


class _Citer:
    def __init__(self, references: References, labels: dict[Work, Label], rules: _ByAuthor):
        self._references, self._labels, self._rules = references, labels, rules
        self._order = {work: place for place, work in enumerate(labels)}

    def line(self, spans: Line) -> Line:
        done: list[Span] = []
        for (cites, _), group in groupby(spans, lambda span: (bool(span.keys), span.claim)):
            run = list(group)
            cited = self._references.of(run) if cites else []
            # The appendix goes on naming a source that the list does not have.
            if not cited or any(reference.work not in self._labels for reference in cited):
                done += run
                continue
            if done and not done[-1].text.endswith(" "):
                done.append(Span(" ", claim=run[0].claim))
            keys = tuple(dict.fromkeys(key for span in run for key in span.keys))
            done.append(
                replace(
                    run[0], text=harmless(self._text(cited)), keys=keys, numbers=(), locators=()
                )
            )
        return tuple(done)

    def _text(self, cited: list[Reference]) -> str:
        cited.sort(key=lambda reference: self._order[reference.work])
        parts: list[str] = []
        open_name = ""  # whose years can still be added to: (Apple, 2024a, 2024b)
        for work, places in groupby(cited, lambda reference: reference.work):
            label, where = self._labels[work], self._where(list(places))
            if label.year and label.name == open_name and not where:
                parts[-1] += f", {label.year}"
                continue
            before = ", " if label.year.startswith("n.d.") else self._rules.before_year
            parts.append(f"{label.name}{before}{label.year}{where}".replace("”,", ",”"))
            open_name = "" if where else label.name
        return f"({'; '.join(parts)})"

    def _where(self, cited: Sequence[Reference]) -> str:
        def say(name: str, page: str = "") -> str:
            """The styles are in English, whatever the report's language."""
            return self._rules.before_pages.get(name, "") + page if page else name

        where = locator([reference.place for reference in cited if reference.place], say)
        return where and (self._rules.before_number if where[0].isdigit() else ", ") + where
