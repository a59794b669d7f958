"""One filing's tags for one period, as filers really combine them."""

from decimal import Decimal

import pytest

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.recipes import follow, tags_read

SHORT_NAMES = {
    "Noncurrent": "LongTermDebtNoncurrent",
    "Maturing": "LongTermDebtCurrent",
    "Short": "ShortTermBorrowings",
    "Combined": "DebtLongtermAndShorttermCombinedAmount",
    "Owed": "DebtInstrumentCarryingAmount",
    "Contracts": "RevenueFromContractWithCustomerExcludingAssessedTax",
    "Leases": "OperatingLeaseLeaseIncome",
    "Total": "LiabilitiesAndStockholdersEquity",
    "AllEquity": "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
    "Redeemable": "RedeemableNoncontrollingInterestEquityCarryingAmount",
    "Generated": "CashFlowsFromUsedInOperations",
    "TaxPaid": "IncomeTaxesPaidRefundClassifiedAsOperatingActivities",
    "Investing": "CashFlowsFromUsedInInvestingActivities",
    "Financing": "CashFlowsFromUsedInFinancingActivities",
    "CashChange": "IncreaseDecreaseInCashAndCashEquivalents",
}


def tagged(text):
    pairs = (word.split("=") for word in text.split())
    return {SHORT_NAMES.get(tag, tag): Decimal(value) for tag, value in pairs}


@pytest.mark.parametrize(
    ("metric", "filing", "expected"),
    [
        ("debt", "Noncurrent=400 Maturing=50 CommercialPaper=30 LongTermDebt=450", 480),
        ("debt", "Noncurrent=400 Maturing=50 CommercialPaper=30 Short=80", 480),
        ("debt", "Noncurrent=400 Maturing=50 CommercialPaper=30 Combined=450", 450),
        ("debt", "Noncurrent=400 Maturing=50 Short=30 Combined=450", 480),
        ("debt", "Noncurrent=400 Maturing=50 Short=70 Combined=470", 470),
        ("debt", "Noncurrent=400 Maturing=50 DebtCurrent=20", 470),
        ("debt", "Noncurrent=400 Maturing=50 LinesOfCreditCurrent=125", 575),
        ("debt", "Noncurrent=350 Maturing=40 LongTermLineOfCredit=275 LongTermDebt=665", 665),
        ("debt", "Noncurrent=200 Maturing=0 ConvertibleDebtNoncurrent=900", 1100),
        ("debt", "LongTermNotesPayable=700 NotesPayableCurrent=60", 760),
        ("debt", "LongTermDebt=900 Maturing=100 Owed=1010", 1000),
        ("debt", "LongTermDebt=900 Maturing=100 Owed=910", 900),
        (
            "debt",
            "Assets=3000 UnsecuredDebt=900 SeniorNotes=800 LineOfCredit=100 SecuredDebt=70",
            970,
        ),
        (
            "debt",
            "Borrowings=271 LongtermBorrowings=270 CurrentPortionOfLongtermBorrowings=17",
            271,
        ),
        (
            "debt",
            "LongtermBorrowings=300 CurrentPortionOfLongtermBorrowings=20 ShorttermBorrowings=5",
            325,
        ),
        ("revenue", "Contracts=300 Leases=700 OperatingIncomeLoss=200 CostsAndExpenses=800", 1000),
        ("revenue", "Contracts=600 Leases=400 OperatingIncomeLoss=200 CostsAndExpenses=800", 1000),
        ("revenue", "Contracts=1000 Leases=400 OperatingIncomeLoss=200 CostsAndExpenses=800", 1000),
        ("revenue", "Contracts=1000 Leases=5", 1000),
        ("revenue", "Contracts=300 Leases=700", 1000),
        ("revenue", "Revenues=9 SalesRevenueNet=1000", 1000),
        (
            "depreciation",
            "DepreciationAndAmortization=1864 Depreciation=1300 AmortizationOfIntangibleAssets=593",
            1864,
        ),
        (
            "depreciation",
            "DepreciationAndAmortization=46 Depreciation=180 AmortizationOfIntangibleAssets=40",
            220,
        ),
        (
            "total_liabilities",
            "Total=2000 StockholdersEquity=800 MinorityInterest=50 Redeemable=20",
            1130,
        ),
        ("total_liabilities", "Total=2000 StockholdersEquity=-100", 2100),
        ("total_liabilities", "Total=2000 StockholdersEquity=800 AllEquity=8", 1200),
        (
            "operating_cash_flow",
            "Generated=90 TaxPaid=10 Investing=-50 Financing=-20 CashChange=20",
            90,
        ),
    ],
)
def test_the_terms_add_up_to_the_whole(metric, filing, expected):
    values = tagged(filing)
    reading = follow(catalogue()[metric], values)
    assert sum(values[tag] * sign for tag, sign in reading.terms) == reading.value == expected
    assert {tag for tag, _ in reading.terms} <= tags_read(catalogue()[metric])
    assert len(reading.terms) == 1 or all(tag in reading.note for tag, _ in reading.terms)


@pytest.mark.parametrize(
    ("metric", "filing", "reason"),
    [
        ("debt", "Noncurrent=4000 Maturing=50 Liabilities=900", "is above Liabilities"),
        ("debt", "LongTermDebt=900 Maturing=100", "whether LongTermDebt includes"),
        ("debt", "Assets=3000 SecuredDebt=87 Liabilities=1900", "may be only a part"),
        ("debt", "Assets=3000 SeniorNotes=1000 Owed=1500", "does not come to"),
        ("revenue", "Revenues=40 GrossProfit=300", "is below GrossProfit"),
        ("revenue", "Contracts=12 OperatingIncomeLoss=200 CostsAndExpenses=800", "is far below"),
        ("revenue", "Contracts=600 Leases=400", "no total shows"),
        ("revenue", "Contracts=50 PremiumsEarnedNet=900", "PremiumsEarnedNet"),
        (
            "depreciation",
            "DepreciationAndAmortization=46 AmortizationOfIntangibleAssets=90",
            "is below",
        ),
        (
            "operating_cash_flow",
            "Generated=90 TaxPaid=10 Investing=-50 Financing=-20 CashChange=10",
            "IncomeTaxesPaid",
        ),
    ],
)
def test_a_figure_that_the_filing_contradicts_is_refused(metric, filing, reason):
    reading = follow(catalogue()[metric], tagged(filing))
    assert not reading.terms and reason in reading.refusal


@pytest.mark.parametrize("filing", ["Assets=900 CommercialPaper=30", "SeniorNotes=600"])
def test_a_lone_part_is_not_total_debt(filing):
    assert not follow(catalogue()["debt"], tagged(filing)).terms
