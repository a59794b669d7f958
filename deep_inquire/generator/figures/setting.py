"""Figures as spans that point at their claims."""

from collections.abc import Iterable
from dataclasses import replace

from deep_inquire.blocks.building import cite
from deep_inquire.blocks.claims import keyed
from deep_inquire.blocks.naming import company_name, statement
from deep_inquire.blocks.places import origins_of
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.text.numbers import find_quantities, format_figure
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.claims import Claim, Trace
from deep_inquire.types.figures import Figure

_MILLION = 10**6


class Setter:
    """Keeps a claim for each figure that it sets."""

    def __init__(self, material: Material) -> None:
        self.material, self.say = material, material.say
        self._claims: dict[str, Claim] = {}

    def value(self, figure: Figure, text: str = "", *, bold: bool = False) -> Line:
        claim = self._claim(figure)
        return (Span(text or format_figure(figure), bold=bold, claim=claim.key, trace=0),)

    def cite(self, *figures: Figure) -> Line:
        """A citation of one figure opens that figure, and not all that its source has."""
        claims = [self._claim(figure).key for figure in figures]
        spans = cite(*(figure.key for figure in figures))
        return tuple(replace(span, claim=claims[0] if len(claims) == 1 else "") for span in spans)

    def company(self, figure: Figure) -> str:
        """A sum or a difference is of several companies."""
        name = figure.entity
        for origin in origins_of(figure, self.material.figures_by_id):
            name = name.replace(origin.entity, company_name(origin.entity))
        return name

    def prose(self, *blocks: Prose | ReportBlock | Iterable[ReportBlock] | None) -> Prose:
        return joined(*blocks, Prose(claims=tuple(self._claims.values())))

    def _claim(self, figure: Figure) -> Claim:
        if figure.key not in self._claims:
            claim = Claim(
                text=statement(figure),
                verdict="supported",
                method="figure",
                evidence=(figure.key,),
                confidence=self.material.confidence([figure]),
                traces=(Trace(said=format_figure(figure), figures=(figure.key,)),),
            )
            self._claims[figure.key] = keyed(claim)
        return self._claims[figure.key]


def in_a_cell(figure: Figure, *, signed: bool = False) -> str:
    text = format_figure(figure).replace(" percentage points", " pp")
    text = text.replace(" basis points", " bps")
    return "+" * (figure.value > 0 and (signed or figure.unit in ("pp", "bps"))) + text


def unrounded(figure: Figure) -> str:
    """A large amount as it was reported, where the display rounds it."""
    value, shown = figure.value, find_quantities(format_figure(figure))
    if abs(value) < _MILLION or value != int(value) or not shown or shown[0].value == value:
        return ""
    millions, rest = divmod(int(value), _MILLION)
    return f"{int(value):,}" if rest else f"{millions:,} million"
