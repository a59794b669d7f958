"""A brief, prepared for writing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from deep_inquire.blocks.building import shorten
from deep_inquire.blocks.places import Places
from deep_inquire.facts.things import find_things
from deep_inquire.generator.language import choose_language
from deep_inquire.generator.quotes.ranking import Match, Ranker, asking_part
from deep_inquire.generator.quotes.subject import Subject
from deep_inquire.text.sites import site_of
from deep_inquire.text.words import terms
from deep_inquire.types.claims import Confidence
from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.writing import Article, Brief
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.confidence import LEVELS, ByKey, confidence_of

_MOST_ARTICLES = 20
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


@dataclass
class Theme:
    """A planned step of the research, with its own evidence and that of its follow-ups."""

    question: str
    keys: list[str]


class Material:
    """Making one reads all the evidence, and so does ranking it: use a thread."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.say = choose_language(brief.question, brief.language)
        self.evidence: dict[str, Passage | Figure] = {f.key: f for f in brief.figures}
        self.evidence |= {passage.key: passage for passage in brief.passages}
        self.figures_by_id = {figure.id: figure for figure in brief.figures}
        self._keyed = ByKey(
            {passage.key: passage for passage in brief.passages},
            {figure.key: figure for figure in brief.figures},
            self.figures_by_id,
        )
        self.places = Places(brief.passages, brief.figures)
        self.is_for_figures = bool(brief.job or brief.answers) and not brief.wants_words
        answering = [figure for figure in brief.figures if figure.headline]
        shown = answering if answering or brief.passages else brief.figures
        self.headline_figures = [f for f in shown if not brief.job and self.is_confident(f)]
        if not brief.job:  # most jobs never need it
            _ = self.gate, self.unmentioned

    @cached_property
    def gate(self) -> Gate:
        return Gate(self.brief.passages, self.brief.figures, question=self.brief.question)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker([p for p in self.brief.passages if p.origin != "tool"], self.brief.unknown)

    @cached_property
    def matches(self) -> list[Match]:
        return self.ranker.rank(self.brief.question, self.keys_best_first)

    @cached_property
    def themes(self) -> list[Theme]:
        findings = self.brief.findings
        themes = [Theme(f.question, []) for f in findings if not f.follow_up]
        for finding in findings if themes else ():
            words = set(terms(finding.question))
            nearest = max(
                themes,
                key=lambda theme: (
                    theme.question == finding.question,
                    len(words.intersection(terms(theme.question))),
                ),
            )
            nearest.keys += [
                k for k in finding.keys if k in self.evidence and k not in nearest.keys
            ]
        return themes

    @cached_property
    def keys_best_first(self) -> list[str]:
        """Headline figures, then each theme's passages in turn, then the figures' inputs."""
        ranked = [
            (place, key)
            for theme in self.themes
            for place, key in enumerate(key for key in theme.keys if key.startswith("E"))
        ]
        return list(
            dict.fromkeys(
                [
                    *(figure.key for figure in self.headline_figures),
                    *(passage.key for passage in self.brief.passages if passage.origin == "tool"),
                    *(key for c in self.brief.compared if c.claim for key in c.claim.evidence),
                    *(key for _, key in sorted(ranked, key=lambda pair: pair[0])),
                    *(passage.key for passage in self.brief.passages),
                    *self.evidence,
                ]
            )
        )

    @cached_property
    def articles(self) -> tuple[Article, ...]:
        """The sources that gave evidence."""
        known = {source.url: source for source in self.brief.sources}
        found: dict[str, Article] = {}
        for item in map(self.evidence.__getitem__, self.keys_best_first):
            if item.url and item.url not in found:
                found[item.url] = _article(item, known.get(item.url, Source(url=item.url)))
        return tuple(found.values())[:_MOST_ARTICLES]

    @cached_property
    def unmentioned(self) -> list[str]:
        """Names and years in the question that no passage has, so that none can be about them."""
        brief = self.brief
        if brief.figures or brief.answers or brief.job:
            return []
        subject = Subject(asking_part(brief.question), brief.passages, brief.unknown)
        things = [] if self.say.capitalises_nouns else find_things(subject.question)
        names = [*(one.name for one in things if one.is_proper), *_YEAR.findall(brief.question)]
        known = " ".join(f"{p.title} {p.heading} {p.text}" for p in brief.passages)
        run_together = known.lower().replace(" ", "")
        absent = [name for name in names if known and name.lower() not in run_together]
        words = set(terms(known)) if absent else set()
        absent = [name for name in absent if not words >= set(terms(name))]
        others = (word for word in subject.absent if word not in " ".join(absent))
        return list(dict.fromkeys([*absent, *others]))

    def sites_behind(self, keys: Iterable[str]) -> set[str]:
        return {site_of(self.evidence[key].url) for key in keys if key in self.evidence} - {""}

    def confidence(self, evidence: Sequence[Passage | Figure]) -> Confidence:
        return confidence_of([item.key for item in evidence], self._keyed, exact=True)

    def is_confident(self, evidence: Passage | Figure) -> bool:
        least = self.brief.min_confidence
        return not least or LEVELS.index(self.confidence([evidence])) >= LEVELS.index(least)


def _article(item: Passage | Figure, source: Source) -> Article:
    is_passage = isinstance(item, Passage)
    title = item.title if isinstance(item, Passage) else f"{item.entity} {item.form}".strip()
    text = item.text if isinstance(item, Passage) else ""
    return Article(
        title=source.title or title,
        url=item.url,
        snippet=shorten(source.snippet or text, 300),
        source=source.site or site_of(item.url),
        relevance=source.relevance if is_passage else 1.0,
    )
