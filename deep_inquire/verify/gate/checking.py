"""The check, in code, that every sentence and table row of a model's passes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.copies import traces_of_copy
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_movement
from deep_inquire.facts.prose.versions import designations_in
from deep_inquire.facts.vocabulary import pattern_of, terms_of
from deep_inquire.text.cleaning import clean, plain, safe_line, with_keys, without_keys
from deep_inquire.text.keys import KEY
from deep_inquire.text.numbers import find_quantities
from deep_inquire.types.claims import Claim, ClaimKind
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.verify.gate.confidence import LEVELS, confidence_of
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import passage_place, place_of, spots_of
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.trends import settle_movement
from deep_inquire.verify.gate.grounding import Grounding, ground
from deep_inquire.verify.gate.kinds import is_about_the_research, is_caption, kind_of
from deep_inquire.verify.gate.quotations import Quotable, contains, normalised, quotations_in
from deep_inquire.verify.gate.reading.mentions import as_understood, designations_of, mentions_of
from deep_inquire.verify.gate.reading.numbered import is_a_name
from deep_inquire.verify.gate.reading.setting import in_setting, with_owner_meant
from deep_inquire.verify.gate.stream import Segment
from deep_inquire.verify.gate.words.beside import reversed_move
from deep_inquire.verify.gate.words.deadlines import settle_deadline
from deep_inquire.verify.gate.words.designations import is_borne_out, is_nowhere
from deep_inquire.verify.gate.words.drivers import reversed_driver
from deep_inquire.verify.gate.words.restating import is_restated

_SOURCES_HEADING = re.compile(rf"(?i)\W*{pattern_of('sources')}\W*")
_MAY = re.compile(r"\b(?:may|might|could)\b")
_IMPLIES = re.compile(r"\bimpl(?:y|ies|ying)\b")
_SHOULD = re.compile(r"\bshould\b"), re.compile(r"(?i)\b(?:should|must)\b")
_REPORTED = ((_MAY, _MAY), (_IMPLIES, _IMPLIES), _SHOULD)
_LONGEST = 4000  # characters; no sentence is longer, and the work grows faster than the length


@dataclass(frozen=True, kw_only=True)
class Checked:
    """A segment after the gate. Its `claim` is None if it asserts nothing."""

    segment: Segment
    body: str  # safe, with the right keys in it and its figures corrected
    claim: Claim | None = None
    open: bool = False  # a judge should read it
    unexplained: frozenset[str] = frozenset()  # words that no fact or quotation accounts for
    unaccounted: tuple[Mention, ...] = ()  # figures that code found in no fact and no formula

    @property
    def text(self) -> str:
        if not self.body:
            return self.layout
        segment = self.segment
        # Without a space, a bracket that opens the next sentence would make a key or a mark a link.
        runs_on = self.body.endswith("]") and not segment.ends_paragraph
        return segment.prefix + self.body + (segment.suffix or " " * runs_on)

    @property
    def layout(self) -> str:
        """What must stay of the segment when its words go."""
        segment = self.segment
        ends_line = "\n" in segment.suffix or segment.ends_paragraph
        if not segment.starts_line:
            return segment.suffix if ends_line else ""
        if not ends_line:
            return segment.prefix
        return segment.suffix.partition("\n")[2]


class Gate:
    """Checks segments against a run's evidence. Making one reads all of it: use a thread."""

    def __init__(
        self, passages: Sequence[Passage], figures: Sequence[Figure] = (), *, question: str = ""
    ) -> None:
        self.index = EvidenceIndex(passages, figures)
        self.question = question
        self._quotable = Quotable(passages)
        self._question = normalised(question)
        self._asked = {quantity.value for quantity in find_quantities(question)}
        self._asked_about = {str(one).lower() for one in designations_in(question)}

    def check(self, segment: Segment) -> Checked:
        if segment.kind == "rule":
            return Checked(segment=segment, body=segment.body)
        body, unknown = clean(segment.body, self.index.facts)
        sentence = plain(body)
        forged = segment.starts_line and _SOURCES_HEADING.fullmatch(sentence)
        if segment.kind == "layout" or forged or not re.search(r"[^\W_]|\|", sentence):
            return Checked(segment=segment, body="")
        if len(sentence) > _LONGEST:
            claim = _unsupported(sentence, "It is too long to check as one sentence.")
            return Checked(segment=segment, body=self.citing(body, ()), claim=claim)
        cited = list(dict.fromkeys(KEY.findall(body)))
        if segment.kind == "sentence" and (keys := self._quotable.with_sentence(sentence)):
            return self._copied(segment, body, cited, keys, "word for word")
        if segment.kind == "sentence" and (keys := self._restating(sentence, cited)):
            return self._copied(segment, body, cited, keys, "in nearly the same words")

        mentions = mentions_of(segment, without_keys(body))
        quotations = [] if segment.kind == "heading" else quotations_in(sentence)
        quotations = [q for q in quotations if not contains(self._question, q)]
        titular = segment.kind in ("heading", "header") or (is_caption(sentence) and not cited)
        if titular or is_about_the_research(sentence):
            mentions = [m for m in mentions if not self._is_incidental(m)]
            if not mentions and not quotations:
                return Checked(segment=segment, body=body)
        mentions = [m for m in mentions if not is_a_name(m, without_keys(body), cited, self.index)]
        if mentions or quotations:
            found = self._ground(segment, body, mentions, quotations, cited)
            checked = self._grounded(segment, found, cited)
        else:
            settled = self._moved(segment, body, cited) or self._reversed(segment, body)
            checked = settled or self._unsettled(segment, body, cited, unknown)
        if segment.kind == "sentence" and checked.open and checked.claim:
            checked = self._with_words_checked(checked, checked.claim, cited)
        return self._with_designations_checked(checked, cited)

    def citing(self, body: str, keys: Sequence[str]) -> str:
        return with_keys(body, keys, self.index.facts)

    def _ground(
        self,
        segment: Segment,
        body: str,
        mentions: list[Mention],
        quotations: list[str],
        cited: list[str],
    ) -> Grounding:
        """What went before may settle a sentence or put it in doubt, but contradicts nothing."""
        mentions = with_owner_meant(mentions, segment)
        alone = ground(body, mentions, quotations, cited, self.index, self._quotable)
        if (understood := in_setting(mentions, segment)) == mentions:
            return alone
        found = ground(body, understood, quotations, cited, self.index, self._quotable)
        if not (found.failures or found.corrections):
            return found
        if any(failure.finding == "contradicted" for _, failure in found.failures):
            alone.unexplained.add("(setting)")
        return alone

    def _kind(self, sentence: str, cited: Sequence[str]) -> ClaimKind:
        """A "may" or a "should" that its source has too is reported, and not the writer's own."""
        texts = [self.index.passages[key].text for key in cited if key in self.index.passages]
        for own, sources in _REPORTED:
            if any(map(sources.search, texts)):
                sentence = own.sub("", sentence)
        return kind_of(sentence)

    def _is_incidental(self, mention: Mention) -> bool:
        """A figure from the question, or a small count as in "3 risks" or "the last 4 quarters"."""
        quantity = mention.quantity
        count = not quantity.currency and quantity.unit in ("", "quarters", "years", "months")
        small = quantity.precision == 1 and 0 < quantity.value <= 12
        return quantity.value in self._asked or (count and small)

    def _with_designations_checked(self, checked: Checked, cited: list[str]) -> Checked:
        """They are no figures, but a claim about the wrong section or version is as wrong."""
        claim = checked.claim
        if not claim or claim.finding == "contradicted" or checked.segment.kind == "heading":
            return checked
        named = designations_of(checked.segment, without_keys(checked.body))
        keys = [*cited, *claim.evidence]
        for one in named:
            if str(one).lower() not in self._asked_about and is_nowhere(one, keys, self.index):
                wrong = _unsupported(claim.text, f"The evidence has no {one}.", "figure", cited)
                return Checked(segment=checked.segment, body=checked.body, claim=wrong)
        passages = [self.index.passages[k] for k in claim.evidence if k in self.index.passages]
        if claim.verdict != "supported" or all(
            is_borne_out(one, claim.support, passages) for one in named
        ):
            return checked
        return replace(
            checked,
            claim=replace(claim, finding="open"),
            open=claim.kind == "fact",
            unexplained=checked.unexplained | {"(name)"},
        )

    def _restating(self, sentence: str, cited: list[str]) -> list[str]:
        passages = (self.index.passages[key] for key in cited if key in self.index.passages)
        return [passage.key for passage in passages if is_restated(sentence, passage.text)]

    def _copied(
        self, segment: Segment, body: str, cited: list[str], keys: list[str], how: str
    ) -> Checked:
        evidence = [key for key in cited if key in keys] or keys[:1]
        source = self.index.passages.get(evidence[0])
        claim = replace(
            self._confirmed(body, keys, "quotation", passage_place(evidence[0], self.index)),
            evidence=tuple(evidence),
            reason=f"The passage has this sentence {how}.",
            support=(plain(body),),
            traces=traces_of_copy(plain(body), source) if source else (),
        )
        return Checked(segment=segment, body=self.citing(body, evidence), claim=claim)

    def _confirmed(self, body: str, keys: list[str], method: str, place: str) -> Claim:
        return Claim(
            text=plain(body),
            verdict="supported",
            method=method,
            evidence=tuple(keys),
            confidence=confidence_of(keys, self.index, exact=True),
            finding="confirmed",
            place=place,
        )

    def _grounded(self, segment: Segment, found: Grounding, cited: list[str]) -> Checked:
        sentence = plain(found.body)
        if segment.caption.endswith("."):
            # The sentence above a table is then a claim of its own, and not a part of each row.
            found.unexplained -= terms_of(segment.caption) - terms_of(
                f"{segment.header} {sentence}"
            )
        if found.failures:
            return self._failed(segment, found, cited)
        # Another cited passage may be there for the words that no figure accounts for.
        needed = [key for key in cited if found.unexplained & self.index.terms.get(key, set())]
        evidence = list(dict.fromkeys([*found.keys, *(cited if found.keeps(cited) else needed)]))
        levels = [confidence_of(keys, self.index, exact=True) for keys in found.witnesses]
        reason = f"Each {found.method} is in the evidence."
        if found.formulas:
            reason = f"Recomputed: {'; '.join(found.formulas)}."
        claim = Claim(
            text=sentence,
            verdict="corrected" if found.corrections else "supported",
            method=found.method,
            evidence=tuple(evidence),
            reason=" ".join(why for why, _ in found.corrections) or reason,
            kind=self._kind(sentence, cited) if len(found.unexplained) > 1 else "fact",
            confidence=min(levels, key=LEVELS.index),
            support=tuple(dict.fromkeys(found.support)),
            finding="open" if found.unexplained else "confirmed",
            place=found.places[0],
            formulas=tuple(found.formulas),
            traces=tuple(found.traces),
        )
        if found.corrections:
            claim = self._contradicted(claim, found.corrections[0][1])
        return Checked(
            segment=segment,
            body=self.citing(found.body, evidence),
            claim=claim,
            open=bool(found.unexplained) and claim.kind == "fact",
            unexplained=frozenset(found.unexplained),
        )

    def _failed(self, segment: Segment, whole: Grounding, cited: list[str]) -> Checked:
        reason, worst = min(
            whole.failures,
            key=lambda one: (one[1].finding == "open", not one[1].is_superseded, one[1].in_doubt),
        )
        claim = _unsupported(plain(whole.body), reason, whole.method, cited)
        formulas = tuple(filter(None, (*whole.formulas, worst.formula)))
        claim = replace(claim, formulas=formulas, traces=tuple(whole.traces))
        if worst.is_superseded:
            claim = replace(self._with_right_value(claim, worst), superseded=True)
        if worst.finding == "contradicted":
            # Code may have misread which fact is meant, and a judge may show another.
            may_appeal = len(whole.unaccounted) == len(whole.failures)
            return Checked(
                segment=segment,
                body=whole.body,
                claim=self._contradicted(claim, worst),
                open=may_appeal,
                unaccounted=tuple(whole.unaccounted) if may_appeal else (),
            )
        # No judge can put into a source a quotation that it lacks.
        return Checked(
            segment=segment,
            body=whole.body,
            claim=claim,
            open=whole.method != "quotation",
            unaccounted=tuple(whole.unaccounted),
        )

    def _contradicted(self, claim: Claim, found: Found) -> Claim:
        return replace(self._with_right_value(claim, found), finding="contradicted")

    def _with_right_value(self, claim: Claim, found: Found) -> Claim:
        place, against = place_of(found.facts[0], self.index), spots_of(found.facts, self.index)
        return replace(claim, place=place, right=found.right, against=against)

    def _moved(self, segment: Segment, body: str, cited: list[str]) -> Checked | None:
        """A sentence that says only that something rose or fell, if the facts show which."""
        said = read_movement(plain(body)) if segment.kind == "sentence" else None
        said = said and as_understood(said, segment)
        if not said or (found := settle_movement(said, cited, self.index)).finding == "open":
            return None
        keys = list(dict.fromkeys(fact.key for fact in found.facts))
        if found.finding == "contradicted":
            claim = _unsupported(plain(body), f"It {found.right}.", "figure", keys)
            return Checked(segment=segment, body=body, claim=self._contradicted(claim, found))
        claim = replace(
            self._confirmed(body, keys, "figure", place_of(found.facts[0], self.index)),
            reason="The figures in the evidence move that way.",
            support=tuple(dict.fromkeys(fact.words for fact in found.facts)),
        )
        return Checked(segment=segment, body=self.citing(body, keys), claim=claim)

    def _reversed(self, segment: Segment, body: str) -> Checked | None:
        """A sentence that blames "lower prices", where the evidence has only higher ones."""
        if not (found := reversed_driver(plain(body), segment.period, self.index)):
            return None
        mine, theirs, key = found
        reason = f"It says “{mine.words}”, but the evidence has “{theirs.words}”."
        claim = replace(
            _unsupported(plain(body), reason, "quotation", [key]),
            finding="contradicted",
            place=passage_place(key, self.index),
            right=theirs.words,
        )
        return Checked(segment=segment, body=body, claim=claim)

    def _with_words_checked(self, checked: Checked, claim: Claim, cited: list[str]) -> Checked:
        """Code can still settle a deadline, or a direction, among an open sentence's words."""
        segment, sentence = checked.segment, claim.text
        if claim.finding == "contradicted":
            return checked
        if move := reversed_move(sentence, segment.period, cited, self.index):
            words, found = move
            reason = f"It says “{words}”, but that {found.right}."
            wrong = _unsupported(sentence, reason, "figure", cited or [found.facts[0].key])
            wrong = self._contradicted(replace(wrong, traces=claim.traces), found)
            return Checked(segment=segment, body=checked.body, claim=wrong)
        if not (dated := settle_deadline(sentence, cited, self.index)):
            return checked
        given = dated.given
        place = safe_line(f"{passage_place(dated.key, self.index)}, “{given.words[:160]}”")
        place = place.removeprefix(", ")
        if not dated.agrees:
            reason = f"Its date is wrong: the evidence has {given.printed}."
            wrong = replace(
                _unsupported(sentence, reason, "quotation", [dated.key]),
                finding="contradicted",
                place=place,
                right=given.printed,
                traces=claim.traces,
            )
            return Checked(segment=segment, body=checked.body, claim=wrong)
        if not dated.is_whole or claim.verdict != "unchecked":
            return replace(checked, unexplained=checked.unexplained - {"(date)"})
        claim = replace(
            self._confirmed(checked.body, [dated.key], "quotation", place),
            reason="The evidence gives that date for it.",
            support=(given.words,),
        )
        return Checked(segment=segment, body=self.citing(checked.body, [dated.key]), claim=claim)

    def _unsettled(
        self, segment: Segment, body: str, cited: list[str], unknown: list[str]
    ) -> Checked:
        sentence = plain(body)
        kind = "fact" if unknown and not cited else self._kind(sentence, cited)
        if cited or kind != "fact":
            reason = "It has no figure or quotation that code could check."
            claim = Claim(
                text=sentence,
                verdict="unchecked",
                method="none",
                evidence=tuple(cited),
                reason=reason,
                kind=kind,
            )
        elif unknown:
            claim = _unsupported(sentence, f"It cites {unknown[0]}, which does not exist.")
        else:
            claim = _unsupported(sentence, "It cites no evidence.")
        return Checked(segment=segment, body=body, claim=claim, open=kind == "fact" or bool(cited))


def _unsupported(text: str, reason: str, method: str = "none", cited: Sequence[str] = ()) -> Claim:
    return Claim(
        text=text, verdict="unsupported", method=method, evidence=tuple(cited), reason=reason
    )
