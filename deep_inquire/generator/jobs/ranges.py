"""Ranges and results as spans, with the digits that the company gave."""

from collections.abc import Sequence
from decimal import Decimal

from deep_inquire.blocks.building import line
from deep_inquire.generator.figures.setting import Setter, in_a_cell
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.excerpts import Excerpt
from deep_inquire.generator.quotes.setting import quoted_sentence
from deep_inquire.text.numbers import SCALE_NAMES, figure_units, plain, with_units
from deep_inquire.types.blocks import Line
from deep_inquire.types.figures import Figure
from deep_inquire.types.guidance import UnreadGuidance

_MOST_DECIMALS = 3


class RangeSetter(Setter):
    """It takes figures by their ids, and sets nothing for an empty one."""

    def figure(self, name: str) -> Figure:
        return self.material.figures_by_id[name]

    def exact(self, name: str) -> Line:
        if not name:
            return ()
        figure = self.figure(name)
        is_computed = figure.inputs and figure.unit in ("%", "pp")
        return self.value(figure, in_a_cell(figure) if is_computed else "".join(_texts([figure])))

    def change(self, name: str) -> Line:
        return (
            self.value(self.figure(name), in_a_cell(self.figure(name), signed=True)) if name else ()
        )

    def range(self, names: Sequence[str], low: Decimal | None, high: Decimal | None) -> Line:
        figures = list(map(self.figure, names))
        if not figures:
            return ()
        ends = [self.value(f, text) for f, text in zip(figures, _texts(figures), strict=True)]
        bound = "at most " if low is None else "at least " if high is None else ""
        return line(ends[0], " to ", ends[1]) if ends[1:] else line(bound, ends[0])

    def sources(self, *names: str) -> Line:
        return self.cite(*(self.figure(name) for name in names if name))


def _texts(figures: Sequence[Figure]) -> list[str]:
    """Alike in scale and decimals, with the scale's word after the last."""
    unit, currency = figure_units(figures[0])
    largest = max(abs(figure.value) for figure in figures)
    power = min(12, largest.adjusted() // 3 * 3) if currency and largest >= 10**6 else 0
    values = [plain(figure.value.scaleb(-power)) for figure in figures]
    decimals = max(-int(value.as_tuple().exponent) for value in values)
    decimals = min(_MOST_DECIMALS, max(decimals, 2 * ("/" in figures[0].unit)))
    texts = [
        "-" * (value < 0) + with_units(f"{abs(value):,.{decimals}f}", unit, currency)
        for value in values
    ]
    texts[-1] += f" {SCALE_NAMES[power]}" if power else ""
    return [text.replace(" percentage points", " pp") for text in texts]


def quoted(material: Material, unread: Sequence[UnreadGuidance]) -> Prose:
    passages = {passage.digest: passage for passage in material.brief.passages}
    excerpts = (Excerpt(passages[one.passage], 0, one.text) for one in unread)
    return joined(*(quoted_sentence(material, one, (), titled=False) for one in excerpts))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(pieces: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(pieces[:-1]), *pieces[-1:])))
