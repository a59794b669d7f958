"""Exact figures set out by code: the answer in a line, then tables, formulas and inputs."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date

from deep_inquire.generator import markdown
from deep_inquire.generator.markdown import inert
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.report.citations import cite, lineage, origins_of
from deep_inquire.text.numbers import find_quantities, format_figure
from deep_inquire.text.sites import site_of
from deep_inquire.text.words import terms
from deep_inquire.types.claims import Claim
from deep_inquire.types.figures import Figure

_MILLION = 10**6
_LISTED_IN_FULL = 4  # with more companies, the answer names the highest and the lowest
_FORMULAS_IN_FULL = 12  # with more, one of each kind is set as LaTeX; the tables have them all


def metric_name(figure: Figure) -> str:
    name = figure.metric_label or figure.metric.replace("_", " ")
    qualifiers = [word for word in (figure.segment, figure.basis) if word and word != "GAAP"]
    return f"{name} ({', '.join(qualifiers)})" if qualifiers else name


def period_name(figure: Figure) -> str:
    return (figure.period.label or str(figure.period.end)) if figure.period else ""


def statement(figure: Figure) -> str:
    """ "Apple revenue, Q4 FY2024: $94.93 billion"."""
    return f"{_subject(figure)}: {format_figure(figure)}"


def figures_answer(material: Material) -> Prose:
    """A line for each metric asked about, with each company's latest value."""
    groups = _by_metric(material)
    lines = [_answer_line(material, figures) for figures in groups]
    claims = tuple(claim for line in lines for claim in line.claims)
    texts = [line.text for line in lines]
    return Prose(texts[0] if len(texts) == 1 else markdown.bullets(texts), claims)


def figures_trend(material: Material) -> Prose:
    """Where each series started and ended."""
    lines = [
        f"{inert(series[0].entity)}, {inert(metric_name(series[0]))}: "
        + material.say("from_to", first=_dated(series[0]), last=_dated(series[-1]))
        for figures in _by_metric(material)
        for series in _by_entity(figures)
        if len(series) > 1
    ]
    return Prose(markdown.bullets(lines))


def figures_in_full(material: Material) -> Prose:
    say, headline = material.say, material.headline_figures
    inputs = lineage(headline, material.figures_by_id)[len(headline) :]
    tables = [
        joined(f"**{capital(metric_name(figures[0]))}**", _table(material, figures))
        for figures in _by_metric(material)
    ]
    alone = headline and all(_is_single_source(material, figure) for figure in headline)
    notes = [*map(inert, material.brief.notes), *([say("all_single_source")] if alone else [])]
    return joined(
        *tables,
        markdown.bullets(notes),
        _formulas([*headline, *inputs]).under(say("formulas"), 3),
        _table(material, inputs, with_metric=True).under(say("inputs"), 3),
    )


def _answer_line(material: Material, figures: Sequence[Figure]) -> Prose:
    every = _by_entity(figures)
    latest = _latest_in_common(every)
    comparable = len({(figure.unit, figure.currency) for figure in latest}) == 1
    if comparable:
        latest.sort(key=lambda figure: -figure.value)
    if len(every) == 1:
        shown = [latest[0], *reversed(every[0][:-1])][:_LISTED_IN_FULL]
        subject = f"{latest[0].entity} {metric_name(latest[0])}".strip()
        values = "; ".join(_dated(figure, strong=figure is shown[0]) for figure in shown)
    elif len(every) > _LISTED_IN_FULL and comparable:
        shown, subject = [latest[0], latest[-1]], metric_name(latest[0])
        values = material.say("extremes", highest=_named(shown[0]), lowest=_named(shown[1]))
    else:
        shown, subject = latest, metric_name(latest[0])
        values = "; ".join(map(_named, shown))
    return Prose(f"{capital(subject)}: {values}", tuple(claim_of(material, f) for f in shown))


def _latest_in_common(every: Sequence[Sequence[Figure]]) -> list[Figure]:
    """Like is compared with like, though one company may have reported a later quarter."""
    lined_up = [{f.period.calendar: f for f in series if f.period} for series in every]
    common = set(lined_up[0]).intersection(*lined_up) - {""}
    if len(every) == 1 or not common:
        return [series[-1] for series in every]
    return [by_calendar[max(common)] for by_calendar in lined_up]


def _table(material: Material, figures: Sequence[Figure], with_metric: bool = False) -> Prose:
    if not figures:
        return Prose()
    say = material.say
    mixed = not all(_is_single_source(material, f) for f in material.headline_figures)
    ordered = [
        figure
        for group in _grouped(figures, metric_name)
        for series in _by_entity(group)
        for figure in series
    ]
    rows = [
        [
            inert(f"{figure.entity} {metric_name(figure)}" if with_metric else figure.entity),
            inert(figure.period.label) if figure.period else "",
            _dates(material, figure),
            inert(format_figure(figure) + _unrounded(figure)),
            _origin(material, figure),
            _note(material, figure, label_single=mixed and not with_metric),
            cite(figure.key),
        ]
        for figure in ordered
    ]
    header = [
        say(name) for name in ("name", "period", "dates", "value", "origin", "note", "source")
    ]
    return Prose(markdown.table(header, rows), tuple(claim_of(material, f) for f in ordered))


def _formulas(figures: Sequence[Figure]) -> Prose:
    worked = [figure for figure in figures if figure.latex]
    if len(worked) > _FORMULAS_IN_FULL:
        worked = [_by_entity(group)[0][-1] for group in _grouped(worked, metric_name)]
    return joined(
        *(markdown.blocks(f"{capital(_subject(f))}:", markdown.formula(f.latex)) for f in worked)
    )


def _unrounded(figure: Figure) -> str:
    """A large amount as it was reported, where the display rounds it."""
    value, shown = figure.value, find_quantities(format_figure(figure))
    if abs(value) < _MILLION or value != int(value) or not shown or shown[0].value == value:
        return ""
    millions, rest = divmod(int(value), _MILLION)
    return f" ({int(value):,})" if rest else f" ({millions:,} million)"


def _dates(material: Material, figure: Figure) -> str:
    period = figure.period
    if period is None:
        return f"{figure.read_at:%Y-%m-%d %H:%M %Z}".strip() if figure.read_at else ""
    if not period.dated:
        return ""
    if period.start is None:
        return str(period.end)
    return material.say("span", start=period.start, end=period.end)


def _origin(material: Material, figure: Figure) -> str:
    if figure.formula:
        return f"{material.say('formula')}: {inert(figure.formula)}"
    name = f"{figure.form} {figure.filed or ''}" if figure.form else figure.provider
    where = markdown.link(name.strip() or site_of(figure.url), figure.url)
    return f"{material.say(figure.origin)}: {where}" if where else material.say(figure.origin)


def _note(material: Material, figure: Figure, label_single: bool) -> str:
    notes = [inert(figure.note)]
    if figure.confirmed_by:
        names = ", ".join(dict.fromkeys(site_of(name) or name for name in figure.confirmed_by))
        notes.append(material.say("confirmed", sources=inert(names)))
    elif label_single and _is_single_source(material, figure):
        notes.append(material.say("single_source"))
    return "; ".join(note for note in notes if note)


def _is_single_source(material: Material, figure: Figure) -> bool:
    origins = origins_of(figure, material.figures_by_id)
    unconfirmed = (o for o in origins if not o.confirmed_by and (o.url or o.provider))
    return not figure.confirmed_by and any(True for _ in unconfirmed)


def claim_of(material: Material, figure: Figure) -> Claim:
    return Claim(
        text=statement(figure),
        verdict="supported",
        method="figure",
        evidence=(figure.key,),
        confidence=material.confidence([figure]),
    )


def _subject(figure: Figure) -> str:
    subject = f"{figure.entity} {metric_name(figure)}".strip()
    return f"{subject}, {period_name(figure)}" if figure.period else subject


def _dated(figure: Figure, strong: bool = False) -> str:
    value = inert(format_figure(figure))
    period = f" ({inert(period_name(figure))})" if figure.period else ""
    return f"{f'**{value}**' if strong else value}{period} {cite(figure.key)}"


def _named(figure: Figure) -> str:
    return f"{inert(figure.entity)} {_dated(figure, strong=True)}"


def capital(text: str) -> str:
    """As the start of a line. A name such as "eBay" keeps its case."""
    first = text.partition(" ")[0]
    return markdown.line(inert(text[:1].upper() + text[1:] if first.islower() else text))


def _by_metric(material: Material) -> list[list[Figure]]:
    """Growth comes before revenue when the question is about revenue growth."""
    asked = set(terms(material.brief.question))
    groups = _grouped(material.headline_figures, metric_name)
    return sorted(groups, key=lambda group: -len(asked.intersection(terms(metric_name(group[0])))))


def _by_entity(figures: Iterable[Figure]) -> list[list[Figure]]:
    """A series for each company, oldest first."""
    return [
        sorted(series, key=lambda figure: figure.period.end if figure.period else date.max)
        for series in _grouped(figures, lambda figure: figure.entity)
    ]


def _grouped(figures: Iterable[Figure], by: Callable[[Figure], str]) -> list[list[Figure]]:
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(by(figure), []).append(figure)
    return list(groups.values())
