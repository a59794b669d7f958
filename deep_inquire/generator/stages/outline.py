"""What the model is asked for, worked out by code: each call's task, length and own evidence."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from string import Template

from deep_inquire.generator.figures.presenting import needs_a_table
from deep_inquire.generator.material import Material, Theme
from deep_inquire.generator.model.prompting import NOTHING_TO_ADD, evidence_line, fitting
from deep_inquire.generator.report.answers import answering
from deep_inquire.generator.stages.order import Stage, tasks
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.text.tokens import count_tokens
from deep_inquire.text.words import terms

LEAST_WORDS = 100
_STAGE_WORDS = 50  # a stage is a note of progress, unless the user has set its task
_SHORT_ANSWER = 50
_LEAST_SECTION = 20
_ONE_SECTION_UP_TO = 500
_ALL_SECTIONS_FROM = 1200
_LONGEST_SLICE = 260  # words; a longer theme is shared between calls that run at once
_STAGE_EVIDENCE = 1500
_NOTES_EVIDENCE = 600  # for a call that builds mostly on notes
_TOKENS_A_WORD = 7  # of evidence, for each word asked for


@dataclass(frozen=True)
class Outline:
    lead: Ask
    implications: Ask | None = None
    themes: list[tuple[Theme, Ask]] = field(default_factory=list)

    @property
    def asks(self) -> list[Ask]:
        return [self.lead, *filter(None, [self.implications]), *(ask for _, ask in self.themes)]


def stage_ask(material: Material, stage: Stage, notes: str, disputed: Sequence[str]) -> Ask:
    keys = material.keys_best_first
    if stage.name == "Source Evaluation":
        one_each = {material.evidence[key].url: key for key in reversed(keys)}
        keys = sorted(keys, key=lambda key: key not in one_each.values())
    elif stage.name == "Contradiction Check":
        keys = list(dict.fromkeys([*(k for k in disputed if k in material.evidence), *keys]))
    light = stage.name in ("Intent Analysis", "Think Summary")
    return Ask(
        task=stage.task,
        words=LEAST_WORDS if stage.name.startswith("Phase ") else _STAGE_WORDS,
        keys=tuple(keys),
        evidence_tokens=_NOTES_EVIDENCE if light else _STAGE_EVIDENCE,
        notes=notes,
    )


def fitting_length(material: Material) -> int:
    """The report's length: its ceiling, or less when there is less to say."""
    if material.brief.is_length_asked:
        return material.brief.words
    if (material.brief.short_answer or material.is_for_figures) and not material.brief.outline:
        return LEAST_WORDS
    passages = sum(count_tokens(passage.text) for passage in material.brief.passages)
    return max(LEAST_WORDS, min(material.brief.words, passages * 3 // 4))


def outline(material: Material, words: int, notes: str = "") -> Outline:
    """`notes` are the content phases, which the summary and the conclusions merge."""
    brief, wording, keys = material.brief, tasks()["report"], tuple(material.keys_best_first)
    if words <= _ONE_SECTION_UP_TO:
        task, room = f"{wording['answer']} {wording['exhibits']}", max(3000, 10 * words)
        if material.brief.answers and needs_a_table(material, answering(material)):
            task = wording["figures_answer" if material.is_for_figures else "answer"]
        elif not brief.is_length_asked and (brief.short_answer or material.is_for_figures):
            task, words = wording["short_answer"], _SHORT_ANSWER
        return Outline(Ask(task=task, words=words, keys=keys, evidence_tokens=room, notes=notes))

    used = Counter[str]()

    def ask(task: str, words: int, keys: Sequence[str], room: int, notes: str = "") -> Ask:
        """Evidence that fewer sections have had comes first, so that sections differ."""
        ordered = tuple(sorted(keys, key=used.__getitem__))
        used.update(fitting(material, ordered, room))
        return Ask(task=task, words=words, keys=ordered, evidence_tokens=room, notes=notes)

    def share(part: float) -> int:
        return max(LEAST_WORDS, round(words * part))

    lead = ask(wording["summary"], share(0.1), keys, max(2000, words * 3 // 2), notes)
    closing = share(0.06) if words >= _ALL_SECTIONS_FROM else 0
    left = words - lead.words - closing
    themes = []
    for theme, length in _slices(material, left):
        task = Template(wording["theme"]).substitute(
            theme=theme.question or "the question", none=NOTHING_TO_ADD
        )
        asked = ask(f"{task} {wording['exhibits']}", length, theme.keys, _TOKENS_A_WORD * length)
        themes.append((theme, replace(asked, titled=True)))
    if not closing:
        return Outline(lead, themes=themes)
    implications = ask(wording["implications"], closing, keys, _NOTES_EVIDENCE, notes)
    return Outline(lead, replace(implications, follows_opening=True), themes)


def users_sections(material: Material, words: int, notes: str) -> list[Ask]:
    """One for each of the user's headings, with the evidence that has its words first."""
    headings, wording = material.brief.outline, tasks()["report"]
    length = max(_LEAST_SECTION, min(words // len(headings), 2 * _LONGEST_SLICE))
    said = {key: set(terms(evidence_line(material, key))) for key in material.keys_best_first}

    def ask(heading: str) -> Ask:
        own = set(terms(heading))
        task = Template(wording["section"]).substitute(heading=heading, all="; ".join(headings))
        return Ask(
            task=f"{task} {wording['exhibits']}",
            words=length,
            keys=tuple(sorted(said, key=lambda key: -len(own & said[key]))),
            evidence_tokens=max(2000, _TOKENS_A_WORD * length),
            notes=notes,
        )

    return list(map(ask, headings))


def _slices(material: Material, words: int) -> list[tuple[Theme, int]]:
    """The analysis in slices that share no evidence, each with its number of words."""
    passages = [key for key in material.keys_best_first if key.startswith("E")]
    themes: list[Theme] = []
    taken: set[str] = set()
    for theme in material.themes:
        own = [key for key in theme.keys if key not in taken]
        if not set(own).isdisjoint(passages):
            themes.append(Theme(theme.question, own))
            taken.update(own)
    themes = themes[: max(1, words // LEAST_WORDS)] if len(themes) > 1 else [Theme("", passages)]
    slices = []
    for theme in themes:
        size = sum(count_tokens(evidence_line(material, key)) for key in theme.keys)
        length = min(words // len(themes), size * 3 // 4)
        count = max(1, min(len(theme.keys), math.ceil(length / _LONGEST_SLICE)))
        slices += [
            (Theme(theme.question, theme.keys[start::count]), max(LEAST_WORDS, length // count))
            for start in range(count)
        ]
    return slices
