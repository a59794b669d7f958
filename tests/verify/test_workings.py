"""The judge names facts and a formula, and code redoes the sum."""

import json
from dataclasses import replace
from datetime import date

import pytest

from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.llm import Meter
from deep_inquire.types.documents import Identity
from deep_inquire.verify.audit.claims import gate_for
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.judge.excerpts import excerpt, shown_within
from deep_inquire.verify.judge.review import Judge
from deep_inquire.verify.judge.workings import Working, redo
from tests.rig import Reply
from tests.verify.evidence import FIGURES, GATE, PASSAGES, checked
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
        ("Its top line was $94.9 billion.", ("a / 1000", "94,930")),
        ("It kept 46.2%.", ("100 × (a − b) / a", "94,930", "51,051")),
        ("It kept 46.2%.", ("100 - 100 * b / a", "94,930", "51,051")),
        ("Its cut fell 10.1 points.", ("a / b - c / d", "14,736", "94,930", "22,956", "89,498")),
        ("Its top line was over $50 billion.", ("a", "94,930")),
        ("It kept 46.2%.", ("(94,930 - 51051) / 94,930 = 46.2%", "94,930", "51,051")),
        ("It kept 46.2%.", ("round([a - b] / a x 100, 1)", "94,930", "51,051")),
        ("It took $92.2 billion on average.", ("sum(a, b) * 0.5", "94,930", "89,498")),
        ("It took $259 million a day.", ("a / 366", "94,930")),
        ("It spent $12,970 million on them.", ("a + b", "6,485", "6,485")),
        ("Its best take was $94.9 billion.", ("max(a, b)", "89,498", "94,930")),
        ("Its top line did not exceed $100 billion.", ("a", "94,930")),
        ("It kept less than 75%.", ("(a - b) / a", "94,930", "51,051")),
    ],
)
def test_a_formula_that_gives_the_figure_bears_it_out(sentence, given):
    assert redone(sentence, *given).finding == "confirmed"


def test_a_fall_may_be_given_by_its_size_where_no_period_shows_the_way():
    index = gate_for("A unit was worth $4,815.96. It had been worth $5,046.72.").index
    [fall] = read_mentions("Its worth fell 4.57%.")
    for printed, finding in (
        (["4,815.96", "5,046.72"], "confirmed"),
        (["5,046.72", "4,815.96"], "open"),
    ):
        named = Working(**working("abs((a - b) / max(a, b))", *printed))
        assert redo(fall, named, ["E1"], index).finding == finding


@pytest.mark.parametrize(
    ("sentence", "given", "why"),
    [
        ("It kept 46.3%.", ("(a - b) / a", "94,930", "51,051"), "= 46.22%"),
        ("It kept $43.9 million.", ("a - b", "94,930", "51,051"), "not what its formula gives"),
        ("It kept €43.9 billion.", ("a - b", "69,958", "24,972"), "not what its formula gives"),
        ("It kept $44 billion.", ("a - b", "95,000", "51,000"), "did not find"),
        ("It kept $44 billion.", ("a * 0.4635", "94,930"), "no fact"),
        ("It kept 46.2%.", ("(94,930 - 51,050) / 94,930", "94,930", "51,051"), "no fact"),
        ("It grew 0%.", ("(a - b) / b", "94,930", "94,930"), "no sense"),
        ("Its top line never exceeded $90 billion.", ("a", "94,930"), "94,930"),
        ("It kept 46.2%.", ("0.462",), "no fact"),
        ("Its top line was $94.9 million.", ("a / 1000", "94,930"), "94,930"),
        ("It took $19.0 billion.", ("a / 5", "94,930"), "no fact"),
        ("Its top line was over $100 billion.", ("a", "94,930"), "94,930"),
        ("It kept less than 30%.", ("(a - b) / a", "94,930", "51,051"), "= 46.2%"),
        (
            "Its cut rose 10.1 points.",
            ("a / b - c / d", "14,736", "94,930", "22,956", "89,498"),
            "opposite",
        ),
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
        ("It had a $35 million gain on the sale.", "a", "(35)", "confirmed"),
        ("It had a $12 million gain.", "a", "(12)", "open"),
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


FLOWS = """(in millions)
| | 2024 | 2023 | 2021 |
|---|---|---|---|
| Revenue | $1,331 | $1,210 | $1,000 |
| Purchases of equipment | (120) | (100) | (90) |
| Receivables, net of an allowance of $21 | 300 | 280 | 250 |

Result: {'Europe': -20.8, 'share': 0.0417}. Tariffs had a 98-percentage-point impact."""
QUARTERS = "| | Three months ended December 31, 2023 |\n|---|---|\n| Sales | $84.2 million |"
TERMS = """The board allowed repurchases of $60 million through March 31, 2024. We placed
$227 million under the Investment Company Act of 1940.

| – | Shares were sold for $125,000. |
| – | Shares were issued for 5,000 hours of services. |"""
UNSCALED = "| | 2024 |\n|---|---|\n| Sales | $1,331 |"


@pytest.mark.parametrize(
    ("source", "given", "true", "false"),
    [
        (
            FLOWS,
            ("(a / b) ** (1 / 3) - 1", "1,331", "1,000"),
            "It grew 10% a year.",
            "It fell 10% a year.",
        ),
        (
            FLOWS,
            ("a - b", "(120)", "(100)"),
            "Spending rose $20 million.",
            "Spending fell $20 million.",
        ),
        (
            FLOWS,
            ("a / b", "(120)", "1,331"),
            "Capex was 9.0% of it.",
            "Capex was 9.0% of it in 2023.",
        ),
        (FLOWS, ("a", "$21"), "The allowance was $21 million.", "The allowance was $21 billion."),
        (
            FLOWS,
            ("a", "-20.8"),
            "Europe fell 20.8 percentage points.",
            "Europe rose 20.8 percentage points.",
        ),
        (FLOWS, ("a", "0.0417"), "Its share was 4.2%.", "Its share was 42%."),
        (FLOWS, ("a", "98"), "Tariffs accounted for 98.", "Tariffs accounted for $98."),
        (
            QUARTERS,
            ("a", "84.2"),
            "It sold $84.2 million in Q1 2024.",
            "It sold $84.2 million in Q1 2026.",
        ),
        (TERMS, ("a", "$60 million"), "It allowed $60 million in 2023.", "It allowed $60 billion."),
        (TERMS, ("a", "$227 million"), "It held $227 million in 2023.", "It held $272 million."),
        (TERMS, ("a", "$125,000"), "It raised $125,000.", "It raised $125 million."),
        (UNSCALED, ("a", "1,331"), "It sold $1,331 million.", "It sold over $500 million."),
    ],
)
def test_a_working_is_taken_as_it_is_meant_and_bears_out_no_false_twin(source, given, true, false):
    index = Gate([replace(PASSAGES[0], text=source)]).index
    named = Working(**working(*given))
    findings = [redo(read_mentions(one)[0], named, ["E1"], index).finding for one in (true, false)]
    assert findings == ["confirmed", "open"]


def test_a_compound_rate_has_the_years_between_its_facts():
    index = Gate([replace(PASSAGES[0], text=FLOWS)]).index
    named = Working(**working("(a / b) ** (1 / 2) - 1", "1,331", "1,000"))
    assert "other years" in redo(read_mentions("It grew 15.4%.")[0], named, ["E1"], index).reason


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
    identity = Identity(
        company="Northwind Inc.", fiscal_year=2024, end=date(2024, 9, 28), version="2"
    )
    gate, prompts = Gate([replace(PASSAGES[0], identity=identity, heading="Item 8")]), []
    async with model(lambda chat: prompts.append(chat.text)) as client:
        await Judge(client).review(checked(KEPT, gate), gate, meter=Meter(), deadline=30)
    assert (
        "[E1] (document: Northwind 10-K; version: 2; company: Northwind Inc.; "
        "period: fiscal 2024 to 2024-09-28; section: Item 8)"
    ) in prompts[0]


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("Its cut fell 10 points, from 26% to 16%.", "confirmed"),
        ("Its cut fell 10.0 points, from 26% to 16%.", "confirmed"),
        ("Its cut fell 10.0 points.", "open"),
        ("Its cut fell 9 points, from 25% to 16%.", "open"),
        ("Its cut rose 10.0 points, from 26% to 16%.", "open"),
    ],
)
def test_a_change_may_be_of_two_figures_as_the_sentence_rounds_them(sentence, finding):
    named = Working(**working("a / b - c / d", "14,736", "94,930", "22,956", "89,498"))
    found = redo(read_mentions(sentence)[0], named, ["E1"], GATE.index, sentence=sentence)
    assert found.finding == finding


REGIONS = "Our segments are the Americas, Europe, Eastern Europe and Greater China."


@pytest.mark.parametrize(
    ("sentence", "items", "says"),
    [
        ("It has 4 segments", "Americas, Europe, Eastern Europe, Greater China", "= 4"),
        ("It has more than 2 segments", "Americas, Europe, Greater China", "= 3"),
        ("It has 5 segments", "Americas, Europe, Eastern Europe, Greater China", "not the 4"),
        ("It has 3 segments", "Americas, Europe, Japan", "not in the evidence"),
        ("It has 3 segments", "Americas, China, Greater China", "twice"),
        ("It has 2 segments", "Americas, americas", "not the 1"),
        ("Its segments cost $2", "Americas, Europe", "no count"),
    ],
)
async def test_a_count_is_redone_from_its_items(model, sentence, items, says):  # noqa: F811
    gate = Gate([replace(PASSAGES[0], text=REGIONS)])
    count = {"figure": 1, "items": [{"key": "E1", "words": one} for one in items.split(", ")]}
    async with model(supports(count)) as client:
        paragraph = checked(f"{sentence} [E1].", gate)
        [judged] = await Judge(client).review(paragraph, gate, meter=Meter(), deadline=30)
    assert says in judged.claim.reason
    assert (judged.claim.verdict == "supported") == says.startswith("=")


@pytest.mark.parametrize(
    ("number", "verdict"), [("24,972", "supported"), ("24,970", "unsupported")]
)
async def test_a_figure_that_is_printed_needs_no_working(model, number, verdict):  # noqa: F811
    [doubted] = checked(f"Subscriptions brought in ${number} million [E1].")
    async with model(supports()) as client:
        [judged] = await Judge(client).review([doubted], GATE, meter=Meter(), deadline=30)
    assert doubted.unaccounted
    assert judged.claim.verdict == verdict


async def test_the_judge_reads_what_the_writer_drew_on_without_citing_it(model):  # noqa: F811
    note = replace(PASSAGES[0], heading="Note 4", text="What was kept of each sale is below.")
    others = [
        replace(note, key="E2", text="Amounts are unaudited."),
        replace(note, key="E3", heading="Item 7", text="Its share was 46.2% in 2023."),
        replace(note, key="E4", heading="Item 2", text="The head office is leased."),
    ]
    gate, prompts = Gate([note, *others], FIGURES[:1]), []
    async with model(lambda chat: prompts.append(chat)) as client:
        paragraph = checked("What it kept of each sale in 2024 was a 46.2% share [E1].", gate)
        await Judge(client).review(paragraph, gate, meter=Meter(), deadline=30)
    assert set(prompts[0].evidence) == {"E1", "E2", "E3", "F1"}


def test_further_evidence_takes_no_room_from_what_is_cited():
    assert list(shown_within(["E1"], ["E2"], GATE.index, frozenset(), 100)) == ["E1"]


def test_a_row_that_is_shown_has_its_tables_headings():
    filler = "\n".join(f"| Line {n} | {n} | {n} |" for n in range(200))
    text = f"One. Two. Six. Ten.\n\nIn millions\n| | 2024 | 2023 |\n{filler}\n| Goodwill | 7 | 8 |"
    shown = excerpt(text, terms_of("goodwill"), 70)
    assert all(part in shown for part in ("In millions", "| 2024 | 2023 |", "| Goodwill | 7 |"))


MIXED_UP = "Net income was $6,485 million in 2024 [E1]."


async def test_a_judge_can_lift_a_contradiction_by_showing_the_fact_that_is_meant(model):  # noqa: F811
    prompts = []

    gate = gate_for("Total debt was $58,102 million in 2021. The firm took up $9,795 million anew.")
    said = checked("Borrowings were $9,795 million in 2021 [E1].", gate)

    def answer(chat):
        prompts.append(chat.text)
        return supports(working("a", "$9,795 million"))(chat)

    assert said[0].claim.finding == "contradicted"
    async with model(answer) as client:
        [judged] = await Judge(client).review(said, gate, meter=Meter(), deadline=30)
    found = judged.claim
    assert (found.verdict, found.finding, found.right) == ("supported", "open", "")
    assert "Code objects: $9,795 million is wrong" in prompts[0]


@pytest.mark.parametrize(
    ("stated", "figure", "finding"),
    [
        ("(Canadian dollars in millions)", "CAD 275 million", "confirmed"),
        ("(Dollars in millions)", "$275 million", "confirmed"),
        ("(Dollars in millions)", "$275 billion", "open"),
        ("(Dollars in millions)", "CAD 275 million", "open"),
        ("It was $3 million before.", "$275 million", "open"),
    ],
)
def test_a_bare_amount_is_in_the_units_that_its_document_states(stated, figure, finding):
    index = gate_for(f"{stated}\n\nWe raised the charge by $275.").index
    said = read_mentions(f"It added {figure} to the charge.")[0]
    assert redo(said, Working(**working("a", "$275")), ["E1"], index).finding == finding


def test_the_month_of_an_event_is_not_the_period_of_a_figure():
    index = gate_for(
        "In millions\n\n| Year ended December 31, | 2018 |\n|---|---|\n| Care | $5,549 |"
    ).index
    named = Working(**working("a", "5,549"))
    findings = [
        redo(
            read_mentions(f"After the {month} merger, it made $5.55 billion.")[0],
            named,
            ["E1"],
            index,
        ).finding
        for month in ("November 2018", "November 2016")
    ]
    assert findings == ["confirmed", "open"]


def test_a_number_is_looked_up_with_the_sign_that_the_judge_gave():
    index = gate_for(
        "| | Volume | Price | Total |\n|---|---|---|---|\n| All | (1)% | 2% | 1% |"
    ).index
    said = read_mentions("Volume fell, leaving growth of 1%.")[0]
    assert redo(said, Working(**working("a", "1%")), ["E1"], index).finding == "confirmed"


@pytest.mark.parametrize(
    ("sentence", "reply"),
    [
        (MIXED_UP, supports()),
        (MIXED_UP, supports(working("a", "6,485"))),  # another row's
        (MIXED_UP, lambda chat: Reply('{"verdicts": []}')),
        ("Services revenue was $24,927 million in 2024 [E1].", supports(working("a", "24,972"))),
        ("Services revenue was $22,314 million in 2024 [E1].", supports(working("a", "22,314"))),
        ("Revenue fell to $94,930 million in 2024 [E1].", supports(working("a", "94,930"))),
    ],
)
async def test_a_contradiction_stands_against_a_judges_bare_word(model, sentence, reply):  # noqa: F811
    async with model(reply) as client:
        *_, judged = await review(client, sentence)
    assert judged.claim == checked(sentence)[-1].claim
    assert judged.claim.finding == "contradicted"


def test_a_cell_is_dated_by_its_column_whatever_the_judge_says():
    [said] = checked("| Line | 2024 |\n|---|---|\n| Net income | $22,956 million [E1] |")[
        -1
    ].unaccounted
    assert "2023" in redo(said, Working(**working("a", "22,956")), ["E1"], GATE.index).reason


@pytest.mark.parametrize(
    ("sentence", "printed"),
    [
        ("Profit grew 18%.", "18"),
        ("Profit was $13,541 million, but remained above fiscal 2020's $11,495 million.", "13,541"),
    ],
)
def test_codes_own_guess_at_a_unit_or_a_year_does_not_overrule_the_judge(sentence, printed):
    table = "| (in millions) | 2021 | 2020 | Change |\n| Profit | $13,541 | $11,495 | 18 |"
    said, named = read_mentions(sentence)[0], Working(**working("a", printed))
    assert redo(said, named, ["E1"], gate_for(table).index).finding == "confirmed"


RAIL = gate_for(
    "| | Three months 2025 | Six months 2025 | Change |\n"
    "| Operating ratio (%) | 59.0 | 59.8 | (1.0) pts |\n"
    "| Segment net income | $371 | $423 | (12%) |\n"
    "| Tax rate | 16.1% | 55.3% | (3,920) bps |\n| Restructuring | $49 | $760 | |\n"
    "| Amortization | 5.4% | 5.0% | |\n\nThe ratio improved 1.0 and 0.6 points, respectively."
)


@pytest.mark.parametrize(
    ("sentence", "given"),
    [
        ("The operating ratio improved by 100 basis points.", ("abs(a)", "(1.0) pts")),
        ("It improved by less than the quarter's, 0.6 points.", ("a", "0.6")),
        ("The segment earned 12% less.", ("abs(a)", "(12%)")),
        ("The tax rate dropped 3,920 basis points.", ("abs(a)", "(3,920)")),
        ("Restructuring was $711 in the first quarter of 2025.", ("a - b", "760", "49")),
        ("The gap is mostly amortization (5.4) and pay.", ("a", "5.4%")),
    ],
)
def test_what_a_sign_or_a_bracket_means_is_for_the_judge_to_say(sentence, given):
    found = redo(read_mentions(sentence)[0], Working(**working(*given)), ["E1"], RAIL.index)
    assert found.finding == "confirmed", found.reason


def test_a_number_in_brackets_is_not_taken_for_its_twin_without():
    index = gate_for(
        "| | 2022 | 2021 |\n|---|---|---|\n| Asia | 72 | 9 |\n| Africa | 152 | (72) |"
    ).index
    said = read_mentions("In 2022 it was 224 higher.")[0]
    named = Working(**working("a - b", "152", "(72)"))
    assert redo(said, named, ["E1"], index).finding == "confirmed"


@pytest.mark.parametrize(
    ("source", "sentence", "printed"),
    [
        ("The margin was up 1,000 basis points.", "It gained 1,000 basis points.", "1,000"),
        ("It rose 80 and 49 basis points in 2018 and 2017.", "It rose 80 basis points.", "80"),
        (
            "Profit fell 7% in the year ended December 31, 2020.",
            "Profit fell 7%, after labs closed in the first half.",
            "7%",
        ),
    ],
)
def test_a_unit_left_out_or_a_causes_date_does_not_overrule_the_judge(source, sentence, printed):
    named = Working(**working("a", printed))
    found = redo(read_mentions(sentence)[0], named, ["E1"], gate_for(source).index)
    assert found.finding == "confirmed"
