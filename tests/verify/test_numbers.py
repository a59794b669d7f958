from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_inquire.text.numbers import find_quantities, format_value, parse_quantity
from deep_inquire.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Umsatz von 1.234,56 € und 3,5 Mrd. Euro", [("1234.56", "EUR"), ("3.5e9", "EUR")]),
        ("a result of $(1,234) or (5.2)%", [("-1234", "USD"), ("-5.2", "%")]),
        ("Services ($24.2 billion) grew", [("24.2e9", "USD")]),
        ("guidance of $5–6 billion", [("5e9", "USD"), ("6e9", "USD")]),
        ("between 10 and 12 percent", [("10", "%"), ("12", "%")]),
        ("from $900 to $1.2 billion", [("900", "USD"), ("1.2e9", "USD")]),
        ("up 25 basis points", [("0.25", "pp")]),
        ("营收1亿2000万元，市值3.5万亿美元", [("1.2e8", "CNY"), ("3.5e12", "USD")]),
        ("增长百分之十五", [("15", "%")]),
        ("ninety-four point nine billion dollars", [("94.9e9", "USD")]),
        ("1. The 10-K of September 28, 2024 [E12] names 3M, 5G, the iPhone 16 and Q3 FY24.", []),
    ],
)
def test_figures_are_read_as_written(text, expected):
    found = [(q.value, q.currency or q.unit) for q in find_quantities(text)]
    assert found == [(Decimal(value), unit) for value, unit in expected]


amounts = st.decimals(min_value=-(10**14), max_value=10**14, places=2)


@given(amounts)
def test_every_way_of_writing_a_number_reads_back(value):
    english = f"{value:,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))
    accounting = f"$({-value:,.2f})" if value < 0 else f"$ {abs(value):,.2f}"
    for text in (english, german, german.replace(".", " "), accounting, f"{value:f}"):
        assert parse_quantity(text).value == value


@given(amounts, st.sampled_from([("", "USD"), ("", "JPY"), ("%", ""), ("x", ""), ("pp", "")]))
def test_a_displayed_figure_is_a_fair_rounding(value, units):
    [quantity] = find_quantities(format_value(value, *units))
    assert (quantity.unit, quantity.currency) == units
    assert abs(quantity.value - value) <= quantity.precision / 2


@pytest.mark.parametrize("text", ["", "n/a", "1 and 2", "(5", "1.2.3"])
def test_what_is_not_one_number_is_refused(text):
    assert parse_quantity(text) is None


def test_sentences_end_at_stops_but_not_at_abbreviations():
    sentences = [
        "Acme Inc. rose 5.5%. [E1]",
        "The U.S. economy is No. 1 today.",
        "营收增长。",
        "好！",
    ]
    assert split_sentences(" ".join(sentences)) == sentences


def test_both_ends_of_a_range_in_hundredths_are_hundredths():
    for text, ends in {
        "50 to 70 basis points": ("0.5", "0.7"),
        "5-10 cents": ("0.05", "0.1"),
    }.items():
        assert [one.value for one in find_quantities(text)] == list(map(Decimal, ends))
