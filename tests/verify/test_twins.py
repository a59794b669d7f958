"""Each true sentence stands beside false ones that differ from it in one respect."""

import pytest

from deep_inquire.verify.audit.claims import gate_for
from tests.verify.evidence import checked

RESTATED = """(in thousands)
| | 2019 | 2018 (restated) |
|---|---|---|
| Delivery costs | $661,214 | $615,267 |
| Customer costs | 83,401 | 68,744 |"""
BLOCKS = """(in millions)
| | Cost | Fair value |
|---|---|---|
| March 31, 2024 | | |
| Municipal bonds | $4,710 | $4,652 |
| December 31, 2023 | | |
| Municipal bonds | $4,200 | $4,331 |"""
SHORT_DATES = """| | 31-Dec-23 | 12/31/22 |
|---|---|---|
| Members' capital | $86,724,037 | $95,974,747 |"""
SENTENCES = (
    "On December 31, 2023, we had current assets of $156,132. At such date we had current "
    "liabilities of $205,704. On December 31, 2022, we had current assets of $285,578. As of "
    "December 31, 2023 and 2022, backlog was 3,978 homes and 5,548 homes, respectively."
)
RESULTS = """(in millions)
| | 2022 | 2021 | Change |
|---|---|---|---|
| Revenue | $8,639 | $7,947 | 9% |
| Operating profit | 1,151 | 1,116 | 3% |
| Inventories | 522 | 434 | 20% |
| Net cash provided by operating activities | 400 | 900 | (56)% |
| Capital expenditures | 520 | 460 | 13% |"""
CONTRACTS = """Our supply contract with Talmar expires on June 30, 2028. In 2024 we drew on a \
$300 million credit facility. The facility expires in March 2029.
The port licence was extended until May 2030.

| Lease | Expires | Area |
|---|---|---|
| Oslo yard | August 31, 2031 | 68,000 |
| Bergen yard | April 30, 2027 | 19,506 |"""
FISCAL = """(in millions)
| | Three months ended December 31, 2023 | Three months ended December 31, 2022 |
|---|---|---|
| Operating profit | $84.2 | $168.2 |"""
QUARTERS = """(in millions)
| | Q2 2024 | Q1 2024 | Q2 2023 | Six months ended June 30, 2024 |
|---|---|---|---|---|
| Charges | $49 | $711 | $30 | $760 |"""
STACKED = (
    "NORVIK, INC. AND SUBSIDIARIES\nBalance sheets\n(In millions)\nDecember 28,\n2021\nDecember 29,"
    "\n2020\nCurrent assets:\n \nCash and equivalents\n$\n9,889 $\n8,348 \nAccounts receivable\n"
    "4,463 \n2,749 \nAssets held for sale\n \n612\nRaw materials and\nSupplies\n6,854\n(7,367\n)\n"
)

CASES = {
    STACKED: {
        "According to the balance sheet, Norvik's accounts receivable (AR) were $2,749 million in "
        "2020": "confirmed",
        "Accounts receivable were $2,749 million in 2021": "contradicted",
        "Accounts receivable (EMEA) were $2,749 million in 2020": "open",
        "According to analysts, accounts receivable were $2,749 million in 2020": "open",
        "Talmar's accounts receivable were $2,749 million in 2020": "open",
        "Cash and equivalents rose 18.5% in 2021": "confirmed",
        "Raw materials and supplies were -$7,367 million in 2020": "confirmed",
        "Assets held for sale were $612 million in 2021": "open",
    },
    RESTATED: {
        "Delivery costs rose $45,947 thousand from 2018 to 2019": "confirmed",
        "Delivery costs fell $45,947 thousand from 2018 to 2019": "contradicted",
        "Customer costs rose $45,947 thousand from 2018 to 2019": "contradicted",
        "Delivery costs rose $45,947 thousand from 2017 to 2018": "open",
    },
    BLOCKS: {
        "The cost of municipal bonds rose $510 million from 2023 to March 2024": "confirmed",
        "The cost of municipal bonds fell $510 million from 2023 to March 2024": "contradicted",
        "The fair value of municipal bonds rose $510 million from 2023 to March 2024": "open",
        "The cost of corporate bonds rose $510 million from 2023 to March 2024": "open",
    },
    SHORT_DATES: {
        "Members' capital fell 9.64% from 2022 to 2023": "confirmed",
        "Members' capital fell 9.63% from 2022 to 2023": "contradicted",
        "Members' capital fell 9.64% from 2021 to 2022": "open",
    },
    SENTENCES: {
        "Current assets fell 45.3% from 2022 to 2023": "confirmed",
        "Current assets rose 45.3% from 2022 to 2023": "contradicted",
        "Current liabilities fell 45.3% from 2022 to 2023": "open",
        "Current assets divided by current liabilities was 0.759 in 2023": "confirmed",
        "Current liabilities divided by current assets was 0.759 in 2023": "open",
        "Current assets divided by current liabilities was 0.759 in 2022": "open",
        "The backlog was 3,978 homes in 2023": "confirmed",
        "The backlog was 3,978 homes in 2022": "contradicted",
    },
    RESULTS: {
        "In 2022 revenue grew 9% but operating profit only 3%": "confirmed",
        "In 2022 revenue grew 9% but operating cash flow only 56%": "contradicted",
        "Operating margin fell from 14.0% in 2021 to 13.3% in 2022": "confirmed",
        "Operating margin fell from 14.0% in 2021 to 13.4% in 2022": "contradicted",
        "In 2022 compared to 2021, revenue rose from $7,947 million to $8,639 million": "confirmed",
        "In 2023 compared to 2021, revenue rose from $7,947 million to $8,639 million": "open",
        "Operating margin fell 0.7 points in 2022": "confirmed",
        "Operating margin rose 0.7 points in 2022": "open",
        "Free cash flow was -$120 million in 2022": "confirmed",
        "Free cash flow was $120 million in 2022": "contradicted",
        "Revenue grew 9% in 2022, while inventories fell": "contradicted",
        "Revenue grew 9% in 2022, despite a decline in inventories": "contradicted",
        "Revenue grew 9% to $8,639 million in 2022, while it fell": "open",
        "Revenue grew 9% in 2022, while inventories rose": "open",
        "Footwear did well in 2022, while inventories fell": "open",
        "Revenue grew 9% in 2022, while inventories fell in Europe": "open",
        "Revenue grew 9% in 2022, while inventories fell in 2021": "open",
    },
    CONTRACTS: {
        "The supply contract with Talmar expires on June 30, 2028": "confirmed",
        "The supply contract with Talmar expires in 2028": "confirmed",
        "The supply contract with Talmar expires on June 30, 2027": "contradicted",
        "The supply contract with Orion expires on June 30, 2028": "open",
        "The supply contract with Talmar never expires in 2028": "open",
        "The supply contract with Talmar expires in 2028 because of a dispute": "open",
        "The Oslo yard lease expires on August 31, 2031": "confirmed",
        "The Oslo yard lease expires on April 30, 2027": "contradicted",
        "The $300 million credit facility expires in March 2027": "contradicted",
        "The port licence expires in May 2026": "open",
    },
    QUARTERS: {
        "Charges fell to $49 million in Q2 2024 from $711 million in Q1": "confirmed",
        "Charges fell to $49 million in Q2 2024 from $30 million a year earlier": "contradicted",
        "Charges were $790 million in the first six months of 2024": "contradicted",
        "In 2024, charges for the first six months were $760 million": "confirmed",
    },
    "Support revenue was $8 billion, up 12% Y/Y. Services revenue was $1 billion, up 3% Y/Y.": {
        "Services revenue rose 3%": "confirmed",
        "Services revenue rose 12%": "contradicted",
    },
    "| | 2023 | 2022 |\n|---|---|---|\n| Loan | $219.4 | $224.0 |\n| Net loss | 143 | (465) |": {
        "The loan was $219.4 million in 2023": "open",
        "The net loss decreased 130.8% in 2023": "open",
    },
    FISCAL: {
        "Operating profit was $168.2 million in Q1 2023": "open",
        "Operating profit was $168.2 million in Q4 2023": "contradicted",
    },
}


def claim_of(sentence, source):
    return checked(f"{sentence} [E1].", gate_for(source))[0].claim


@pytest.mark.parametrize(
    ("sentence", "finding", "source"),
    [
        pytest.param(*case, source, id=case[0])
        for source, cases in CASES.items()
        for case in cases.items()
    ],
)
def test_only_the_true_twin_is_confirmed(sentence, finding, source):
    claim = claim_of(sentence, source)
    assert claim.finding == finding, claim.reason
    if (finding, claim.method) == ("confirmed", "figure"):
        assert claim.traces and all(trace.spots for trace in claim.traces)


def test_an_expiry_date_is_not_the_period_of_the_amount_beside_it():
    claim = claim_of("The $300 million credit facility expires in March 2029", CONTRACTS)
    assert (claim.verdict, claim.traces[0].said) == ("supported", "$300 million")


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("Revenue is recognized under ASC 606", "unchecked"),
        ("Revenue is recognized under ASC 842", "unsupported"),
        ("Leases due in more than 5 years were $35 million", "supported"),
        ("The 3-year average is found by dividing by 3", "unchecked"),
        ("It signed a 3-year lease", "unsupported"),
        ("Leases due in more than 7 years were $35 million", "unsupported"),
        ("Norvik, Inc.'s leases were $126 million, on its lessors' terms", "supported"),
    ],
)
def test_a_name_is_no_figure_and_a_possessive_no_quotation(sentence, verdict):
    source = (
        "We apply ASC 606.\n\n(in millions)\n| | Total | More than 5 years |\n|---|---|---|\n"
        "| Leases | $126 | $35 |"
    )
    assert claim_of(sentence, source).verdict == verdict
