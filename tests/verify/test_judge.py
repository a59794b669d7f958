import itertools
import json
from contextlib import asynccontextmanager

import pytest

from deep_inquire.llm import Meter, ModelClient
from deep_inquire.settings import Settings
from deep_inquire.verify.gate.marks import marked
from deep_inquire.verify.judge.agreement import sample_agreement
from deep_inquire.verify.judge.arbiter import settle_conflicts
from deep_inquire.verify.judge.review import Judge
from tests.rig import Reply, Rig
from tests.verify.evidence import GATE, checked
from tests.verify.test_conflicts import FIRST, find_conflicts, sources

TRUE = "Demand for cloud services outstrips capacity"
RIDER = "Revenue was $94.9 billion in 2024, and the founder resigned amid scandal [E1]."


@pytest.fixture
def model(monkeypatch):
    @asynccontextmanager
    async def connect(responder=None):
        with Rig(responder) as rig:
            for name, value in rig.env().items():
                monkeypatch.setenv(name, value)
            client = ModelClient(Settings())
            yield client
            await client.aclose()

    return connect


async def review(client, text, deadline=30):
    return await Judge(client).review(checked(text), GATE, meter=Meter(), deadline=deadline)


async def test_the_judge_reads_only_what_code_left_open_in_one_call(model):
    prompts = []
    settled = "Net income was $14.7 billion in 2024 [E1]."
    text = f"{TRUE} [E1]. The founder resigned [E2]. {RIDER} {settled}"
    async with model(lambda chat: prompts.append(chat.text)) as client:
        judged = await review(client, text)
    assert [(each.claim.verdict, each.claim.method) for each in judged] == [
        ("supported", "judge"),
        ("unsupported", "judge"),
        ("unsupported", "judge"),
        ("supported", "figure"),
    ]
    assert marked(judged[0]) == f"{TRUE} [E2]. "
    [prompt] = prompts
    assert settled[:25] not in prompt


@pytest.mark.parametrize(
    ("reply", "deadline"),
    [
        (Reply(status=400), 30),
        (Reply("no idea"), 30),
        (Reply('{"verdicts": []}'), 30),
        (Reply(delay_s=1), 0.1),
    ],
)
async def test_a_failed_judge_supports_nothing(model, reply, deadline):
    async with model(lambda chat: reply) as client:
        judged = await review(client, f"{TRUE} [E2]. {RIDER} The founder resigned.", deadline)
    assert [each.claim.verdict for each in judged] == ["unchecked", "unchecked", "unsupported"]
    assert all(each.claim.judge_failure for each in judged)
    assert [marked(each).split()[-1] for each in judged] == ["[unchecked]"] * 2 + ["[unverified]"]
    assert not "".join(marked(each, strict=True) for each in judged).strip()


async def test_a_judge_cannot_pass_an_invented_figure_or_key(model):
    verdicts = [{"number": n, "keys": ["E99"], "verdict": "supported"} for n in (1, 2)]
    async with model(lambda chat: Reply(json.dumps({"verdicts": verdicts}))) as client:
        judged = await review(client, "Revenue was $99 billion [E1]. Cloud demand collapsed.")
    assert [each.claim.verdict for each in judged] == ["unsupported"] * 2


async def test_the_model_rules_on_an_open_conflict(model):
    conflicts = find_conflicts(
        sources(FIRST, "Contoso's restated revenue was $61 billion in 2024.")
    )
    async with model() as client:
        [ruled] = await settle_conflicts(conflicts, client, question="Revenue?", meter=Meter())
    assert (ruled.resolution, ruled.preferred) == ("model", 1)
    async with model(lambda chat: Reply(status=400)) as client:
        [left] = await settle_conflicts(conflicts, client, question="Revenue?", meter=Meter())
    assert left.resolution == "open"


@pytest.mark.parametrize(
    ("answers", "groups", "uncertain"),
    [
        (["It was $5 billion.", "Revenue came to $5 billion."], (5,), False),
        (["It was $5 billion.", "It was $9 billion."], (3, 2), True),
    ],
)
async def test_answers_are_grouped_by_meaning(model, answers, groups, uncertain):
    turns = itertools.cycle(answers)
    async with model(lambda chat: None if chat.schema else Reply(next(turns))) as client:
        agreement = await sample_agreement("Revenue?", "[E1] Unclear.", client, Meter())
    assert (agreement.groups, agreement.uncertain) == (groups, uncertain)
