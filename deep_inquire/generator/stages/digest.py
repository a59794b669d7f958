"""The stages before the report, filled by code."""

from collections import Counter
from collections.abc import Callable, Sequence

from deep_inquire.generator.markdown import blocks, bullets, inert, shorten
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.quotes.choosing import quote_best
from deep_inquire.generator.quotes.cues import cue
from deep_inquire.generator.report import appendix
from deep_inquire.generator.report.citations import cite
from deep_inquire.generator.report.figures import figures_answer, figures_trend
from deep_inquire.generator.stages.order import Stage
from deep_inquire.text.sites import site_of
from deep_inquire.types.claims import Conflict

_MOST_SOURCES = 10


def digest(material: Material, stage: Stage, conflicts: Sequence[Conflict]) -> str:
    say = material.say
    fills: dict[str, Callable[[], str]] = {
        "Context Extraction": lambda: _context(material),
        "Intent Analysis": lambda: _intent(material),
        "Source Evaluation": lambda: _sources(material),
        "Contradiction Check": lambda: (
            appendix.disagreements(material, conflicts) or say("no_conflicts")
        ),
        "Preliminary Synthesis": lambda: _best(material).text,
        "Think Summary": lambda: say(
            "tally", conflicts=len(conflicts), gaps=len(appendix.open_gaps(material))
        ),
        "Trends and Insights": lambda: _trends(material).text,
        "Key Findings": lambda: _findings(material).text,
        "Gaps": lambda: appendix.gaps(material).text or say("no_gaps"),
    }
    return fills.get(stage.name, lambda: _on(material, stage.task))() or say("nothing_more")


def _context(material: Material) -> str:
    headings = dict.fromkeys(
        f"{inert(shorten(p.heading or p.title, 100))} {cite(p.key)}"
        for p in {(p.url, p.heading): p for p in reversed(material.brief.passages[:5])}.values()
        if p.heading or p.title
    )
    return blocks(appendix.gathered(material), bullets(reversed(headings)))


def _intent(material: Material) -> str:
    question = material.say("question", question=inert(shorten(material.brief.question, 400)))
    steps = [inert(theme.question) for theme in material.themes if len(material.themes) > 1]
    return blocks(question, material.say("steps") if steps else "", bullets(steps))


def _sources(material: Material) -> str:
    say, brief = material.say, material.brief
    counts = Counter(passage.url for passage in brief.passages)
    by_url = {passage.url: passage for passage in brief.passages}
    lines = []
    for url, count in counts.most_common(_MOST_SOURCES):
        passage = by_url[url]
        facts = (
            say(passage.origin),
            "" if passage.origin == "document" else say("tier", tier=passage.tier),
            str(passage.published or ""),
            say("passages", count=count),
        )
        name = inert(site_of(url) or shorten(passage.title, 80))
        lines.append(f"{name}: {', '.join(fact for fact in facts if fact)}")
    others = (f for f in brief.figures if not f.inputs and f.url not in by_url)
    providers = {site_of(f.url) or f.provider or say(f.origin): f for f in others}
    lines += [f"{inert(name)}: {say(figure.origin)}" for name, figure in providers.items()]
    return bullets(lines)


def _best(material: Material) -> Prose:
    return figures_answer(material) or quote_best(material, material.matches, most=1, within=0.6)


def _trends(material: Material) -> Prose:
    floor = 0.5 * material.matches[0].score if material.matches else 0.0
    moving = [
        m for m in material.matches if m.score >= floor and cue("gives_trend", m.excerpt.text)
    ]
    said = [claim.text for claim in _best(material).claims]
    return figures_trend(material) or quote_best(material, moving, most=2, within=0.7, said=said)


def _findings(material: Material) -> Prose:
    said = [claim.text for claim in (*_best(material).claims, *_trends(material).claims)]
    return quote_best(material, material.matches, most=3, within=0.6, said=said)


def _on(material: Material, task: str) -> str:
    matches = material.ranker.rank(
        f"{task} {material.brief.question}".replace("?", "."), material.keys_best_first
    )
    return (quote_best(material, matches, most=3, within=0.6) or figures_answer(material)).text
