"""The report's sections in their order, with a model's prose or with none."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from deep_inquire.facts.request.signs import is_open
from deep_inquire.generator.journal import Journal
from deep_inquire.generator.markdown import inert, shorten
from deep_inquire.generator.material import Material, Theme
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.choosing import quote_best
from deep_inquire.generator.quotes.cues import cue
from deep_inquire.generator.quotes.ranking import asking_part
from deep_inquire.generator.report import appendix
from deep_inquire.generator.report.answers import answers_given, not_answered
from deep_inquire.generator.report.changes import what_changed
from deep_inquire.generator.report.figures import figures_answer, figures_in_full
from deep_inquire.generator.stages.outline import Outline
from deep_inquire.generator.stages.parts import Ask, Part

_WORDS_A_QUOTE = 300  # of the ceiling: more quotations than that stop being the best ones


class ReportParts:
    """Sections are filled when their turn comes, so that each knows what was said before it."""

    def __init__(self, material: Material, journal: Journal) -> None:
        self._material, self._journal, self._say = material, journal, material.say
        self._brief = material.brief

    def quoted(self, notice: str) -> list[Part]:
        themes = self._material.themes if len(self._material.themes) > 1 else []
        above = () if self._brief.changes is None else (f"## {self._say('answer')}",)
        return [
            *self._changes(),
            Part(by_code=lambda: Prose(f"> {notice}"), headings=above),
            self._section("answer", lambda: not_answered(self._material)),
            self._section("answer", self._answer),
            self._section("figures", lambda: figures_in_full(self._material)),
            *(self._theme(theme) for theme in themes if not self._brief.short_answer),
            self._section("supporting", self._supporting),
            *self._closing(),
        ]

    def written(self, outline: Outline) -> list[Part]:
        lead = "summary" if outline.themes else "answer"
        bare = self._brief.short_answer and self._brief.changes is None
        headings = () if bare else (f"## {self._say(lead)}",)
        asked = outline.sections
        return [
            *self._changes(),
            Part(
                by_code=partial(not_answered, self._material, model_follows=True), headings=headings
            ),
            Part(by_code=self._answer, ask=outline.lead, headings=headings, leads=True),
            Part(by_code=lambda: Prose(self._sampled(uncertain=True)), after="sampled"),
            *self._asked(asked, "key_findings"),
            self._section("figures", lambda: figures_in_full(self._material)),
            *(self._theme(theme, ask) for theme, ask in outline.themes),
            self._section("supporting", self._supporting if outline.themes else Prose),
            *self._asked(asked, "implications", "recommendations"),
            *self._closing(self._asked(asked, "gaps")),
        ]

    def _changes(self) -> list[Part]:
        section = self._section("changes", lambda: what_changed(self._material))
        return [] if self._brief.changes is None else [section]

    def _closing(self, gaps: Sequence[Part] = ()) -> list[Part]:
        material, short = self._material, self._brief.short_answer
        return [
            self._section("calculations", Prose if self._tools_lead else self._tool_results),
            replace(self._section("agreement", self._agreement), after="conflicts"),
            *gaps,
            self._section("gaps", lambda: appendix.gaps(material)),
            self._section("problems", self._problems),
            self._section("confidence", self._confidence),
            self._section("method", Prose if short else lambda: appendix.method(material)),
        ]

    def _section(self, name: str, by_code: Callable[[], Prose], ask: Ask | None = None) -> Part:
        return Part(by_code=by_code, ask=ask, headings=(f"## {self._say(name)}",))

    def _asked(self, asks: dict[str, Ask], *names: str) -> list[Part]:
        return [self._section(name, Prose, asks[name]) for name in names if name in asks]

    def _theme(self, theme: Theme, ask: Ask | None = None) -> Part:
        title = (f"### {inert(shorten(theme.question, 160))}",) if theme.question else ()
        return Part(
            by_code=partial(self._quotes_on, theme),
            ask=ask,
            headings=(f"## {self._say('analysis')}", *title),
        )

    @property
    def _said(self) -> list[str]:
        return [claim.text for claim in self._journal.claims]

    @property
    def _tools_lead(self) -> bool:
        """A computed result is the answer, when there is no figure and no model to state it."""
        return not self._material.headline_figures and not self._journal.notes["words"]

    def _tool_results(self) -> Prose:
        return appendix.tool_results(self._material)

    def _answer(self) -> Prose:
        material = self._material
        if material.brief.answers and not (self._tools_lead and self._tool_results()):
            return answers_given(material)
        exact = self._tool_results() if self._tools_lead else figures_answer(material)
        if exact and not cue("wants_cause", asking_part(self._brief.question)):
            return exact
        most, enough = (2, 1) if self._brief.short_answer else (6, 2)
        quotes = quote_best(
            material, material.matches, most=most, enough=enough, within=0.5, said=self._said
        )
        withheld = self._brief.min_confidence and not (exact or quotes or self._said)
        return joined(exact, quotes, self._say("none_confident") if withheld else "")

    def _quotes_on(self, theme: Theme) -> Prose:
        if not theme.keys:
            return Prose()
        matches = self._material.ranker.rank(theme.question or self._brief.question, theme.keys)
        return quote_best(self._material, matches, most=3, within=0.6, said=self._said)

    def _supporting(self) -> Prose:
        material = self._material
        is_for_figures = material.brief.answers and not is_open(self._brief.question)
        if is_for_figures and not self._journal.notes["words"]:
            return self._nearest()
        most = 2 if self._brief.short_answer else max(2, self._brief.words // _WORDS_A_QUOTE)
        has_rows = any(statement.startswith("|") for statement in self._said)
        floor = (0.55 if has_rows else 0.45) * material.matches[0].score if material.matches else 0
        relevant = [
            match
            for match in material.matches
            if match.on_subject and match.score >= floor and not (has_rows and match.excerpt.table)
        ]
        return quote_best(material, relevant, most=most, within=0, said=self._said)

    def _nearest(self) -> Prose:
        """What the sources say of a thing that has no figure. It is never offered as the figure."""
        material = self._material
        if not any(answer.missing for answer in material.brief.answers):
            return Prose()
        sentences = [m for m in material.matches if m.on_subject and not m.excerpt.table]
        quotes = quote_best(material, sentences, most=2, within=0.7, said=self._said)
        claims = tuple(replace(claim, confidence="low") for claim in quotes.claims)
        return (
            joined(self._say("not_the_answer"), replace(quotes, claims=claims))
            if quotes
            else quotes
        )

    def _problems(self) -> Prose:
        return appendix.problems(self._material, self._journal.faults)

    def _confidence(self) -> Prose:
        notes = self._journal.notes
        withheld = sum(count for name, count in notes.items() if name.startswith("withheld"))
        tally = appendix.confidence(self._material, self._journal.claims, withheld)
        return joined(tally, self._sampled(uncertain=False))

    def _sampled(self, uncertain: bool) -> str:
        """Doubt is told straight after the answer; steadiness waits for the confidence section."""
        sampled = self._journal.notes.get("sampled")
        if not sampled or (sampled["phrase"] == "uncertain") != uncertain:
            return ""
        return self._say(
            sampled["phrase"], **sampled | {"cause": appendix.cause(sampled.get("cause", ""))}
        )

    def _agreement(self) -> Prose:
        return appendix.agreement(self._material, self._journal.claims, self._journal.conflicts)
