from dataclasses import replace
from datetime import date

import pytest

from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.documents import Identity
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.audit.claims import gate_for
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.formulas.derivations import derive, gives
from tests.facts.filings import filing
from tests.reading.files import read
from tests.verify.evidence import GATE, Q3, checked, claim, figure


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("Revenue grew 6.1% in 2024", "(94,930 million − 89,498 million) / 89,498 million = 6.07%"),
        ("Net income fell by $8.2 billion", "14,736 million − 22,956 million = -$8.22 billion"),
        ("The percentage change in net income from 2023 to 2024 is -35.81%", "= -35.808%"),
        ("Services made up 26.3% of revenue in 2024", "24,972 million / 94,930 million = 26.31%"),
        ("Net margin was 15.5% in 2024", "14,736 million / 94,930 million = 15.52%"),
        ("Net margin fell 10.1 percentage points in 2024", "= -10.13 percentage points"),
        ("Average net income in 2023 and 2024 was $18,846 million", "/ 2 = $18,846 million"),
        ("Total net income for 2023 and 2024 was $37,692 million", "= $37,692 million"),
        ("Revenue excluding net income was $80,194 million in 2024", "= $80,194 million"),
        ("Net income and cost of sales totalled $65,787 million in 2024", "= $65,787 million"),
        ("Products revenue was $45.0 billion higher than Services revenue", "= $44.99 billion"),
        ("Revenue rose by $5,432 million, or 6.1%, in 2024", "= 6.07%"),
    ],
)
def test_arithmetic_over_named_facts_is_confirmed(sentence, formula):
    found = claim(f"{sentence} [E1].")
    assert (found.finding, found.verdict) == ("confirmed", "supported"), found.reason
    assert found.formulas[-1].endswith(formula)


@pytest.mark.parametrize(
    ("sentence", "right"),
    [
        ("Revenue was $89.5 billion in 2024 [E1].", "$94,930 million"),
        ("Services revenue was $70.0 billion in 2024 [E1].", "$24,972 million"),
        ("Revenue was $25.0 billion in 2024 [E1].", "$94,930 million"),
        ("The change in revenue was $94.9 billion in 2024 [E1].", "$5.43 billion"),
        ("Revenue grew 6.08% in 2024 [E1].", "6.069%"),
        ("Revenue fell 6.1% in 2024 [E1].", "6.07%"),
        ("Services revenue grew 6.1% in 2024 [E1].", "11.91%"),
        ("Net income rose to $14.7 billion [E1].", "fell from $22,956 million to $14,736 million"),
        ("Net income rose in 2024 [E1].", "fell from $22,956 million to $14,736 million"),
        ("Fabrikam's net income rose 7% in 2024 [E2].", "down 7%"),
        ("Contoso had 238,000 employees [E2].", "228,000"),
    ],
)
def test_a_contradiction_gives_the_right_value_and_its_place(sentence, right):
    [result] = checked(sentence)
    found = result.claim
    assert (found.finding, found.verdict) == ("contradicted", "unsupported")
    assert found.right == right
    assert found.place.startswith("Northwind 10-K, row" if "E1" in sentence else "Results, “")


@pytest.mark.parametrize(
    "sentence",
    [
        "Advertising cost $5,432 million in 2024 [E1].",  # by chance, the rise in revenue
        "Headcount grew 6.1% in 2024 [E1].",
        "The quick ratio was 0.57 in 2024 [E1].",
        "Revenue was $81 billion in 2019 [E1].",
        "Diluted EPS fell 33.9% in 2024 [E1].",  # the cents were rounded
    ],
)
def test_a_number_in_no_fact_and_no_formula_is_open_and_not_supported(sentence):
    [result] = checked(sentence)
    assert (result.claim.finding, result.claim.verdict) == ("open", "unsupported")
    assert result.open
    assert len(result.unaccounted) == 1


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue was a record-breaking $94.9 billion in 2024 [E1].",
        "Revenue was $94.9 billion in 2024, while headcount fell [E1].",
        "Revenue doubled to $94.9 billion in 2024 [E1].",
        "Average revenue was $94.9 billion in 2024 [E1].",
        "Revenue per share was $94.9 billion in 2024 [E1].",
        "Revenue will grow 6.1% in 2024 [E1].",
        "Revenue was 26.3% of Services revenue in 2024 [E1].",
        "Contoso's revenue rose 16% in 2024 because of lower prices [E2].",
    ],
)
def test_a_true_figure_does_not_confirm_the_rest_of_its_sentence(sentence):
    [result] = checked(sentence)
    assert (result.claim.finding, result.open) == ("open", True)


@pytest.mark.parametrize(
    "source",
    [
        "Amazon reported revenue of $638 billion.",
        "Amazon had a good year. Revenue was $638 billion.",
    ],
)
def test_one_companys_figure_is_not_anothers(source):
    says = "{} reported revenue of $638 billion [E1]."
    assert claim(says.format("AMD"), gate_for(source)).verdict == "unsupported"
    assert claim(says.format("AMZN"), gate_for(source)).finding == "confirmed"


def test_a_part_is_not_the_whole():
    table = "Revenue by region (in millions)\n| | 2024 |\n|---|---|\n| Americas | $5,769 |"
    gate = gate_for(f"{table}\n| Europe | 1,974 |")
    assert claim("Revenue was $5,769 million in 2024 [E1].", gate).verdict == "unsupported"
    assert claim("Americas revenue was $5,769 million in 2024 [E1].", gate).finding == "confirmed"
    assert claim("Europe revenue was $94.9 billion in 2024 [E1].").finding != "confirmed"


def test_the_text_above_a_table_does_not_make_its_total_a_row():
    gate = gate_for(
        "Foodservice had a hard year.\n| ($ in millions) | 2018 Net Sales |\n|---|---|\n"
        "| Grocery | $3,287.0 |\n| Foodservice | 1,054.8 |\n| Total | $4,341.8 |"
    )
    assert claim("Foodservice sales were $4,341.8m in 2018 [E1].", gate).right == "$1,054.8 million"


def test_a_total_is_not_the_line_of_the_same_name():
    gate = gate_for(
        "(in thousands)\n| | 2019 |\n|---|---|\n| Deferred taxes | $87,011 |\n"
        "| Other assets | 18,111 |\n| Total other assets | $105,122 |"
    )
    found = claim("Total other assets were $18,111k in 2019 [E1].", gate)
    assert found.right == "$105,122 thousand"


def test_a_list_is_dealt_out_in_its_order():
    gate = gate_for("In 2023, plants in Peru, Chile and Cuba made 50%, 27% and 18%, respectively.")
    assert claim("Plants in Chile made 18% in 2023 [E1].", gate).right == "27%"


def test_a_table_whose_empty_cells_were_dropped():
    gate = gate_for(
        "(in millions)\n| Three Months Ended June 30, | Six Months Ended June 30, |\n"
        "| 2024 | 2023 | 2024 | 2023 |\n"
        "| Rent | $ | 410 | \u200b | $ | 400 | $ | 830 | $ | 790 |\n"
        "| Fees | ( 21 | ) | ( 20 | ) | ( 45 | ) | ( 41 | ) |"
    )
    says = "Rent rose 2.5% in the {} months ended June 30, 2024 [E1]."
    assert claim(says.format("three"), gate).finding == "confirmed"
    assert claim(says.format("six"), gate).right == "5.06%"


def test_a_recast_figure_supersedes_the_earlier_one_and_is_no_conflict():
    passages = [
        Passage(
            key=f"E{n}",
            url=f"https://{n}.example/",
            text=f"Revenue was ${value} million in fiscal 2023.",
            identity=Identity(company="Norvik", end=date(2022 + n, 12, 31), fiscal_year=2022 + n),
        )
        for n, value in [(1, 480), (2, 455)]
    ]
    assert compare_sources(passages, (), 0.01).conflicts == []
    old = claim("Fiscal 2023 revenue came to $480 million [E1].", Gate(passages))
    assert (old.verdict, old.finding) == ("unsupported", "open")
    assert old.reason == "$480 million was superseded by $455 million."


def test_a_formula_that_somebody_else_names_is_redone():
    cell = {fact.said.quantity.text: fact for fact in GATE.index.facts["E1"]}
    gross = derive("difference", [cell["94,930"], cell["51,051"]])
    margin = derive("share", [gross, cell["94,930"]])
    said = [read_mentions(f"It was {text}.")[0] for text in ("46.2%", "46.3%", "-46.2%", "$46.2")]
    assert [gives(margin, mention) for mention in said] == [True, False, False, False]
    assert derive("sum", [margin, cell["94,930"]]) is None
    assert derive("ratio", [cell["94,930"]]) is None


RESERVE = """In millions

| | 2023 | 2022 |
|---|---|---|
| Beginning reserve | $210 | $119 |
| Ending reserve | $174 | $159 |
| Net debt | $6,057 | $5,715 |
| Capital spending | $10,051 | $10,619 |
| Income tax expense | $772 | $2,392 |
| Net income | $4,029 | $1,933 |
| Hedging loss | (5,053) | (4,290) |"""


@pytest.mark.parametrize(
    "sentence",
    [
        "The ending reserve shrank to $174 million from $210 million",
        "A $568 million cut in capital spending helped",
        "Lower tax expense contributed $1,620 million of the $2,096 million increase in profit",
        "Net debt grew to $6,057 million, and the ending reserve swung to $174 million from "
        "$210 million",
        "In 2023, the $2,392 million income tax expense of 2022 gave way to one of $772 million",
        "Deliveries rose in 2023, and capital spending on the 737 fell to $10.1 billion from "
        "$10.6 billion",
    ],
)
def test_a_change_that_code_cannot_read_is_not_called_wrong(sentence):
    assert claim(f"{sentence} [E1].", gate_for(RESERVE)).finding == "open"


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("Net debt was $342 million higher at $6,057 million", "confirmed"),
        ("The hedging loss widened to $5,053 million from $4,290 million", "confirmed"),
        ("The ending reserve shrank to $174 million", "contradicted"),
        ("The ending reserve shrank to $174 million from $159 million", "contradicted"),
        ("Capital spending was $568 million", "contradicted"),
    ],
)
def test_a_change_and_its_base_are_read_with_their_line(sentence, finding):
    assert claim(f"{sentence} [E1].", gate_for(RESERVE)).finding == finding


def test_a_loss_narrows_as_the_profit_rises_and_gets_no_second_minus():
    figures = [
        figure("F1", "-176000000", "operating_income"),
        figure("F2", "914000000", "operating_income_change"),
        figure("F3", "-1090000000", "operating_income", period=Q3),
    ]
    gate = Gate([], figures)
    [said] = checked("The operating loss narrowed by $914 million to $176 million [F1][F2].", gate)
    assert said.claim.verdict == "supported" and "-$" not in said.body
    assert claim("The operating loss widened by $914 million [F2].", gate).verdict == "unsupported"


def test_words_that_all_of_a_list_share_name_none_of_its_items():
    gate = gate_for("| Net sales | Change |\n|---|---|\n| Americas | 9% |\n| Europe | 10% |")
    said = "It grew in the Americas and Europe, where net sales rose 9% and 10%, respectively [E1]."
    assert claim(said, gate).finding != "contradicted"


def test_a_lists_items_are_of_the_year_that_opens_it_even_in_a_later_passage():
    items = "".join(f"<p>•Income was cut by ${n}1 million due to plant {n}.</p>" for n in range(30))
    last = "<p>•Income was cut by $1,000 million due to the earn-out.</p>"
    html = filing(f"<p>In 2023, these items had an effect:</p>{items}{last}")
    *others, passage = split_passages(read("report.html", html), "document")
    gate = Gate([replace(passage, key="E1")])

    def finding(year):
        said = f"Income was cut by $1,000 million in {year} due to the earn-out [E1]."
        return claim(said, gate).finding

    assert len(others) > 1
    assert finding(2023) == "confirmed" and finding(2025) != "confirmed"


def test_a_rate_before_to_an_amount_shares_the_verb_before_it():
    rate = read_mentions(
        "Sales declined 3.2% to $293.6 million and profit 14.7% to $44.2 million."
    )[2]
    assert (rate.quantity.text, rate.change) == ("14.7%", -1)


def test_the_number_of_a_model_is_no_figure():
    gate = gate_for("Charges of $4,079 million were for the 777X and 767. We shut the 120 stores.")
    [said] = checked("It took charges of $4,079 million on the 767 and 777X [E1].", gate)
    assert [trace.said for trace in said.claim.traces] == ["$4,079 million"]
    assert not said.unaccounted
    assert (
        claim("It took charges of $4,079 million on the 787 [E1].", gate).verdict == "unsupported"
    )
    assert claim("It shut the 777 stores [E1].", gate).verdict == "unsupported"
