"""A model finds where sources disagree in words, and code checks that they said those words."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from deep_inquire.facts.conflicts import MOST_CONFLICTS
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.llm import Meter, ModelClient, Prompt, load_prompt
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.sites import origin_of
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.claims import Conflict, Position
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.quotations import contains, normalised
from deep_inquire.verify.judge.excerpts import LONGEST_QUESTION, shown_evidence
from deep_inquire.verify.judge.lookup import bare_key
from deep_inquire.verify.judge.patience import while_answering

_MOST_PASSAGES = 8
_TOKENS_A_PASSAGE = 250
_TOKENS_OF_REPLY = 600
_FEWEST_WORDS = 3  # of a quotation


class Side(BaseModel):
    key: str
    quote: str


class Dispute(BaseModel):
    subject: str
    first: Side
    second: Side


class Disputes(BaseModel):
    disputes: list[Dispute]


def comparable(keys: Sequence[str], index: EvidenceIndex) -> list[str]:
    """The best passages of prose, from each source in turn. None, if they have a single source."""
    sources: dict[str, list[str]] = {}
    for passage in (index.passages[key] for key in keys if key in index.passages):
        if passage.origin != "tool" and not passage.table:
            sources.setdefault(origin_of(passage.url), []).append(passage.key)
    turns = [(turn, key) for own in sources.values() for turn, key in enumerate(own)]
    in_turn = [key for _, key in sorted(turns, key=lambda pair: pair[0])]
    return in_turn[:_MOST_PASSAGES] if len(sources) > 1 else []


async def find_disputes(
    keys: Sequence[str],
    gate: Gate,
    client: ModelClient,
    *,
    meter: Meter,
    deadline: float,
    model: str = "",
    today: date | None = None,
) -> list[Conflict]:
    """One call. Raises `ModelError`, `LimitReached` or `TimeoutError` if there is no reply."""
    stable = load_prompt(
        __package__,
        "disputes",
        today=today or date.today(),
        question=gate.question[:LONGEST_QUESTION],
    )
    words = terms_of(gate.question)

    async def ask() -> tuple[Sequence[str], Disputes]:
        room = client.prompt_room(_TOKENS_OF_REPLY) - 2 * count_tokens(stable)
        shown = keys[: max(2, room // _TOKENS_A_PASSAGE)]
        task = "\n\n".join(shown_evidence(k, gate.index, words, _TOKENS_A_PASSAGE) for k in shown)
        return shown, await client.ask_json(
            Prompt(stable, task),
            Disputes,
            role="judge",
            meter=meter,
            max_tokens=_TOKENS_OF_REPLY,
            model=model,
        )

    async with while_answering(client, deadline):
        shown, reply = await client.refitting(ask)
    found = (_conflict(dispute, shown, gate.index) for dispute in reply.disputes)
    return list({frozenset(c.positions): c for c in found if c}.values())[:MOST_CONFLICTS]


def _conflict(dispute: Dispute, shown: Sequence[str], index: EvidenceIndex) -> Conflict | None:
    positions = []
    for side in (dispute.first, dispute.second):
        key, quote = bare_key(side.key), safe_line(side.quote)
        is_whole = len(normalised(quote).split()) >= _FEWEST_WORDS
        if key not in shown or not (is_whole and contains(normalised(index.text(key)), quote)):
            return None
        positions.append(Position(statement=quote, url=index.passages[key].url, key=key))
    subject = safe_line(dispute.subject)[:120]
    # The subject is printed, so it may bring no figure of its own.
    if not subject or find_quantities(subject) or len({origin_of(p.url) for p in positions}) < 2:
        return None
    return Conflict(subject=subject, positions=tuple(positions))
