"""The report's sections in their order, with a model's prose or with none."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module

from deep_inquire.blocks.building import note, paragraph, separated, shorten
from deep_inquire.blocks.naming import capital
from deep_inquire.blocks.places import lineage
from deep_inquire.facts.metrics import find_metrics
from deep_inquire.facts.request.signs import is_open
from deep_inquire.facts.things import under_heading
from deep_inquire.generator.figures.presenting import presented
from deep_inquire.generator.figures.workings import workings
from deep_inquire.generator.journal import Journal
from deep_inquire.generator.material import Material, Theme
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.choosing import quote_best, with_context
from deep_inquire.generator.quotes.ranking import asking_part
from deep_inquire.generator.report import appendix, limits
from deep_inquire.generator.report.answers import (
    answering,
    beside_the_models_answer,
    lacks_a_whole_answer,
    not_answered,
)
from deep_inquire.generator.report.changes import what_changed
from deep_inquire.generator.report.comparison import comparison_table
from deep_inquire.generator.report.table import computed
from deep_inquire.generator.stages.outline import Outline
from deep_inquire.generator.stages.parts import Ask, Part
from deep_inquire.text.cues import cue
from deep_inquire.text.words import terms
from deep_inquire.types.blocks import Line
from deep_inquire.types.claims import Conflict
from deep_inquire.types.figures import Figure
from deep_inquire.types.jobs import Job

_WORDS_A_QUOTE = 300  # of the ceiling: more quotations than that stop being the best ones
_LENGTH_OF_A_QUOTE = 45  # words
_MINOR_PROBLEMS = 3  # in the body; the appendix has them all


class ReportParts:
    """Sections are filled when their turn comes, so that each knows what was said before it."""

    def __init__(self, material: Material, journal: Journal) -> None:
        self._material, self._journal, self._say = material, journal, material.say
        self._brief = material.brief

    def quoted(self, notice: Line) -> list[Part]:
        themes = self._material.themes if len(self._material.themes) > 1 else []
        closing = [*self._closing(), Part(by_code=partial(self._cautions, notice))]
        if self._brief.outline:
            return [*self._users_sections([None] * len(self._brief.outline)), *closing]
        if self._has_a_comparison:
            table = self._section("answer", partial(comparison_table, self._material))
            return [*self._changes(), table, *closing]
        return [
            *self._changes(),
            *self._with_missing(
                [self._section("answer", self._answer)],
                self._section("answer", lambda: not_answered(self._material)),
            ),
            *(self._theme(theme) for theme in themes if self._has_sections),
            self._section("supporting", self._supporting if self._has_sections else self._nearest),
            *closing,
        ]

    def written(self, outline: Outline) -> list[Part]:
        bare = self._brief.short_answer and self._brief.changes is None
        title = "" if bare else self._say("summary" if outline.themes else "answer")
        closing = outline.implications
        missing = partial(not_answered, self._material, model_follows=True)
        answer = (
            Part(by_code=self._answer, ask=outline.lead, title=title, leads=True),
            Part(by_code=self._figures_beside, title=title),
            Part(by_code=partial(comparison_table, self._material), title=title),
        )
        return [
            *self._changes(),
            *self._with_missing(answer, Part(by_code=missing, title=title)),
            Part(by_code=partial(self._sampled, uncertain=True), after="sampled"),
            *(self._theme(theme, ask) for theme, ask in outline.themes),
            *([self._section("implications", Prose, closing)] if closing else []),
            *self._closing(),
        ]

    def outlined(self, asks: Sequence[Ask]) -> list[Part]:
        return [*self._users_sections(asks), *self._closing()]

    def _users_sections(self, asks: Sequence[Ask | None]) -> list[Part]:
        """The first also has the tables that code makes, and what it could not answer."""
        material = self._material
        first, *rest = (
            Part(by_code=partial(self._under, title), ask=ask, title=title, is_users=True)
            for title, ask in zip(self._brief.outline, asks, strict=True)
        )
        beside = (
            partial(not_answered, material, model_follows=any(asks)),
            self._figures_beside,
            partial(comparison_table, material),
        )
        return [
            *self._changes(),
            first,
            *(Part(by_code=b, title=first.title) for b in beside),
            *rest,
        ]

    def of_job(self, job: Job) -> list[Part]:
        module = import_module(f"deep_inquire.generator.jobs.{job.kind}")
        return [*module.parts(self._material, job, self._by_model), *self._closing()]

    def appendix(self) -> Prose:
        material, claims, say = self._material, self._journal.claims, self._say
        aside = [c for c in self._journal.conflicts if not self._bears_on_the_report(c)]
        differing = limits.disagreements(material, aside)
        is_shown = self._brief.job or (
            self._has_sections and not (self._by_model or self._has_a_comparison)
        )
        is_long = len(self._brief.problems) > _MINOR_PROBLEMS
        sections = {
            "supporting": Prose() if is_shown else self._supporting(),
            "calculations": Prose() if self._tools_lead else appendix.tool_results(material),
            "agreement": joined(appendix.agreement(material, claims), differing),
            "problems": limits.problems(material, self._journal.faults) if is_long else Prose(),
            "confidence": joined(appendix.confidence(material, claims), self._sampled(False)),
            "method": appendix.method(material),
        }
        whole = joined(
            workings(material, self._cited_figures),
            *(prose.under(say(name)) for name, prose in sections.items()),
        )
        return replace(whole, blocks=tuple(replace(b, part="appendix") for b in whole.blocks))

    def _with_missing(self, answer: Sequence[Part], missing: Part) -> list[Part]:
        """A hole in a series is told after it. Anything more is told first."""
        return [missing, *answer] if lacks_a_whole_answer(self._material) else [*answer, missing]

    def _changes(self) -> list[Part]:
        section = self._section("changes", lambda: what_changed(self._material))
        return [] if self._brief.changes is None else [section]

    def _closing(self) -> list[Part]:
        material, journal = self._material, self._journal
        return [
            replace(self._section("disagreement", self._disagreements), after="conflicts"),
            self._section("gaps", lambda: limits.gaps(material)),
            self._section(
                "problems", lambda: limits.problems(material, journal.faults, _MINOR_PROBLEMS)
            ),
            Part(by_code=self._withheld),
        ]

    def _section(self, name: str, by_code: Callable[[], Prose], ask: Ask | None = None) -> Part:
        return Part(by_code=by_code, ask=ask, title=self._say(name))

    def _theme(self, theme: Theme, ask: Ask | None = None) -> Part:
        title = capital(shorten(theme.question, 160)) or self._say("analysis")
        return Part(by_code=partial(self._quotes_on, theme), ask=ask, title=title)

    @property
    def _said(self) -> list[str]:
        return [claim.text for claim in self._journal.claims]

    @property
    def _most_quotes(self) -> int:
        return max(1, self._brief.words // _LENGTH_OF_A_QUOTE)

    @property
    def _has_a_comparison(self) -> bool:
        return any(cell.claim for cell in self._brief.compared) and not self._brief.answers

    @property
    def _by_model(self) -> bool:
        return bool(self._journal.notes["words"])

    @property
    def _has_sections(self) -> bool:
        """Figures answer a question for figures, and quotations beside them would be padding."""
        brief = self._brief
        is_judgement = is_open(brief.question) and any(a.missing for a in brief.answers)
        if brief.is_length_asked and brief.words < 2 * _WORDS_A_QUOTE:
            return False
        return not (brief.short_answer or (self._material.is_for_figures and not is_judgement))

    @property
    def _tools_lead(self) -> bool:
        """A computed result is the answer, when there is no figure and no model to state it."""
        return not self._material.headline_figures and not self._by_model

    @property
    def _cited_figures(self) -> list[Figure]:
        """Of the hundreds that a job may show, only those that were computed need a working."""
        cited = {key for claim in self._journal.claims for key in claim.evidence}
        figures = (figure for figure in self._brief.figures if figure.key in cited)
        return [figure for figure in figures if figure.inputs or not self._brief.job]

    def _answer(self) -> Prose:
        material = self._material
        if self._brief.table:
            return computed(material)
        exact = appendix.tool_results(material) if self._tools_lead else Prose()
        if material.brief.answers and not exact:
            return presented(material, answering(material))
        exact = exact or presented(material, answering(material))
        if exact and not cue("wants_cause", asking_part(self._brief.question)):
            return exact
        most, enough = (2, 1) if self._brief.short_answer else (min(6, self._most_quotes), 2)
        is_general = not (exact or find_metrics(self._brief.question))
        matches = with_context(material.matches) if is_general else material.matches
        quotes = quote_best(
            material, matches, most=most, enough=enough, within=0.5, said=self._said
        )
        withheld = self._brief.min_confidence and not (exact or quotes or self._said)
        none = paragraph(self._say.line("none_confident")) if withheld else None
        # A reason that is asked for comes before a table of the figures that it explains.
        is_long = any(block.kind == "table" for block in exact.blocks)
        return joined(quotes, exact, none) if is_long else joined(exact, quotes, none)

    def _figures_beside(self) -> Prose:
        if self._journal.notes.get("answered by code"):
            return Prose()
        if self._brief.table:
            return computed(self._material)
        return beside_the_models_answer(self._material, self._journal.claims)

    def _under(self, heading: str) -> Prose:
        """A first section with no passage of its own, such as a summary, gives the answer."""
        material, brief, own = self._material, self._brief, set(terms(heading))
        ranked = material.ranker.rank(
            under_heading(brief.question, heading), material.keys_best_first
        )
        matches = [match for match in ranked if own & (match.own | match.borrowed)]
        if heading == brief.outline[0] and not matches:
            if brief.answers or brief.table:
                return Prose()
            matches = material.matches
        most = min(3, max(1, self._most_quotes // len(brief.outline)))
        quotes = quote_best(material, matches, most=most, within=0.6, said=self._said)
        quotes = quotes or quote_best(material, matches, most=1, within=1)  # though it was said
        return quotes or joined(paragraph(self._say("nothing_on_it")))

    def _quotes_on(self, theme: Theme) -> Prose:
        if not theme.keys:
            return Prose()
        matches = self._material.ranker.rank(theme.question or self._brief.question, theme.keys)
        matches = matches if self._brief.figures else with_context(matches)
        return quote_best(self._material, matches, most=3, within=0.6, said=self._said)

    def _supporting(self) -> Prose:
        material = self._material
        if material.is_for_figures and not self._has_sections:
            return Prose()
        most = 2 if self._brief.short_answer else max(2, self._brief.words // _WORDS_A_QUOTE)
        most = self._most_quotes // 2 if self._brief.is_length_asked else most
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
        if not lacks_a_whole_answer(material):
            return Prose()
        sentences = [m for m in material.matches if m.on_subject and not m.excerpt.table]
        quotes = quote_best(material, sentences, most=2, within=0.7, said=self._said)
        claims = tuple(replace(claim, confidence="low") for claim in quotes.claims)
        opening = paragraph(self._say("not_the_answer"))
        return joined(opening, replace(quotes, claims=claims)) if quotes else quotes

    def _cautions(self, notice: Line) -> Prose:
        is_quoted = any(claim.method == "quotation" for claim in self._journal.claims)
        cautions = {"nearest": is_quoted, "no_audience": self._brief.audience}
        said = (self._say(name) for name, applies in cautions.items() if applies)
        return joined(note(separated([*said, notice], " ")))

    def _withheld(self) -> Prose:
        notes = self._journal.notes
        count = sum(count for name, count in notes.items() if name.startswith("withheld"))
        return joined(note(self._say.line("withheld", count=count)) if count else None)

    def _sampled(self, uncertain: bool) -> Prose:
        """Doubt is told straight after the answer; steadiness waits for the appendix."""
        sampled = self._journal.notes.get("sampled")
        if not sampled or (sampled["phrase"] == "uncertain") != uncertain:
            return Prose()
        values = sampled | {"cause": limits.cause(sampled.get("cause", ""))}
        return joined(paragraph(self._say.line(sampled["phrase"], **values)))

    def _disagreements(self) -> Prose:
        conflicts = filter(self._bears_on_the_report, self._journal.conflicts)
        return limits.disagreements(self._material, list(conflicts))

    def _bears_on_the_report(self, conflict: Conflict) -> bool:
        """To a question for figures, only a dispute over those figures matters."""
        material = self._material
        if not material.is_for_figures:
            return True
        used = lineage(answering(material), material.figures_by_id)
        keys = {figure.key for figure in used}
        spots = [figure.spot for figure in used if figure.spot]
        printed = {
            (passage.key, spot.printed)
            for passage in self._brief.passages
            for spot in spots
            if spot.passage == passage.digest
        }
        return any(
            side.key in keys
            or side.key not in material.evidence
            or any(side.key == key and number in side.statement for key, number in printed)
            for side in conflict.positions
        )
