"""Cells that ask in words: the model's checked answer or, with no model, the best quotation."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from deep_inquire.blocks.building import shorten
from deep_inquire.blocks.claims import keyed
from deep_inquire.errors import LimitReached
from deep_inquire.facts.copies import traces_of_copy
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.generator.quotes.ranking import Ranker
from deep_inquire.llm import (
    BadReply,
    ContextOverflow,
    Meter,
    ModelClient,
    ModelError,
    Prompt,
    load_prompt,
)
from deep_inquire.planner.state.run import Run
from deep_inquire.store.runs import Entry
from deep_inquire.text.cleaning import plain, safe_line
from deep_inquire.text.cues import cue
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.tokens import count_tokens
from deep_inquire.text.words import task_terms, terms
from deep_inquire.types.claims import Claim
from deep_inquire.types.evidence import Passage
from deep_inquire.types.grids import Cell
from deep_inquire.types.outcome import Problem
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.stream import Segment
from deep_inquire.verify.judge.excerpts import shown_evidence
from deep_inquire.verify.judge.lookup import bare_key
from deep_inquire.verify.judge.review import Judge, left_unchecked

CALLS_A_CELL = 2  # the answer, and the judge
NOT_FOUND = "not found"

_REPLY_TOKENS = 200
_INSTRUCTION_TOKENS = 500
_TOKENS_A_PASSAGE = 600
_LONGEST_QUOTATION = 400


class CellAnswer(BaseModel):
    found: bool
    answer: str = ""
    keys: list[str] = []


class Answerer:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._meter = Meter(run.budget.for_writing(run.log.view.usage), run.waits)
        self._stopped = ""  # why the model is asked no more

    async def cell(
        self, blank: Cell, subject: str, question: str, passages: Sequence[Passage]
    ) -> Cell:
        """`passages` have their keys, and are best first."""
        run = self._run
        if not passages:
            return replace(blank, missing=f"{NOT_FOUND}: no passage speaks of it")
        if run.client is None:
            return await asyncio.to_thread(_quotation, blank, subject, question, passages)
        cause = self._stopped
        try:
            if not cause:
                ask = partial(self._answered, run.client, blank, subject, question, passages)
                return await run.client.refitting(ask)
        except (ModelError, LimitReached) as error:
            cause = str(error)
            self._stopped = "" if isinstance(error, BadReply | ContextOverflow) else cause
        finally:
            asked = {"subject": subject, "question": question}
            run.log.record(Entry(f"answer-{blank.id}", asked, None), self._meter.take())
        run.note(Problem(message=f"The model did not answer every cell. {cause}", fault=True))
        return replace(blank, missing=f"the model did not answer: {cause}", unfinished=True)

    async def _answered(
        self,
        client: ModelClient,
        blank: Cell,
        subject: str,
        question: str,
        passages: Sequence[Passage],
    ) -> Cell:
        run, today = self._run, self._run.request.asked_at.date()
        question = question.removeprefix(f"{subject}: ")
        gate = await asyncio.to_thread(Gate, passages, question=f"{subject}: {question}")
        room = client.prompt_room(_REPLY_TOKENS) - _INSTRUCTION_TOKENS - count_tokens(question)
        lines = [
            shown_evidence(passage.key, gate.index, terms_of(question), _TOKENS_A_PASSAGE)
            for passage in passages
        ]
        shown = [line for line in lines if (room := room - count_tokens(line)) > 0] or lines[:1]
        prompt = Prompt(
            load_prompt(__package__, "cell", today=today, question=question),
            load_prompt(__package__, "cell_task", subject=subject, evidence="\n\n".join(shown)),
        )
        reply = await client.ask_json(
            prompt,
            CellAnswer,
            role="research",
            meter=self._meter,
            max_tokens=_REPLY_TOKENS,
            model=run.options.model,
        )
        if not (reply.found and reply.answer.strip()):
            return replace(blank, missing=f"{NOT_FOUND} in the {len(shown)} best passages")
        keys = [key for key in map(bare_key, reply.keys) if key in gate.index.passages]
        segment = Segment(body=gate.citing(safe_line(reply.answer), keys))
        checked = await asyncio.to_thread(gate.check, segment)
        if seconds := run.settings.judge_seconds:
            judge = Judge(client, model=run.options.model, today=today)
            [checked] = await judge.review([checked], gate, meter=self._meter, deadline=seconds)
        else:
            checked = left_unchecked(checked, "it is turned off")
        claim = checked.claim
        if claim and claim.judge_failure:
            reason = f"the answer could not be checked, as the judge failed: {claim.judge_failure}"
            run.note(
                Problem(message=f"The judge left cells empty: {claim.judge_failure}", fault=True)
            )
            return replace(blank, missing=reason, unfinished=True)
        if claim and claim.verdict in ("unsupported", "unchecked"):
            return replace(blank, missing=f"the model's answer was not borne out. {claim.reason}")
        if not (claim and claim.evidence):
            return replace(blank, missing=f"{NOT_FOUND} in the {len(shown)} best passages")
        passage = gate.index.passages[claim.evidence[0]]
        note = "the model's inference from its passage" * (claim.kind != "fact")
        return replace(_from(blank, passage, claim), text=plain(checked.body), note=note)


def _quotation(blank: Cell, subject: str, question: str, passages: Sequence[Passage]) -> Cell:
    """It must have at least half of the question's words, or it would be any sentence."""
    wanted = set(terms(question)) - set(terms(subject)) - task_terms()
    for match in Ranker(passages).rank(question, [passage.key for passage in passages]):
        excerpt = match.excerpt
        shared = wanted & (match.own | match.borrowed)
        amounts = (q for q in find_quantities(excerpt.text) if q.unit not in ("%", "pp"))
        if cue("wants_count", question) and not any(amounts):
            continue
        if match.on_subject and not excerpt.table and 2 * len(shared) >= len(wanted):
            words = shorten(excerpt.text, _LONGEST_QUOTATION)
            claim = Claim(
                text=words,
                verdict="supported",
                method="quotation",
                evidence=(excerpt.passage.key,),
                support=(excerpt.text,),
                traces=traces_of_copy(words, excerpt.passage),
            )
            return replace(
                _from(blank, excerpt.passage, claim),
                kind="quotation",
                text=f"Quotation: “{words}”",
                note="the nearest sentence, which may not answer it: no model is set",
            )
    return replace(blank, missing=f"{NOT_FOUND}: no sentence is near enough, and no model is set")


def _from(blank: Cell, passage: Passage, claim: Claim) -> Cell:
    identity = passage.identity
    quarter = f"Q{identity.quarter} " if identity.quarter not in (None, 4) else ""
    return replace(
        blank,
        kind="answer",
        claim=keyed(claim),
        source=passage.url,
        page=passage.page,
        period=f"{quarter}FY{identity.fiscal_year}" if identity.fiscal_year else None,
    )
