"""A number that stands near a line's name, or under the same label in a note, is not that line."""

from dataclasses import replace

import pytest

from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.verify.gate.checking import Gate
from tests.verify.evidence import claim

FILING = """UNITED STATES SECURITIES AND EXCHANGE COMMISSION

FORM 10-K

For the fiscal year ended December 31, 2024

Norvik Inc.

(Exact name of registrant as specified in its charter)

# Consolidated Statements of Income

| (in millions) | 2024 | 2023 |
|---|---|---|
| Revenue | $9,140 | $8,215 |
| Cost of revenue | 5,020 | 4,700 |
| Research and development | 1,112 | 987 |
| Operating income | 3,008 | 2,528 |
| Income tax expense | 642 | 530 |
| Net income | $2,366 | $1,998 |

# Segments

| (in millions) | 2024 | 2023 |
|---|---|---|
| Revenue: | | |
| Marine Services | $3,410 | $2,866 |
| Rail | 5,730 | 5,349 |
| Total revenue | $9,140 | $8,215 |

# Marine Services

Revenue grew 19%, driven by new routes and, to a lesser extent, higher prices.
There were 41 vessels.

| (in millions) | 2024 | 2023 |
|---|---|---|
| Revenues: | | |
| Products | $3,187 | $2,654 |
| Services | 223 | 212 |
| Total revenues | $3,410 | $2,866 |

# Unallocated costs

| (in millions) | 2024 | 2023 | $ Change |
|---|---|---|---|
| Research and development | $377 | $315 | $62 |
| Legal | 41 | 55 | (14) |

# Summary

| (in millions) | 2024 | 2023 | $ Change |
|---|---|---|---|
| Operating income | $3,008 | $2,528 | $480 |
| Net income | 2,366 | 1,998 | 368 |

# Income taxes

| (in millions) | 2024 | 2023 |
|---|---|---|
| Current income tax expense: | | |
| Federal | $501 | $440 |
| State | 118 | 76 |
| Deferred tax assets: | | |
| Inventories | 154 | 149 |

# Accrued liabilities

| (in millions) | 2024 | 2023 |
|---|---|---|
| Wages | $820 | $790 |
| Warranties | 415 | 366 |
| Total | $1,235 | $1,156 |

# Obligations

Purchase obligations are for capital assets. As of December 31, 2024, we had other purchase \
obligations of $12.0 billion. Lease obligations due within a year were $410 million in 2024. \
Cash flow fell, primarily due to changes in inventories ($1.7 billion) in 2024. Europe reported \
net income of $780 million in 2024. U.S. revenue was $6,207 million, $5,749 million and $5,363 \
million for the years ended December 31, 2024, 2023 and 2022, respectively.
"""


@pytest.fixture(scope="module")
def passages():
    document = extract(FILING.encode(), url="file:///norvik.md")
    return split_passages(document, "document")


def checked_in(section, sentence, passages):
    """With that section for all the evidence."""
    own = [one for one in passages if one.heading.endswith(section)]
    own = [replace(one, key=f"E{number}") for number, one in enumerate(own, 1)]
    return claim(f"{sentence} {''.join(f'[{one.key}]' for one in own)}.", Gate(own))


@pytest.mark.parametrize(
    ("section", "true", "false"),
    [
        ("Marine Services", "Marine Services revenue grew 19%", "Norvik's revenue grew 19%"),
        ("Marine Services", "Marine Services had 41 vessels", "Norvik had 41 vessels"),
        (
            "Marine Services",
            "Marine Services revenue was $3,410 million in 2024",
            "Marine Services revenue was $223 million in 2024",
        ),
        (
            "Marine Services",
            "Marine Services revenue grew 19%, driven by new routes",
            "Marine Services revenue grew 19%, driven by higher prices",
        ),
        (
            "Unallocated costs",
            "Unallocated research and development was $377 million in 2024",
            "Research and development was $377 million in 2024",
        ),
        (
            "Summary",
            "Operating income was $3,008 million in 2024",
            "Operating income was $480 million in 2024",
        ),
        (
            "Income taxes",
            "Current federal income tax expense was $501 million in 2024",
            "Income tax expense was $118 million in 2024",
        ),
        (
            "Income taxes",
            "Deferred tax assets for inventories were $154 million in 2024",
            "Inventories were $154 million in 2024",
        ),
        (
            "Accrued liabilities",
            "Total accrued liabilities were $1,235 million in 2024",
            "Total liabilities were $1,235 million in 2024",
        ),
        (
            "Obligations",
            "Other purchase obligations were $12.0 billion in 2024",
            "Total assets were $12.0 billion in 2024",
        ),
        (
            "Obligations",
            "Lease obligations due within a year were $410 million in 2024",
            "Obligations were $410 million in 2024",
        ),
        (
            "Obligations",
            "Europe's net income was $780 million in 2024",
            "Net income was $780 million in 2024",
        ),
        (
            "Obligations",
            "U.S. revenue reached $6,207 million, up from $5,749 million a year earlier",
            "U.S. revenue reached $6,207 million, up from $5,363 million a year earlier",
        ),
    ],
)
def test_only_the_line_that_is_named_is_confirmed(passages, section, true, false):
    assert checked_in(section, true, passages).finding == "confirmed"
    assert checked_in(section, false, passages).finding != "confirmed"


def test_an_amount_that_explains_a_change_is_no_balance(passages):
    found = checked_in("Obligations", "Inventories were $1.7 billion in 2024", passages)
    assert (found.finding, found.verdict) == ("open", "unsupported")


def test_a_part_does_not_contradict_the_whole(passages):
    sentence = "Research and development was $1,112 million in 2024"
    assert checked_in("Unallocated costs", sentence, passages).finding == "open"


@pytest.mark.parametrize(
    "sentence",
    [
        "Total segment operating income was $3,420 million in 2024",
        "Life Sciences earned net income of $197 million in 2024",
        "Operating income was down 14.7 points in 2024",
    ],
)
def test_the_whole_companys_amount_refutes_nothing_else(passages, sentence):
    assert checked_in("Summary", sentence, passages).finding == "open"
