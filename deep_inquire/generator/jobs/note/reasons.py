"""Why the quarter went as it did, in management's own words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from deep_inquire.blocks.building import line, paragraph
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.vocabulary import METRICS, terms_of
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.excerpts import Excerpt, excerpts_of
from deep_inquire.generator.quotes.reasons import MOVE
from deep_inquire.generator.quotes.setting import quoted_sentence
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.text.cues import cue
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage

TITLE = "Management's reasons"
_TASK = (
    "Say what drove this quarter's results and any change in guidance, as management gives the "
    "reasons, and attribute them to it. Code sets the figures in tables around your text, so do "
    "not list them. Give no reason of your own, and compare with no consensus. If the release "
    "gives no reasons, say only that. Write one paragraph."
)
_WORDS, _EVIDENCE_TOKENS = 70, 3500
_QUOTED_WORDS, _LONGEST = 110, 60
_MAIN = frozenset({"@revenue", "@operating_income", "@gross_profit", "@net_income", "@eps_diluted"})
_SPOKEN = re.compile(
    r"[“\"](?P<words>[^“”\"]{40,}?),?[”\"],? (?:said|commented|stated) "
    r"(?P<who>[^“\"]{3,90}?)\.(?:\s|$)"
)
_SAID_FIRST = re.compile(
    r"(?P<who>[A-Z][^“”\".]{3,90}?),? (?:said|commented|stated)[,:] "
    r"[“\"](?P<words>[^“”\"]{40,})[”\"]"
)
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:expects?|will|(?-i:may)|could|guidance)\b")
_AFFECTED = re.compile(r"(?i)(?:ly impacted|ly affected|benefit+ed from|helped by|hurt by)\b")
_FOOTNOTE = re.compile(r"\W*\(\w\)|[⁽¹²³⁴-⁹*]|Note:")


def ask(material: Material) -> Ask | None:
    """Passages that give a cause come first."""
    passages = sorted(_commentary(material), key=lambda one: not cue("gives_cause", one.text))
    keys = tuple(passage.key for passage in passages)
    return (
        Ask(task=_TASK, words=_WORDS, keys=keys, evidence_tokens=_EVIDENCE_TOKENS) if keys else None
    )


def quoted(material: Material, *, few: bool) -> Prose:
    """Sentences that give a cause, and then what an officer said, as far as there is room."""
    passages, room = _commentary(material), _QUOTED_WORDS // (2 if few else 1)
    causes = sorted(_causes(passages), key=_weight, reverse=True)
    said: list[Prose] = []
    for excerpt, who in (
        *((one, "") for one in causes[:2]),
        *_remarks(passages),
        *((one, "") for one in causes[2:]),
    ):
        size = len(excerpt.text.split())
        is_new = all(excerpt.text not in claim.text for prose in said for claim in prose.claims)
        if is_new and (size <= room or not said) and len(said) < 3:
            room -= size
            said.append(_attributed(material, excerpt, who))
    if causes or few:
        return joined(*said)
    opening = "No sentence was found in the release that explains a figure."
    return joined(paragraph(opening + " Its officers said:" * bool(said)), *said)


def _commentary(material: Material) -> list[Passage]:
    source = material.brief.result.note_lines[0].source
    guiding = {f.spot.passage for f in material.brief.figures if f.spot and f.basis == "forecast"}
    own = [p for p in material.brief.passages if p.url == source and not p.table]
    return [p for p in own if p.digest not in guiding or re.search('[“"]', p.text)]


def _causes(passages: list[Passage]) -> Iterator[Excerpt]:
    for excerpt in (one for passage in passages for one in excerpts_of(passage)):
        text = excerpt.text
        named = periods_in(text), periods_in(excerpt.passage.text)
        lengths = next(filter(None, ({when.months for when in own} - {0} for own in named)), None)
        is_on_the_quarter = not lengths or 3 in lengths
        explains = _AFFECTED.search(text) or (MOVE.search(text) and cue("gives_cause", text))
        is_other = _LOOKS_AHEAD.search(text) or _FOOTNOTE.match(text) or cue("filler", text)
        is_to_the_point = len(text.split()) <= _LONGEST and bool(find_quantities(text))
        if (
            explains
            and terms_of(text) & METRICS
            and is_on_the_quarter
            and is_to_the_point
            and not is_other
        ):
            yield excerpt


def _weight(excerpt: Excerpt) -> tuple[bool, Decimal]:
    """A main line comes first, and of those the one that moved most."""
    first = find_quantities(excerpt.text)[0]
    size = abs(first.value) if first.unit == "%" else Decimal(0)
    return not _MAIN.isdisjoint(terms_of(excerpt.text)), size


def _remarks(passages: list[Passage]) -> Iterator[tuple[Excerpt, str]]:
    for passage in passages:
        text = " ".join(passage.text.split())
        for remark in (*_SPOKEN.finditer(text), *_SAID_FIRST.finditer(text)):
            words = ""
            for sentence in split_sentences(remark["words"]):
                if len(f"{words} {sentence}".split()) > _LONGEST:
                    break
                words = f"{words} {sentence}".strip()
            if words:
                yield Excerpt(passage, 0, words), remark["who"]


def _attributed(material: Material, excerpt: Excerpt, who: str) -> Prose:
    """A sentence under a segment's heading may not name the segment."""
    prose = quoted_sentence(material, excerpt, (), titled=False)
    title = excerpt.passage.own_heading
    label = who or (title if len(title.split()) < 8 and not periods_in(title) else "")
    [block] = prose.blocks
    return replace(prose, blocks=(replace(block, line=line(label and f"{label}: ", block.line)),))
