"""The one model call: kinds of entity, aliases and relations for facts that are already checked.

The model adds no fact, and whatever it names must be in the sentence.
"""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Literal, TypeVar

import json_repair
from pydantic import BaseModel, Field, ValidationError

from deep_inquire.llm import BadReply, Meter, ModelClient, ModelError, Prompt, load_prompt
from deep_inquire.memory.learning.entities import name_key
from deep_inquire.memory.lesson import Entity, Fact, Relation
from deep_inquire.verify.gate.quotations import contains, normalised

MOST_FACTS = 20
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


async def label(
    facts: Sequence[Fact], client: ModelClient, meter: Meter, seconds: float
) -> list[Fact]:
    """The same facts, with labels. What came before a cut or the deadline is used."""
    lines = (f"{number}. {fact.text[:400]}" for number, fact in enumerate(facts, 1))
    pieces = client.stream(
        Prompt("", load_prompt("deep_inquire.memory.learning", "label", facts="\n".join(lines))),
        role="planner",
        meter=meter,
        max_tokens=_REPLY_TOKENS,
        json_schema=FactLabels.model_json_schema(),
    )
    text = ""
    try:
        async with asyncio.timeout(seconds), aclosing(pieces):
            async for piece in pieces:
                text += piece
    except (ModelError, TimeoutError):
        if "}" not in text:
            raise
        text = text[: text.rindex("}") + 1]
    reply = json_repair.loads(text)
    if not isinstance(reply, dict):
        raise BadReply("Its reply was not JSON.")
    entities = list(_valid(reply.get("entities"), NamedEntity))
    relations = list(_valid(reply.get("relations"), NamedRelation))
    everything = normalised(" ".join(fact.text for fact in facts))
    for entity in entities:
        entity.aliases = [
            a for a in entity.aliases if contains(everything, a) and _alike(a, entity.name)
        ]
    return [
        _labelled(fact, entities, [one for one in relations if one.sentence == number])
        for number, fact in enumerate(facts, 1)
    ]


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
