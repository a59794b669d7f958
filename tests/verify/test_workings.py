"""The judge names facts and a formula, and code redoes the sum."""

import json
from dataclasses import replace
from datetime import date

import pytest

from deep_inquire.facts.prose.mentions import read_mentions
from deep_inquire.llm import Meter
from deep_inquire.types.documents import Identity
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.judge.review import Judge
from deep_inquire.verify.judge.workings import Working, redo
from tests.rig import Reply
from tests.verify.evidence import GATE, PASSAGES, checked
from tests.verify.test_judge import model, review  # noqa: F401

KEPT = "Of each sale in 2024, Northwind kept 46.2% after paying for it [E1]."


def working(formula, *printed, key="E1"):
    facts = [{"key": key, "printed": number} for number in printed]
    return {"figure": 1, "facts": facts, "formula": formula}


def supports(*workings):
    verdict = {"number": 1, "keys": ["E1"], "workings": workings, "verdict": "supported"}
    return lambda chat: Reply(json.dumps({"verdicts": [verdict]}))


def redone(sentence, *given, **options):
    named = Working(**working(*given, **options))
    return redo(read_mentions(sentence)[0], named, ["E1", "E2", "F1"], GATE.index)


@pytest.mark.parametrize(
    ("sentence", "given"),
    [
        ("It kept 46.2%.", ("(a - b) / a", "94,930", "51,051")),
        ("It kept 46.22%.", ("(1 - b / a) * 100", "94,930", "51,051")),
        ("It kept $43.9 billion.", ("a - b", "94,930", "51,051")),
        ("It took $23.7 billion a quarter.", ("a / 4", "94,930")),
        ("It took $92.2 billion on average.", ("average(a, b)", "94,930", "89,498")),
        ("Its take fell 35.8%.", ("(a - b) / b", "14,736", "22,956")),
        ("Its take fell 35.8%.", ("(b - a) / b", "14,736", "22,956")),
        (
            "Its cut fell 1,013 basis points.",
            ("a / b - c / d", "14,736", "94,930", "22,956", "89,498"),
        ),
        ("Its top line was $94.9 billion.", ("a", "94,930")),
    ],
)
def test_a_formula_that_gives_the_figure_bears_it_out(sentence, given):
    assert redone(sentence, *given).finding == "confirmed"


@pytest.mark.parametrize(
    ("sentence", "given", "why"),
    [
        ("It kept 46.3%.", ("(a - b) / a", "94,930", "51,051"), "= 46.22%"),
        ("It kept $43.9 million.", ("a - b", "94,930", "51,051"), "not what its formula gives"),
        ("It kept €43.9 billion.", ("a - b", "69,958", "24,972"), "not what its formula gives"),
        ("It kept $44 billion.", ("a - b", "95,000", "51,000"), "did not find"),
        ("It kept $44 billion.", ("a * 0.4635", "94,930"), "no fact"),
        ("It kept 46.2%.", ("0.462",), "no fact"),
        ("Its take rose 35.8%.", ("abs(a - b) / b", "14,736", "22,956"), "opposite"),
        ("Its top line was $89.5 billion in 2024.", ("a", "89,498"), "is for"),
        ("It kept 45.2% in 2024.", ("(a - b) / a", "89,498", "49,071"), "is for"),
        ("Its top line was $94.8 billion.", ("a", "94,930"), "94,930"),
        ("It kept 46.2%.", ("a / (b - b)", "94,930", "51,051"), "no sense"),
        ("It kept 46.2%.", ("a ** b ** b", "94,930", "51,051"), "cannot be read"),
        ("It kept 46.2%.", ("a.real(b) +", "94,930", "51,051"), "cannot be read"),
        ("It kept 46.2%.", ("(a - z) / a", "94,930"), "94,930"),
    ],
)
def test_any_other_bears_nothing_out(sentence, given, why):
    found = redone(sentence, *given)
    assert found.finding == "open" and why in found.reason


@pytest.mark.parametrize("key", ["E3", "E99"])
def test_a_fact_must_be_in_evidence_that_the_judge_was_shown(key):
    assert redone("营收为1,234亿元", "a", "1,234亿元", key=key).finding == "open"


@pytest.mark.parametrize(
    ("sentence", "formula", "printed", "finding"),
    [
        ("It had a $35 million gain on the sale.", "abs(a)", "(35)", "confirmed"),
        ("It had a $35 million gain on the sale.", "a", "(35)", "open"),
        ("It had net income of $12 million.", "abs(a)", "(12)", "open"),
    ],
)
def test_a_gain_in_brackets_may_be_taken_by_size_but_a_loss_is_no_profit(
    sentence, formula, printed, finding
):
    table = (
        "(in millions)\n| | 2024 |\n|---|---|\n| Gain on the sale | (35) |\n| Net income | (12) |"
    )
    index = Gate([replace(PASSAGES[0], text=table)]).index
    named = Working(**working(formula, printed))
    assert redo(read_mentions(sentence)[0], named, ["E1"], index).finding == finding


def test_a_figure_from_prose_keeps_its_printed_digits_in_a_formula():
    found = redone("It added $9.1 billion.", "a - b", "$65.6 billion", "$56.5 billion", key="E2")
    assert found.formula == "65.6 billion − 56.5 billion = $9.1 billion"


async def test_a_recomputed_claim_has_its_formula_and_place(model):  # noqa: F811
    async with model(supports(working("(a - b) / a", "94,930", "51,051"))) as client:
        [judged] = await review(client, KEPT)
    assert (judged.claim.verdict, judged.claim.method) == ("supported", "judge")
    assert judged.claim.formulas == ("(94,930 million − 51,051 million) / 94,930 million = 46.22%",)
    assert "Total net sales" in judged.claim.place


@pytest.mark.parametrize("workings", [(), (working("a / b", "51,051", "94,930"),)])
async def test_the_judges_word_alone_supports_no_figure(model, workings):  # noqa: F811
    async with model(supports(*workings)) as client:
        [judged] = await review(client, KEPT)
    assert judged.claim.verdict == "unsupported"


async def test_the_judge_cannot_overturn_a_contradiction(model):  # noqa: F811
    [wrong] = checked("Total net sales were $89,498 million in 2024 [E1].")
    async with model(supports(working("a", "89,498"))) as client:
        paragraph = [replace(wrong, open=True)]
        [judged] = await Judge(client).review(paragraph, GATE, meter=Meter(), deadline=30)
    assert (judged.claim.verdict, judged.claim.finding) == ("unsupported", "contradicted")


async def test_the_judge_sees_whose_passage_it_is(model):  # noqa: F811
    identity = Identity(company="Northwind Inc.", fiscal_year=2024, end=date(2024, 9, 28))
    gate, prompts = Gate([replace(PASSAGES[0], identity=identity, heading="Item 8")]), []
    async with model(lambda chat: prompts.append(chat.text)) as client:
        await Judge(client).review(checked(KEPT, gate), gate, meter=Meter(), deadline=30)
    assert (
        "[E1] (document: Northwind 10-K; company: Northwind Inc.; "
        "period: fiscal 2024 to 2024-09-28; section: Item 8)"
    ) in prompts[0]
