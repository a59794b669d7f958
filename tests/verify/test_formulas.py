"""Figures that no source prints, and that follow from those that one does."""

import pytest

from deep_inquire.verify.audit.claims import gate_for
from tests.verify.evidence import claim

ACCOUNTS = gate_for(
    """(in thousands)
| Year Ended December 31, |
| 2023 | 2022 |
| Revenue | $ | 184,312 | $ | 161,077 |
| Operating expenses: |
| Research and development | 41,233 | 36,905 |
| Sales and marketing | 52,119 | 49,871 |
| General and administrative | 28,764 | 24,310 |
| Total operating expenses | 122,116 | 111,086 |
| Net income | $ | 7,657 | $ | 17,271 |

Balance sheet (in thousands)
| December 31, 2023 | December 31, 2022 |
| Cash and cash equivalents | $ | 64,210 | $ | 58,774 |
| Accounts receivable, net | 31,506 | 27,912 |
| Inventories | 12,480 | 14,005 |
| Prepaid expenses | 10,000 | — |
| Total current assets | 118,196 | 100,691 |
| Total assets | 240,553 | 229,118 |
| Total current liabilities | 55,327 | 49,806 |
| Total liabilities | 98,441 | 95,260 |
| Total stockholders’ equity | 142,112 | 133,858 |

Advertising costs were $2,315,400 and $1,874,250 for the years ended December 31, 2023 and 2022, \
respectively. We had 612 employees, of whom 214 were in engineering and 150 were in support. \
During 2023, we repurchased 412,500 shares of common stock for $5.3 million. We sold 1,500,000 \
units at a price of $10.25 per unit. The term loan of $20.0 million bears interest at 6.25%."""
)


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("The current ratio was 2.14 in 2023", "118,196 thousand / 55,327 thousand = 2.136x"),
        ("The current ratio was 2.02 in 2022", "= 2.022x"),
        ("The quick ratio was 1.91 in 2023", "(118,196 thousand − 12,480 thousand) / 55,327"),
        ("The quick ratio was 1.73 in 2023", "(64,210 thousand + 31,506 thousand) / 55,327"),
        ("The current ratio rose by 0.11 in 2023", "= 0.115x"),
        ("The debt-to-equity ratio was 0.69 in 2023", "98,441 thousand / 142,112 thousand"),
        ("Working capital rose by $11,984 thousand in 2023", "= $11,984 thousand"),
        ("Return on assets was 3.26% in 2023", "(229,118 thousand + 240,553 thousand) / 2"),
        ("Return on assets was 3.18% in 2023", "7,657 thousand / 240,553 thousand"),
        ("Days sales outstanding were 58.8 days in 2023", "365 / "),
        ("The percentage of total assets held in cash and cash equivalents is 26.69%", "64,210"),
        ("Cash and cash equivalents and inventories rose 5.37% in 2023", "58,774 thousand + "),
        ("The ratio of revenue in 2023 to 2022 is 1.14", "184,312 thousand / 161,077 thousand"),
        ("Total advertising costs for 2022 and 2023 were $4,189,650", "2,315,400 + 1,874,250"),
        ("Average revenue over the 2 year period from 2022 to 2023 was $172.7 million", "/ 2"),
        ("The current ratio rose to 2.14 from 2.02", "= 2.022x"),
        ("Net margin fell to 4.15% in 2023", "= 4.154%"),
        ("The percentage of employees in engineering is 34.97%", "214 / 612"),
        ("The average price per share of common stock repurchased was $12.85", "/ 412,500"),
        ("The gross proceeds from the units sold were $15,375,000", "1,500,000 × 10.25"),
        ("The interest on the term loan is $1,250,000", "20.0 million × 6.25%"),
    ],
)
def test_it_is_recomputed(sentence, formula):
    found = claim(f"{sentence} [E1].", ACCOUNTS)
    assert found.finding == "confirmed", found.reason
    assert formula in found.formulas[-1]


@pytest.mark.parametrize(
    "sentence",
    [
        "The current ratio was 2.02 in 2023",
        "The current ratio was 2.02",
        "The current ratio was 1.91 in 2023",
        "The current ratio fell to 2.14 in 2023",
        "The current ratio fell by 0.11 in 2023",
        "The adjusted quick ratio was 1.91 in 2023",
        "The industry's current ratio was 2.14 in 2023",
        "Return on equity was 3.26% in 2023",
        "Total assets as a percentage of cash and cash equivalents were 26.69%",
        "Net margin rose to 4.15% in 2023",
        "Net income fell 6.57% in 2023",  # its margin did, in points
        "The percentage of employees in support is 34.97%",
        "The percentage of employees not in engineering is 34.97%",
        "The average price per share of common stock repurchased in 2021 was $12.85",
        "The price of the units sold was $15,375,000 per unit",
        "The term loan is $1,250,000",
    ],
)
def test_the_right_sum_under_the_wrong_words_is_not_confirmed(sentence):
    assert claim(f"{sentence} [E1].", ACCOUNTS).finding != "confirmed"


def test_a_ratio_is_contradicted_only_where_it_is_just_missed():
    assert claim("The current ratio was 2.15 in 2023 [E1].", ACCOUNTS).right == "2.136x"
    assert claim("The quick ratio was 1.55 in 2023 [E1].", ACCOUNTS).finding == "open"


def test_a_column_with_no_total_is_added_up():
    gate = gate_for(
        "Our leased warehouses, in square feet\n| Site | Area |\n| Leeds | 18,400 |\n"
        "| Porto | 29,938 |\n| Ghent | 4,626 |\n| Turin | 5,185 |"
    )
    says = "The total area of {} is 58,149 square feet [E1]."
    assert claim(says.format("all leased warehouses"), gate).finding == "confirmed"
    assert claim(says.format("all owned warehouses"), gate).finding == "open"
    assert claim(says.format("the Leeds warehouse"), gate).finding != "confirmed"
    # Nothing shows that the list is whole.
    assert claim("The largest warehouse is Porto, at 29,938 [E1].", gate).finding == "open"


def test_a_segments_margin_is_over_its_own_revenue():
    gate = gate_for(
        "(in millions)\n| | 2024 |\n|---|---|\n| Revenues by segment | |\n| Tools | 800 |\n"
        "| Paint | 500 |\n| Segment profit | |\n| Tools | 130 |\n| Paint | 45 |"
    )
    assert claim("The Tools segment's profit margin was 16.25% [E1].", gate).finding == "confirmed"
    assert claim("The Tools segment's profit margin was 26.00% [E1].", gate).finding != "confirmed"


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("The largest operating expense was sales and marketing, at $52,119 thousand", "confirmed"),
        ("The smallest operating expense was sales and marketing, at $52,119 thousand", "open"),
        ("The largest operating expense was research and development, at $41.2 million", "open"),
        ("The second-largest expense was sales and marketing, at $52,119 thousand", "open"),
        ("The largest was total assets, at $240,553 thousand", "open"),
    ],
)
def test_a_rank_is_confirmed_only_where_the_table_shows_it(sentence, finding):
    assert claim(f"{sentence} [E1].", ACCOUNTS).finding == finding
