"""Each figure in full, for the appendix: its dates, every digit, its formula and its inputs."""

from collections.abc import Sequence

from deep_inquire.blocks.building import Piece, formula, line, link, paragraph, table
from deep_inquire.blocks.naming import capital, metric_name, period_name, subject_of
from deep_inquire.blocks.places import lineage
from deep_inquire.generator.figures.series import grouped, series_of
from deep_inquire.generator.figures.setting import Setter, unrounded
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.text.sites import site_of
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.figures import Figure


def workings(material: Material, cited: Sequence[Figure] = ()) -> Prose:
    """Of the figures that answer the question, and of any others that the report cites."""
    setter, say = Setter(material), material.say
    shown = list({figure.id: figure for figure in (*material.headline_figures, *cited)}.values())
    every = lineage(shown, material.figures_by_id)
    return setter.prose(
        joined(_table(setter, shown)).under(say("figures")),
        _formulas(every).under(say("formulas")),
        joined(_table(setter, every[len(shown) :])).under(say("inputs")),
    )


def _table(setter: Setter, figures: Sequence[Figure]) -> ReportBlock | None:
    rows: list[list[Piece]] = [
        [
            capital(f"{setter.company(figure)} {metric_name(figure)}".strip()),
            _period(setter, figure),
            line(setter.value(figure), (exact := unrounded(figure)) and f" ({exact})"),
            _origin(setter, figure),
            _note(setter, figure),
            setter.cite(figure),
        ]
        for series in series_of(figures)
        for figure in series
    ]
    header = list(map(setter.say, ("name", "period", "value", "origin", "note", "source")))
    return table(header, rows) if rows else None


def _formulas(figures: Sequence[Figure]) -> Prose:
    """One of each kind is drawn. The tables have them all, as text."""
    drawn = [
        series_of(same)[0][-1] for same in grouped((f for f in figures if f.latex), metric_name)
    ]
    return joined(*((paragraph(f"{capital(subject_of(f))}:"), formula(f.latex)) for f in drawn))


def _period(setter: Setter, figure: Figure) -> str:
    period = figure.period
    if period is None:
        return f"{figure.read_at:%Y-%m-%d %H:%M %Z}".strip() if figure.read_at else ""
    days = setter.say("span", start=period.start, end=period.end) if period.start else period.end
    name = period_name(figure)
    return f"{name} ({days})" if period.dated and name != str(days) else name


def _origin(setter: Setter, figure: Figure) -> Line:
    if figure.formula:
        return line(f"{setter.say('formula')}: {figure.formula}")
    name = f"{figure.form} {figure.filed or ''}" if figure.form else figure.provider
    where = link(name.strip() or site_of(figure.url), figure.url)
    return line(setter.say(figure.origin), ": " * bool(where), where)


def _note(setter: Setter, figure: Figure) -> str:
    names = ", ".join(dict.fromkeys(site_of(name) or name for name in figure.confirmed_by))
    return "; ".join(filter(None, (figure.note, names and setter.say("confirmed", sources=names))))
