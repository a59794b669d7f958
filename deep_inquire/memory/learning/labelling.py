"""The one model call: kinds of entity, aliases and relations in the sentences of the evidence.

It reads the evidence and not the report, so that it can run while the report is written. It adds
no fact, and a fact takes only the labels whose names it holds.
"""

from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Literal, TypeVar

import json_repair
from pydantic import BaseModel, Field, ValidationError

from deep_inquire.facts.passages import blocks_of
from deep_inquire.llm import Meter, ModelClient, Prompt, load_prompt
from deep_inquire.memory.contacts import has_contact
from deep_inquire.memory.learning.entities import name_key
from deep_inquire.memory.lesson import Entity, Fact, Relation
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.text.words import terms
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.quotations import contains, normalised

_PROMPT_TOKENS = 2500
_LONGEST = 400  # characters of a sentence
_REPLY_TOKENS = 600

Item = TypeVar("Item", bound=BaseModel)


class NamedEntity(BaseModel):
    name: str
    kind: Literal[
        "person", "organisation", "place", "product", "event", "technology", "concept", "law"
    ]
    aliases: list[str] = []


class NamedRelation(BaseModel):
    sentence: int
    subject: str
    predicate: str = Field(pattern=r"^[\w -]{1,40}$")
    object: str
    exclusive: bool = False


class FactLabels(BaseModel):
    entities: list[NamedEntity]
    relations: list[NamedRelation]


def worth_labelling(passages: Sequence[Passage], question: str) -> list[str]:
    """The sentences that a report is likeliest to use: the nearest to the question."""
    sentences = dict.fromkeys(
        sentence
        for passage in sorted(passages, key=lambda passage: -passage.score)
        for block in blocks_of(passage)
        if not isinstance(block, Table)
        for sentence in split_sentences(block.text)
        if not has_contact(sentence)
    )
    asked = set(terms(question))
    room = _PROMPT_TOKENS
    ranked = sorted(sentences, key=lambda sentence: -len(asked.intersection(terms(sentence))))
    return [one for one in ranked if (room := room - count_tokens(one[:_LONGEST])) >= 0]


class Labeller:
    """One call. If it is cut short or cancelled, what has come is used."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences
        self._text = ""

    async def ask(self, client: ModelClient, meter: Meter) -> None:
        lines = (f"{number}. {one[:_LONGEST]}" for number, one in enumerate(self._sentences, 1))
        pieces = client.stream(
            Prompt("", load_prompt(__package__, "label", facts="\n".join(lines))),
            role="planner",
            meter=meter,
            max_tokens=_REPLY_TOKENS,
            json_schema=FactLabels.model_json_schema(),
        )
        async with aclosing(pieces):
            async for piece in pieces:
                self._text += piece

    @property
    def has_labels(self) -> bool:
        return bool(self._reply())

    def applied_to(self, facts: Sequence[Fact]) -> tuple[Fact, ...]:
        """The same facts. One takes a relation only from the sentence that it rests on."""
        reply = self._reply()
        entities = list(_valid(reply.get("entities"), NamedEntity))
        everything = normalised(" ".join(self._sentences))
        for entity in entities:
            entity.aliases = [
                a for a in entity.aliases if contains(everything, a) and _alike(a, entity.name)
            ]
        numbers = {sentence: number for number, sentence in enumerate(self._sentences, 1)}
        relations = list(_valid(reply.get("relations"), NamedRelation))
        return tuple(
            _labelled(f, entities, [r for r in relations if r.sentence == numbers.get(f.quote)])
            if f.passage
            else f
            for f in facts
        )

    def _reply(self) -> dict[str, object]:
        reply = json_repair.loads(self._text[: self._text.rfind("}") + 1])
        return reply if isinstance(reply, dict) else {}


def _valid(items: object, shape: type[Item]) -> Iterator[Item]:
    for item in items if isinstance(items, list) else ():
        try:
            yield shape.model_validate(item)
        except ValidationError:
            continue


def _alike(alias: str, name: str) -> bool:
    """Joined entities cannot be parted, so an alias must look like one: initials, or a part."""
    initials = alias.isupper() and alias[0] == name[:1]
    return initials or contains(normalised(name), alias) or contains(normalised(alias), name)


def _labelled(fact: Fact, entities: list[NamedEntity], relations: list[NamedRelation]) -> Fact:
    text = normalised(fact.text)
    named = [Entity(e.name, e.kind, tuple(e.aliases)) for e in entities if contains(text, e.name)]
    stated = [r for r in relations if contains(text, r.subject) and contains(text, r.object)]
    fact = replace(
        fact,
        entities=(*named, *fact.entities),
        relations=tuple(Relation(r.subject, r.predicate.lower(), r.object) for r in stated),
    )
    only = next((relation for relation in stated if relation.exclusive), None)
    dated = any(entity.kind == "date" for entity in fact.entities)
    if only and fact.kind == "fact" and not (fact.value or dated):
        role = f"{name_key(only.subject)}|{only.predicate.lower()}"
        return replace(fact, role=role, holder=name_key(only.object))
    return fact
