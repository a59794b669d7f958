"""A model reads the claims that code could not confirm, against their passages."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import BaseModel

from deep_inquire.errors import LimitReached
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.llm import Meter, ModelClient, ModelError, Prompt, load_prompt
from deep_inquire.text.cleaning import plain, safe_line
from deep_inquire.types.claims import Claim
from deep_inquire.verify.gate.checking import Checked, Gate
from deep_inquire.verify.gate.confidence import confidence_of
from deep_inquire.verify.gate.evidence.places import passage_place, place_of, trace_of
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.objections import OTHER_WAY, objection_to
from deep_inquire.verify.gate.kinds import is_about_the_evidence
from deep_inquire.verify.gate.quotations import contains, normalised
from deep_inquire.verify.judge.excerpts import LONGEST_QUESTION, shown_within
from deep_inquire.verify.judge.lookup import bare_key
from deep_inquire.verify.judge.patience import while_answering
from deep_inquire.verify.judge.reading import further_keys, needed_keys
from deep_inquire.verify.judge.workings import NamedFact, Working, redo

_TOKENS_A_VERDICT = 120
_TOKENS_A_FIGURE = 120
_TOKENS_OF_RULES = 1400  # with the question and the schema


class ClaimVerdict(BaseModel):
    number: int
    keys: list[str] = []
    quote: str = ""
    workings: list[Working] = []
    reason: str = ""
    verdict: Literal["supported", "unsupported", "inference", "advice"]


class ClaimVerdicts(BaseModel):
    verdicts: list[ClaimVerdict]


class Judge:
    def __init__(self, client: ModelClient, *, model: str = "", today: date | None = None) -> None:
        self._client = client
        self._model = model
        self._today = today

    async def review(
        self, paragraph: Sequence[Checked], gate: Gate, *, meter: Meter, deadline: float
    ) -> list[Checked]:
        """The paragraph with its open claims judged, in one call.

        The call is given up when the model has been silent for `deadline` seconds.
        """
        claims = {n: c.claim for n, c in enumerate(paragraph, 1) if c.claim and c.open}
        if not claims:
            return list(paragraph)
        listed = "\n".join(_listed(number, claim, paragraph) for number, claim in claims.items())
        figures = sum(len(paragraph[number - 1].unaccounted) for number in claims)
        max_tokens = 100 + _TOKENS_A_VERDICT * len(claims) + _TOKENS_A_FIGURE * figures

        async def ask() -> tuple[list[str], dict[int, ClaimVerdict]]:
            evidence = shown_within(
                needed_keys(list(claims.values()), gate.index),
                further_keys(paragraph, gate.index),
                gate.index,
                terms_of(listed),
                self._client.prompt_room(max_tokens) - _TOKENS_OF_RULES - len(listed) // 2,
            )
            if not evidence:
                return [], {}
            return list(evidence), await self._ask(listed, evidence, gate, meter, max_tokens)

        shown: list[str] = []
        verdicts: dict[int, ClaimVerdict] = {}
        failure = "it gave no verdict"
        try:
            async with while_answering(self._client, deadline):
                shown, verdicts = await self._client.refitting(ask)
        except TimeoutError:
            failure = "the model fell silent for too long"
        except (ModelError, LimitReached) as error:
            failure = str(error).rstrip(".")
        reviewed = list(paragraph)
        for number in claims:
            checked = paragraph[number - 1]
            if number in verdicts:
                reviewed[number - 1] = with_verdict(checked, verdicts[number], shown, gate)
            else:
                reviewed[number - 1] = left_unchecked(checked, failure)
        return reviewed

    async def _ask(
        self, listed: str, shown: dict[str, str], gate: Gate, meter: Meter, max_tokens: int
    ) -> dict[int, ClaimVerdict]:
        evidence = "\n\n".join(shown.values())
        today, question = (
            self._today or date.today(),
            gate.question[:LONGEST_QUESTION] or "Are these claims true?",
        )
        prompt = Prompt(
            stable=load_prompt(__package__, "judge", today=today, question=question),
            task=load_prompt(__package__, "judge_task", evidence=evidence, claims=listed),
        )
        reply = await self._client.ask_json(
            prompt,
            ClaimVerdicts,
            role="judge",
            meter=meter,
            max_tokens=max_tokens,
            model=self._model,
        )
        # Of two verdicts on one claim, the harsher stands.
        ordered = sorted(reply.verdicts, key=lambda entry: entry.verdict == "unsupported")
        return {entry.number: entry for entry in ordered}


def with_verdict(checked: Checked, entry: ClaimVerdict, shown: list[str], gate: Gate) -> Checked:
    """What code makes of the judge's word on an open claim, given the keys that it was shown."""
    assert checked.claim
    decide = _appealed if _is_contradicted(checked.claim) else _judged
    return decide(checked, checked.claim, entry, shown, gate)


def left_unchecked(checked: Checked, cause: str) -> Checked:
    """An open claim that the judge did not read. What code could not support stays unsupported."""
    if not (checked.claim and checked.open) or _is_contradicted(checked.claim):
        return checked
    claim = replace(checked.claim, judge_failure=cause)
    if claim.verdict != "unsupported":
        reason = f"The judge did not read it: {cause}."
        claim = replace(claim, verdict="unchecked", method="none", reason=reason, confidence="low")
    return replace(checked, claim=claim)


def _is_contradicted(claim: Claim) -> bool:
    """A corrected claim is contradicted too, but its wrong figure has gone."""
    return claim.finding == "contradicted" and claim.verdict != "corrected"


def _appealed(
    checked: Checked, claim: Claim, entry: ClaimVerdict, shown: list[str], gate: Gate
) -> Checked:
    """Code's finding stands, unless the judge gives a working for each figure and all come out.

    In a sentence too plain to misread, none may be another row's, period's or company's figure.
    """
    if entry.verdict == "supported" and len(entry.workings) >= len(checked.unaccounted):
        formulas = _sound_formulas(claim)
        doubted = replace(claim, finding="open", right="", against=(), place="", formulas=formulas)
        checked_again = replace(checked, claim=doubted)
        judged = _judged(checked_again, doubted, entry, shown, gate, binding=_is_plain(claim.text))
        if judged.claim and judged.claim.verdict == "supported":
            return judged
    return replace(checked, open=False)


def _is_plain(sentence: str) -> bool:
    """Whether all its figures are of one subject and one period."""
    goes_on = all(mention.lead for mention in read_mentions(sentence)[1:])
    return goes_on and len(set(periods_in(sentence))) < 2


def _sound_formulas(claim: Claim) -> tuple[str, ...]:
    """Without the one that code holds against the claim."""
    against = claim.reason if _is_contradicted(claim) else ""
    return tuple(formula for formula in claim.formulas if formula not in against)


def _listed(number: int, claim: Claim, paragraph: Sequence[Checked]) -> str:
    """A claim, with what a pronoun or a bare row needs to be understood."""
    entry = f"Claim {number} (cites {', '.join(claim.evidence) or 'nothing'}): {claim.text}"
    checked, before = paragraph[number - 1], paragraph[number - 2] if number > 1 else None
    if header := checked.segment.header:
        entry += f"\n  Under the headings: {safe_line(header)}"
    elif before and before.claim and not before.open:
        entry += f"\n  The sentence before it: {before.claim.text}"
    elif not before and (earlier := plain(checked.segment.before)):
        entry += f"\n  The sentence before it: {safe_line(earlier)}"
    if about := f"{checked.segment.company} {checked.segment.period or ''}".strip():
        entry += f"\n  Unless it says otherwise, it is about: {safe_line(about)}"
    entry += "".join(f"\n  Code worked out: {formula}" for formula in _sound_formulas(claim))
    if _is_contradicted(claim):
        entry += f"\n  Code objects: {claim.reason} ({claim.place})"
    figures = enumerate(checked.unaccounted, 1)
    return entry + "".join(f"\n  Figure {n}: {figure.quantity.text}" for n, figure in figures)


def _judged(
    checked: Checked,
    claim: Claim,
    entry: ClaimVerdict,
    shown: list[str],
    gate: Gate,
    *,
    binding: bool = False,
) -> Checked:
    reason = safe_line(entry.reason)[:300]
    by_code = claim.verdict in ("supported", "corrected")
    if entry.verdict in ("inference", "advice") and (by_code or claim.method == "none"):
        verdict = claim.verdict if by_code else "unchecked"
        claim = replace(claim, kind=entry.verdict, verdict=verdict, reason=reason)
        return replace(checked, claim=claim, open=False)
    if entry.verdict == "unsupported":
        return _unsupported(checked, claim, "judge", reason)
    if (
        entry.verdict == "supported"
        and claim.method == "none"
        and is_about_the_evidence(claim.text)
    ):
        claim = replace(
            claim,
            verdict="supported",
            method="judge",
            evidence=(),
            reason=reason,
            confidence="medium",
        )
        return replace(checked, claim=claim, open=False)
    workings = {working.figure: working for working in entry.workings}
    redone = []
    for number, figure in enumerate(checked.unaccounted, 1):
        if working := workings.get(number):
            redone.append(redo(figure, working, shown, gate.index, sentence=claim.text))
        elif found := _as_printed(figure, entry.keys, shown, gate):
            redone.append(found)
        else:  # a number in no fact and no formula is never supported
            return replace(checked, open=False)
        if redone[-1].finding != "confirmed":
            why = f"{figure.quantity.text} {redone[-1].reason}."
            return _unsupported(checked, claim, "figure", why)
        if binding and _is_known_to_be_another(figure, redone[-1], gate):
            return replace(checked, open=False)
    if entry.verdict in ("inference", "advice"):
        if not redone:
            return _unsupported(checked, claim, "judge", reason)
        claim = replace(claim, kind=entry.verdict)
    return _supported(checked, claim, entry, redone, shown, gate)


def _is_known_to_be_another(figure: Mention, found: Found, gate: Gate) -> bool:
    objection = None if found.formula else objection_to(figure, found.facts[0], gate.index)
    return bool(objection and objection.firm and objection.reason != OTHER_WAY)


def _as_printed(figure: Mention, keys: Sequence[str], shown: list[str], gate: Gate) -> Found | None:
    """Judges leave out the working of a figure that the evidence which they name simply states."""
    facts = (NamedFact(key=key, printed=figure.quantity.text) for key in keys)
    tried = (redo(figure, Working(figure=0, facts=[fact]), shown, gate.index) for fact in facts)
    return next((found for found in tried if found.finding == "confirmed"), None)


def _unsupported(checked: Checked, claim: Claim, method: str, reason: str) -> Checked:
    claim = replace(claim, verdict="unsupported", method=method, reason=reason, confidence="low")
    return replace(checked, claim=claim, open=False)


def _supported(
    checked: Checked,
    claim: Claim,
    entry: ClaimVerdict,
    redone: Sequence[Found],
    shown: list[str],
    gate: Gate,
) -> Checked:
    by_code, index = claim.verdict in ("supported", "corrected"), gate.index
    facts = [fact for found in redone for fact in found.facts]
    named = [key for key in map(bare_key, entry.keys) if key in shown]
    # The cited keys may be there for the figures that code placed.
    cited = claim.evidence if by_code or facts or not entry.keys else ()
    keys = list(dict.fromkeys([*cited, *named, *(fact.key for fact in facts)]))
    if not keys:
        return left_unchecked(checked, "it named no evidence that it was shown")
    quoting = [key for key in keys if contains(normalised(index.text(key)), entry.quote)]
    formulas = (*claim.formulas, *(found.formula for found in redone if found.formula))
    place = place_of(facts[0], index) if facts else passage_place((quoting or keys)[0], index)
    support = (*claim.support, *(fact.words for fact in facts), *([entry.quote] if quoting else []))
    reason = safe_line(entry.reason)[:300]
    if any(found.formula for found in redone):
        reason = f"{reason} Recomputed: {'; '.join(formulas)}.".strip()
    traces = [trace_of(*pair, index) for pair in zip(checked.unaccounted, redone, strict=True)]
    claim = replace(
        claim,
        verdict="corrected" if claim.verdict == "corrected" else "supported",
        method="judge",
        evidence=tuple(keys),
        reason=claim.reason if claim.verdict == "corrected" else reason,
        confidence=confidence_of(keys, index, exact=by_code),
        support=tuple(dict.fromkeys(support)),
        place=claim.place or place,
        formulas=formulas,
        traces=tuple(sorted((*claim.traces, *traces), key=lambda trace: trace.at)),
    )
    return replace(checked, body=gate.citing(checked.body, keys), claim=claim, open=False)
