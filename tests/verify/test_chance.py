"""A short rate that merely stands somewhere in the evidence is not placed by code."""

import json

import pytest

from deep_inquire.llm import Meter
from deep_inquire.verify.audit.claims import gate_for
from deep_inquire.verify.judge.review import Judge
from tests.rig import Reply
from tests.verify.evidence import checked, claim
from tests.verify.test_judge import model  # noqa: F401

GATE = gate_for("""Results, in millions

| | Three months 2024 | Three months 2023 | Change | Six months 2024 | Six months 2023 | Change |
|---|---|---|---|---|---|---|
| Revenue | $8,600 | $7,720 | 11% | $16,850 | $15,131 | 11% |
| Cost of revenue | 2,113 | 2,227 | (5)% | 4,238 | 4,172 | 2% |
| Marketing expense | 3,113 | 3,424 | (9)% | 6,267 | 6,796 | (8)% |
| Operating income | 1,476 | 1,193 | 24% | 1,888 | 1,213 | 56% |

Operating income was 17% of revenue in the three months of 2024. Hardware orders grew 14%.""")


def placed(sentence):
    found = claim(f"{sentence} [E1].", GATE)
    return {trace.said: trace for trace in found.traces}, found


@pytest.mark.parametrize(
    ("sentence", "rate"),
    [
        ("Marketing expense fell 8% to $3,113 million", "8%"),  # the half year's
        ("Operating income rose 56% to $1,476 million", "56%"),
        ("Operating income rose by $283 million, or 56%", "56%"),
        ("Revenue grew 14% to $8,600 million", "14%"),  # another line's
        ("Operating income grew 24%", "24%"),  # of one period or the other
        ("Marketing expense was 17% of revenue in the three months of 2024", "17%"),
        ("Hardware orders made up 14% of revenue", "14%"),  # a change is no share
    ],
)
def test_a_rate_is_not_placed_by_its_digits_alone(sentence, rate):
    traces, found = placed(sentence)
    assert rate not in traces
    assert found.verdict == "unsupported"


@pytest.mark.parametrize(
    ("sentence", "rate", "column"),
    [
        ("Marketing expense fell 9% to $3,113 million", "9%", 3),
        ("Marketing expense fell 8% to $6,267 million", "8%", 6),
        ("Operating income rose 56% to $1,888 million", "56%", 6),
    ],
)
def test_the_amount_shows_which_of_a_rows_rates_is_meant(sentence, rate, column):
    traces, found = placed(sentence)
    assert found.finding == "confirmed"
    assert [spot.column for spot in traces[rate].spots] == [column]


def test_a_rate_is_worked_out_from_the_amount_that_it_goes_with():
    traces, found = placed("Operating income rose 23.7% to $1,476 million")
    assert found.finding == "confirmed"
    assert traces["23.7%"].formula == "(1,476 million − 1,193 million) / 1,193 million = 23.72%"


async def test_the_judge_may_place_a_rate_that_code_left(model):  # noqa: F811
    verdict = {"number": 1, "keys": ["E1"], "verdict": "supported"}
    async with model(lambda chat: Reply(json.dumps({"verdicts": [verdict]}))) as client:
        said = checked("Operating income grew 24% [E1].", GATE)
        [judged] = await Judge(client).review(said, GATE, meter=Meter(), deadline=30)
    assert (judged.claim.verdict, judged.claim.method) == ("supported", "judge")


def test_a_rate_is_not_called_wrong_while_its_amount_is_another_lines():
    gate = gate_for(
        "Revenue was $8,247 million in 2024, up 11%.\n\nIn millions\n\n"
        "| | 2024 | 2023 |\n|---|---|---|\n| Data | 1,131 | 955 |\n| Revenue | 8,247 | 7,411 |"
    )
    assert claim("Data revenue grew 18% to $1,131 million [E1].", gate).finding != "contradicted"
    assert claim("Revenue grew 18% to $8,247 million [E1].", gate).finding == "contradicted"
