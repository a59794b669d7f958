"""The stages before the report, filled by code: a line or two on what was done and found."""

from collections import Counter
from collections.abc import Callable, Sequence

from deep_inquire.blocks.building import items, paragraph, separated, shorten
from deep_inquire.generator.figures.presenting import needs_a_table, what_they_show
from deep_inquire.generator.figures.sentences import sentence
from deep_inquire.generator.figures.series import essentials
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.choosing import quote_best
from deep_inquire.generator.quotes.ranking import Match
from deep_inquire.generator.report import appendix, limits
from deep_inquire.generator.report.answers import answering
from deep_inquire.generator.report.table import computed
from deep_inquire.generator.stages.order import Stage
from deep_inquire.text.cues import cue
from deep_inquire.text.sites import site_of
from deep_inquire.types.claims import Conflict

_MOST_LINES = 5


def digest(material: Material, stage: Stage, conflicts: Sequence[Conflict]) -> Prose:
    say, gaps = material.say, limits.open_gaps(material)
    missing = [answer.missing for answer in material.brief.answers if answer.missing]
    fills: dict[str, Callable[[], Prose]] = {
        "Context Extraction": lambda: _said(appendix.gathered(material)),
        "Intent Analysis": lambda: _intent(material),
        "Source Evaluation": lambda: _listed(material, _sources(material)),
        "Contradiction Check": lambda: (
            _listed(material, [say("differ_on", subject=one.subject) for one in conflicts])
            or _said(say("no_conflicts"))
        ),
        "Preliminary Synthesis": lambda: _best(material),
        "Think Summary": lambda: _said(
            say("tally", conflicts=len(conflicts), gaps=len(gaps) + len(missing))
        ),
        "Trends and Insights": lambda: _trends(material),
        "Key Findings": lambda: _findings(material),
        "Gaps": lambda: _listed(material, [*missing, *gaps]) or _said(say("no_gaps")),
    }
    filled = fills.get(stage.name, lambda: _on(material, stage.task))()
    return filled or _said(say("nothing_more"))


def _said(text: str) -> Prose:
    return joined(paragraph(text))


def _listed(material: Material, lines: Sequence[str]) -> Prose:
    more = len(lines) - _MOST_LINES
    return joined(items([*lines[:_MOST_LINES], *[material.say("more", count=more)] * (more > 0)]))


def _intent(material: Material) -> Prose:
    if len(material.themes) > 1:
        steps = [theme.question for theme in material.themes]
        return joined(_said(material.say("steps")), _listed(material, steps))
    return _said(material.say("question", question=shorten(material.brief.question, 400)))


def _sources(material: Material) -> list[str]:
    say, brief = material.say, material.brief
    by_url = {passage.url: passage for passage in brief.passages}
    lines = []
    for url, count in Counter(passage.url for passage in brief.passages).most_common():
        passage = by_url[url]
        facts = (
            say(passage.origin),
            "" if passage.origin == "document" else say("tier", tier=passage.tier),
            str(passage.published or ""),
            say("passages", count=count),
        )
        name = site_of(url) or shorten(passage.title, 80)
        lines.append(f"{name}: {', '.join(fact for fact in facts if fact)}")
    others = (f for f in brief.figures if not f.inputs and f.url not in by_url)
    providers = {site_of(f.url) or f.provider or say(f.origin): f for f in others}
    return [*(f"{name}: {say(figure.origin)}" for name, figure in providers.items()), *lines]


def _best(material: Material) -> Prose:
    if material.brief.table:  # the last of a top ten is not the lowest
        return computed(material)
    setter, figures = Setter(material), essentials(answering(material), material)
    if not figures:
        return Prose() if material.is_for_figures else _quoted(material, material.matches, 1)
    shown = what_they_show(setter, figures) if needs_a_table(material, figures) else ()
    shown = shown or separated((sentence(setter, figure) for figure in figures[:3]), " ")
    return setter.prose(paragraph(shown))


def _trends(material: Material) -> Prose:
    if material.is_for_figures:
        return Prose()
    floor = 0.5 * material.matches[0].score if material.matches else 0.0
    moving = [
        m for m in material.matches if m.score >= floor and cue("gives_trend", m.excerpt.text)
    ]
    return _quoted(material, moving, 1, _best(material))


def _findings(material: Material) -> Prose:
    if not material.is_for_figures:
        return _quoted(material, material.matches, 1, joined(_best(material), _trends(material)))
    answers = material.brief.answers
    given = sum(answer.value is not None for answer in answers)
    return _said(material.say("answered", count=given, total=len(answers))) if answers else Prose()


def _on(material: Material, task: str) -> Prose:
    question = material.brief.question
    matches = material.ranker.rank(question, material.keys_best_first, aspect=task)
    return _quoted(material, matches, 3) or _best(material)


def _quoted(
    material: Material, matches: Sequence[Match], most: int, before: Prose | None = None
) -> Prose:
    said = [claim.text for claim in before.claims] if before else []
    return quote_best(material, matches, most=most, within=0.6, said=said)
