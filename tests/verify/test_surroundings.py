"""What stands around a number gives its sign, its period and what it measures."""

from dataclasses import replace
from datetime import date

import pytest

from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Period
from deep_inquire.verify.audit.claims import gate_for
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.judge.workings import Working, redo
from tests.verify.evidence import claim, figure, shown


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "We generated net losses of $171.6 million in 2016.",
            "The net loss was $171.6 million in 2016",
            "Net income was $171.6 million in 2016",
        ),
        (
            "| | Second-Quarter | Year-to-Date |\n| Earnings per share | $1.99 | $3.38 |",
            "Year-to-date EPS was $3.38",
            "Year-to-date EPS was $1.99",
        ),
        (
            "| | Second-Quarter | Year-to-Date |\n| Earnings per share | $1.99 | $3.38 |",
            "Second-quarter EPS was $1.99",
            "Second-quarter EPS was $3.38",
        ),
    ],
)
def test_the_sign_and_the_span_must_be_the_sources(source, true, false):
    findings = [claim(f"{said} [E1].", gate_for(source)).finding for said in (true, false)]
    assert findings[0] == "confirmed" != findings[1]


def test_a_list_whose_names_are_not_dealt_out_confirms_no_mix_up():
    gate = gate_for(
        "Its capital was $207 billion, and the Standardized and Advanced CET1 ratios were 12.2% "
        "and 12.9%, respectively."
    )
    assert claim("The Standardized CET1 ratio was 12.9% [E1].", gate).finding != "confirmed"


def test_an_outflow_rises_as_it_goes_further_below_zero():
    gate = gate_for(
        "| (in millions) | 2023 | 2022 |\n"
        "| Additions to property, plant and equipment | $(7,413) | $(4,604) |"
    )
    sentence = "Additions to property, plant and equipment {} to $7.4 billion in 2023 [E1]."
    findings = [claim(sentence.format(verb), gate).finding for verb in ("rose", "fell")]
    assert findings == ["confirmed", "contradicted"]


def test_a_column_that_has_lost_its_year_confirms_no_year():
    gate = gate_for("| | Three Months Ended | Three Months Ended |\n| Net income | $41 | $87 |")
    assert claim("Net income was $87 in the first quarter of 2023 [E1].", gate).finding == "open"


@pytest.mark.parametrize(
    ("sentence", "years"),
    [
        ("It took $4.4 billion, less than half of the $9.3 billion in 2021.", [[], [2021]]),
        (
            "In 2022 it made $3.5 billion after a $3.4 billion outflow in 2021, while debt was "
            "$57 billion.",
            [[2022], [2021], [2022]],
        ),
    ],
)
def test_a_figure_that_is_compared_with_dates_no_other(sentence, years):
    assert [[when.year for when in one.periods] for one in read_mentions(sentence)] == years


def test_costs_may_improve_by_falling():
    gate = gate_for("Operating expenses decreased to 11.8% of revenue in 2022 from 12.7% in 2021.")
    assert (
        claim("Operating expenses improved to 11.8% of revenue [E1].", gate).verdict == "supported"
    )


def test_another_line_that_is_compared_with_is_no_earlier_value():
    gate = gate_for("Payables were $2,690 million. Inventories released $226 million.")
    said = "Payables fell to $2,690 million, more than the $226 million from inventories [E1]."
    assert claim(said, gate).finding == "open"


def test_what_is_expected_is_not_confirmed_by_what_was_reported():
    gate = gate_for(
        "We expect a GAAP operating margin of 13.3%. Shares were bought back. The non-GAAP "
        "operating margin was 31.6%."
    )
    said = "It expects a GAAP operating margin of 13.3% and a non-GAAP operating margin of 31.6%"
    assert claim(f"{said} [E1].", gate).finding == "open"


def test_the_word_after_an_amount_is_not_its_unit():
    said = shown("Tailspin's $102.466 billion year-end quarter was its best by revenue [F1].")
    assert "$102.47 billion year-end quarter" in said
    assert read_mentions("Its $14.47 billion second-quarter profit")[0].quantity.text.endswith("n")


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        (
            "| Year Ended | Increase | Increase |\n| December 31, | (Decrease) | (Decrease) |\n"
            "| 2024 | 2023 | Change $ | Change % |\n"
            "| Advertising | $ | 6.2 | $ | 6.9 | $ | (0.7 | ) | (10 | )% |\n"
            "| Research and development | 2.3 | 0.8 | 1.5 | 188 | % |",
            "Research and development rose 188% from 2023 to 2024",
        ),
        (
            "| | Shares | Value |\n| Outstanding, December 31, 2023 | 7,100 | $81,000 |\n"
            "| Options exercisable, December 31, 2024 | 6,400 | $252,000 |",
            "The value of options exercisable at December 31, 2024 was $252,000",
        ),
        (
            "Each member of the board may be paid a percentage of the yearly fee in units, "
            "and the rest of it, if there is any, in cash:\n"
            "| | 2024 | 2023 |\n| Issued | 11,500 | 6,500 |",
            "The average issued from 2023 to 2024 is 9,000",
        ),
        (
            "| | 2024 | 2023 |\n| Impairment (see Note 13) | $598 | $2,410 |",
            "Impairment fell 75.19% in 2024",
        ),
    ],
)
def test_a_table_is_read_despite_the_words_around_its_cells(table, sentence):
    found = claim(f"{sentence} [E1].", gate_for(table))
    assert found.finding == "confirmed", found.reason


@pytest.mark.parametrize(
    ("sentence", "is_true"),
    [
        ("Hedges gave a $57 million gain in 2019", True),
        ("Hedges gave a $21 million loss in 2018", True),
        ("Hedges gave a $57 million loss in 2019", False),
        ("Hedges gave a $21 million gain in 2018", False),
    ],
)
def test_a_rows_label_says_which_sign_is_a_gain(sentence, is_true):
    gate = gate_for("| (in millions) | 2019 | 2018 |\n| Losses/(gains) on hedges | $(57) | $21 |")
    found = claim(f"{sentence} [E1].", gate)
    assert (found.verdict == "supported") == is_true


@pytest.mark.parametrize(
    "sentence",
    [
        "Higher costs turned a $26.6 million operating profit into an $18.8 million loss",
        "Emerging Growth swung to a $26.6 million profit from a $36.6 million loss",
    ],
)
def test_a_swing_between_profit_and_loss_is_not_called_false(sentence):
    gate = gate_for(
        "| (in millions) | 2020 | 2019 | 2018 |\n"
        "| Operating income (loss) | (18.8) | 26.6 | (36.6) |"
    )
    assert claim(f"{sentence} [E1].", gate).finding != "contradicted"


@pytest.mark.parametrize(
    ("first", "when", "finding"),
    [
        (2016, "in 2017", "confirmed"),
        (2016, "in 2016", "open"),
        (2014, "in 2017", "open"),
        (2014, "from 2014 to 2017", "confirmed"),
    ],
)
def test_a_computed_change_belongs_to_its_last_period(first, when, finding):
    span = Period(start=date(first, 1, 1), end=date(2017, 12, 31), label=f"FY{first} to FY2017")
    gate = Gate([], [figure("F1", "-15.4", "revenue_growth", span, unit="%")])
    assert claim(f"Tailspin's revenue fell 15.4% {when} [F1].", gate).finding == finding


def test_the_judge_may_take_a_printed_percentage_for_points():
    index = gate_for("Raw materials lowered operating margins by 2.4 percent.").index
    [said] = read_mentions("Raw materials cost 2.4 points of margin.")
    working = Working(figure=1, facts=[{"key": "E1", "printed": "2.4 percent"}])
    assert redo(said, working, ["E1"], index).finding == "confirmed"


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("Government bonds were $2,110 million in 2024", "confirmed"),
        ("Level 1 government bonds were $1,860 million in 2024", "confirmed"),
        ("Government bonds were $1,860 million in 2024", "open"),
        ("Deferred federal tax was $522 million in 2024", "confirmed"),
        ("Federal tax was $522 million in 2024", "open"),
    ],
)
def test_a_label_that_comes_twice_needs_its_group_or_its_column(sentence, finding):
    gate = gate_for(
        "At December 31, 2024 (in millions):\n| | Level 1 | Level 2 | Total |\n"
        "| Government bonds | $1,860 | $250 | $2,110 |\n\nThe parts of the tax were as follows.\n"
        "| (in millions) | 2024 | 2023 |\n| Current: |\n| Federal | $430 | $231 |\n"
        "| Deferred: |\n| Federal | 522 | 371 |"
    )
    assert claim(f"{sentence} [E1].", gate).finding == finding


def test_a_level_is_never_put_back_to_its_change():
    level = figure("F1", "-17729000000", "operating_income")
    change = replace(
        figure("F2", "-1609000000", "operating_income_change"),
        metric_label="change in operating income",
    )
    said = "Tailspin's operating income widened to $17.73 billion [F1][F2]."
    assert "to $17.73 billion" in claim(said, Gate([], [level, change])).text
    said = "Tailspin's operating income fell to $16.4 billion [F2]."
    assert "to $16.4 billion" in claim(said, Gate([], [level, change])).text


def test_a_passage_that_is_cited_for_the_words_is_kept_for_the_judge():
    cause = Passage(key="E1", url="", text="Sales increased, due primarily to services.")
    gate = Gate([cause], [figure("F1", "102466000000")])
    found = claim("Services took Tailspin's revenue to $102.47 billion [E1][F1].", gate)
    assert (found.finding, set(found.evidence)) == ("open", {"E1", "F1"})
