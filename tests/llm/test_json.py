import pytest
from pydantic import BaseModel, Field

from deep_inquire.llm import BadReply, Meter
from deep_inquire.llm.structured import strict_schema
from tests.llm.scripted import PROMPT, delta, events, refusal, text


class Step(BaseModel):
    question: str
    default: int = 0


class Steps(BaseModel):
    steps: list[Step] = []
    first: Step | None = Field(None, description="Where to start")


GOOD = '{"steps": [{"question": "Why?"}]}'
EXPECTED = Steps(steps=[Step(question="Why?")])


def ask(client):
    return client.ask_json(PROMPT, Steps, role="planner", meter=Meter(), max_tokens=200)


async def test_the_schema_is_strict(connect):
    client, server = connect(text(GOOD))
    assert await ask(client) == EXPECTED
    spec = server.bodies[0]["response_format"]["json_schema"]
    step = spec["schema"]["$defs"]["Step"]
    assert spec["strict"] and spec["schema"]["required"] == ["steps", "first"]
    assert step["required"] == ["question", "default"] and step["additionalProperties"] is False
    assert "default" not in step["properties"]["default"]


def test_a_free_mapping_is_not_sent_as_strict():
    class Scores(BaseModel):
        scores: dict[str, float]

    assert not strict_schema(Scores.model_json_schema())["strict"]


async def test_it_steps_down_to_what_the_server_has_and_stays_there(connect):
    client, server = connect(
        refusal(400, "This response_format type is unavailable now"),
        refusal(422, "json_object is not supported"),
        text(GOOD),
    )
    assert [await ask(client), await ask(client)] == [EXPECTED, EXPECTED]
    modes = [body.get("response_format", {}).get("type") for body in server.bodies]
    assert modes == ["json_schema", "json_object", None, None]
    for body in server.bodies[1:]:
        assert all(word in body["messages"][0]["content"] for word in ("JSON", '"question"'))


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure [1]:\n```json\n{GOOD}\n```\nAnything else?",
        "{steps: [{'question': 'Why?',},]}",
        f'<think>{{"steps": []}}</think>{GOOD}',
        f'Perhaps {{"steps": []}}</think>{GOOD}',
        f"[{GOOD}]",
    ],
)
async def test_untidy_json_is_read(connect, reply):
    client, server = connect(text(reply))
    assert (await ask(client), len(server.log)) == (EXPECTED, 1)


@pytest.mark.parametrize(
    "first",
    [
        text("I would rather chat."),
        text('{"steps": [{"question": "Wh', finish="length"),
        events(delta(content='{"steps": [{"question": "Wh'), cut=True),
    ],
)
async def test_half_an_object_is_asked_for_again_and_never_repaired(connect, first):
    client, _ = connect(first, text(GOOD))
    assert await ask(client) == EXPECTED


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('{"steps": [{}]}', "steps.0.question"),
        ('{"plan": 1}', "no JSON object"),
        ("[" * 3000, "no JSON object"),
    ],
    ids=["missing field", "another object", "nested for ever"],
)
async def test_a_second_bad_reply_is_an_error(connect, reply, cause):
    client, server = connect(text(reply))
    with pytest.raises(BadReply, match=cause):
        await ask(client)
    assert len(server.log) == 2
