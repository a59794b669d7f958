"""Each range is read with its measure, basis and period, or not at all. It is July 2025."""

import pytest

from deep_inquire.finance.earnings.releases import Release
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from tests.jobs.releases import in_short, outlook_of

SENTENCES = {
    "Third quarter revenue is expected to be in the range of $715 million to $755 million.": "Q3 revenue 715..755",
    "For the full year, we expect net sales between $5.1 and $5.3 billion and adjusted diluted EPS of $4.50 to $4.70.": "FY revenue 5100..5300; FY adjusted eps_diluted 4.5..4.7",
    "Norvik expects revenue of $950 million to $1.05 billion and EPS of $2.00-$2.10 for fiscal 2025.": "FY revenue 950..1050; FY eps_diluted 2..2.1",
    "We expect third quarter revenue of $100 million, and full-year revenue of $400 million.": "Q3 revenue 100; FY revenue 400",
    "Third quarter revenue is expected to be $45.0 billion, plus or minus 2%.": "Q3 revenue 44100..45900",
    "We expect Q3 revenue of $8.7 billion ± $300 million.": "Q3 revenue 8400..9000",
    "Third quarter GAAP and non-GAAP gross margins are expected to be 73.0% and 73.5%, respectively, plus or minus 50 basis points.": "Q3 gross_margin 72.5..73.5; Q3 adjusted gross_margin 73..74",
    "Full-year GAAP and non-GAAP tax rates are expected to be 16.5%, plus or minus 1%.": "FY effective_tax_rate 15.5..17.5; FY adjusted effective_tax_rate 15.5..17.5",
    "The company expects 2025 sales to decline 3% to 5%.": "FY revenue_growth -5..-3",
    "The company expects 2025 comparable sales to be down 2% to up 1%.": "FY ? comparable_sales_growth -2..1",
    "Full-year organic revenue is expected to be flat to up 1%, compared to prior guidance of down 2% to up 1%.": "FY adjusted organic_revenue_growth 0..1 was -2..1",
    "We expect full-year revenue growth of (2%) to 1%.": "FY revenue_growth -2..1",
    "We expect a third quarter net loss per share of $0.05 to $0.10.": "Q3 eps_diluted -0.1..-0.05",
    "We expect third quarter non-GAAP net loss per share of $(0.10) to $(0.05).": "Q3 adjusted eps_diluted -0.1..-0.05",
    "We expect 2025 free cash flow of at least $1.2 billion and capital expenditures of up to $300 million.": "FY ? free_cash_flow 1200..; FY capex ..300",
    "We expect 2025 net income of $40 to $44 million, or $1.00 to $1.10 per diluted share.": "FY net_income 40..44; FY eps_diluted 1..1.1",
    "We expect 2025 revenue growth of 4% to 6%, or 6% to 8% in constant currency.": "FY revenue_growth 4..6; FY cc revenue_growth 6..8",
    "We expect 2025 revenue to grow 5% to $10 billion.": "FY revenue_growth 5; FY revenue 10000",
    "We expect 2025 operating margin to improve to 21%.": "FY operating_margin 21",
    "We expect 2025 adjusted operating margin expansion of 50 to 70 basis points.": "FY adjusted operating_margin_change 0.5..0.7",
    "Norvik is raising its full-year EPS guidance from $5.00 to $5.20.": "FY eps_diluted 5.2 was 5",
    "Norvik is raising its 2025 EPS guidance from $5.00 - $5.10 to $5.20 - $5.30.": "FY eps_diluted 5.2..5.3 was 5..5.1",
    "Norvik is lowering its 2025 revenue growth outlook to 2% to 3% from 4% to 5%.": "FY revenue_growth 2..3 was 4..5",
    "Norvik is decreasing its 2025 revenue growth guidance to 3%.": "FY revenue_growth 3",
    "2025 revenue is expected to range from $5.0 billion to $5.2 billion.": "FY revenue 5000..5200",
    "2025 adjusted EBITDA is expected to be $82 to $84 million, up from $80 to $82 million.": "FY adjusted ebitda 82..84 was 80..82",
    "2025 revenue is expected to be $640 million, up from $600 million in 2024.": "FY revenue 640",
    "Given the strength of our business, we now expect full-year EPS of $3.10, compared to $2.80 last year.": "FY eps_diluted 3.1",
    "We previously expected 2025 revenue of $5 billion and EPS of $3.00, and now expect revenue of $6 billion.": "FY revenue 6000",
    "For the quarter ending September 30, 2025, we expect subscription revenue of $90 million.": "Q3 ? subscription_revenue 90",
    "We expect 2025 EPS of $4.00 to $4.20, excluding restructuring charges.": "FY ? eps_diluted 4..4.2",
    "We expect 2025 EPS of $3.00 on a GAAP basis and $3.50 on an adjusted basis.": "FY eps_diluted 3; FY adjusted eps_diluted 3.5",
    "We expect revenue of €2.1 to €2.2 billion for the second half.": "H2 revenue 2.1e+09..2.2e+09",
    "We expect fiscal 2026 revenue growth of ten to twelve percent.": "FY2026 revenue_growth 10..12",
    "We expect 2025 revenue of $900 million, including $40 million from acquisitions.": "FY revenue 900",
}
NO_RANGE = [
    "Second quarter revenue of $495 million exceeded our guidance of $480 to $490 million.",
    "Revenue was $495 million, and we are raising our full-year outlook.",
    "We had expected full-year revenue of $2 billion.",
    "Norvik is withdrawing its 2025 revenue guidance of $2.0 billion.",
    "We no longer expect 2025 revenue of $2.0 billion.",
    "Analysts expect 2025 revenue of $2.0 billion.",
    "Globex expects 2025 revenue of $2.0 billion.",
    "Norvik is raising its 2025 revenue guidance by $100 million.",
    "Norvik is raising its 2025 EPS guidance by $0.10 to $5.00.",
    "We expect 2025 revenue to increase $50 million.",
    "We expect the acquisition to add revenue of $50 million in 2025.",
    "We expect a currency headwind to 2025 revenue growth of 2%.",
    "In the Marine segment, we expect 2025 revenue of $1.5 billion.",
    "We expect third quarter revenue to grow 5% sequentially.",
    "We expect a third quarter net loss of $5 million to net income of $2 million.",
    "We expect 2025 revenue growth of low single digits to 6%.",
    "Over the long term, we expect annual revenue growth of 10%.",
    "We expect revenue of $5 billion by 2030.",
    "We expect capital expenditures of $60 million for the remainder of 2025.",
    "We expect 2025 revenue at the high end of the range of $5 to $6 billion.",
    "We expect third and fourth quarter revenue of $5 million and $6 million, respectively.",
    "We expect revenue of $500 million.",
    "We expect 2025 revenue of $500.",
    "We expect 2025 capital expenditures of 4% of revenue.",
    "We expect 2025 operating margin to increase from 20% to 22%.",
]
LAYOUTS = {
    """# Outlook
    Q3 2025 Revenue | GAAP About $4-5 billion | Non-GAAP About $4-5 billion
    Operating margin percentage | 10% | 12%
    """: "Q3 revenue 4000..5000; Q3 operating_margin 10; Q3 adjusted operating_margin 12",
    """# Outlook
    (in millions, except per share data) | | Fiscal 2025 |
    Net sales | $1,900 | to | $2,000
    Adjusted EPS | $5.60 | - | $5.80
    """: "FY revenue 1900..2000; FY adjusted eps_diluted 5.6..5.8",
    """# Business Outlook
    Third Quarter 2025:
    - Revenue is expected to be $151 to $154 million.
    Full Year 2025:
    - Revenue of $612 to $632 million.
    - Adjusted EBITDA: $183 to $191 million
    """: "Q3 revenue 151..154; FY revenue 612..632; FY adjusted ebitda 183..191",
    """# 2025 Outlook
    ## Consolidated
    - Revenue of $2 billion
    ## Marine
    - Operating margin of 20%
    """: "FY revenue 2000",
    """# Outlook
    (in millions, except per share data)
    Full Year 2025 | Prior Guidance | Current Guidance
    Net sales | $1,900 - $2,000 | $2,000 - $2,050
    Growth | 4% - 6% | 6% - 8%
    Adjusted EPS | $5.60 - $5.80 | Unchanged
    """: "FY revenue 2000..2050 was 1900..2000; FY revenue_growth 6..8 was 4..6",
    """# Outlook
    | Third Quarter 2025 | | Full Year 2025 |
    (In thousands) | Low | High | Low | High
    Revenue | $50,000 | $52,000 | $200,000 | $210,000
    Net loss | $(3,000) | $(1,000) | $(8,000) | $(4,000)
    """: "Q3 revenue 50..52; FY revenue 200..210; Q3 net_income -3..-1; FY net_income -8..-4",
    """# Outlook
    Q3 2025 | GAAP | Non-GAAP
    Revenue | $10.5-11.5 billion | $10.5-11.5 billion
    Gross margin | 34.1% | 39.0%
    Earnings (loss) per share—diluted | $(0.80) | $0.15
    """: "Q3 revenue 10500..11500; Q3 gross_margin 34.1; Q3 adjusted gross_margin 39; Q3 eps_diluted -0.8; Q3 adjusted eps_diluted 0.15",
    """# Financial Targets
    | FY 2024 Actual | FY 2025 Guidance
    Revenue | $1.8 billion | $2.0 billion
    Marine | |
    Operating margin | 18% | 20%
    """: "FY revenue 2000; FY ? marine_operating_margin 20",
    """# Full Year 2025 Guidance
    | As of April 24, 2025 | As of July 24, 2025
    Adjusted EPS | $5.60 to $5.80 | $5.70 to $5.90
    """: "FY adjusted eps_diluted 5.7..5.9 was 5.6..5.8",
    """# Outlook
    Reconciliation of 2025 guidance
    (in millions) | Full Year 2025
    Net income | $100 - $110
    Interest expense | $20
    Depreciation | $30
    Adjusted EBITDA | $150 - $160
    """: "FY net_income 100..110; FY adjusted ebitda 150..160",
    """# Outlook
    In billions, except per share data Q3 2025 Guidance
    Revenue $2.47 - $2.54
    Organic Y/Y Growth 1% - 4%
    GAAP Non-GAAP
    Diluted EPS $0.65 - $0.70 $0.96 - $1.01
    """: "Q3 revenue 2470..2540; Q3 adjusted organic_revenue_growth 1..4; Q3 eps_diluted 0.65..0.7; Q3 adjusted eps_diluted 0.96..1.01",
    """# Outlook
    We give guidance on a non-GAAP basis. For 2025, we expect:
    - Revenue of $2 billion
    - EPS of $5.00
    """: "FY revenue 2000; FY ? eps_diluted 5",
    """# Outlook
    For 2025, the company expects:
    - Revenue of $2 billion
    # Quarterly Results
    | Three Months Ended June 30, 2025
    Operating margin | 20%
    # Debt Maturities
    | 2026
    Interest expense | $20 million
    """: "FY revenue 2000",
}


def read(text, **more):
    return "; ".join(map(in_short, outlook_of(text, **more).statements))


@pytest.mark.parametrize("text", [*SENTENCES, *LAYOUTS])
def test_a_range_is_read_as_it_is_meant(text):
    assert read(text) == (SENTENCES | LAYOUTS)[text]


@pytest.mark.parametrize("sentence", NO_RANGE)
def test_a_number_that_is_not_surely_a_new_range_gives_none(sentence):
    assert read(sentence) == ""


def test_after_a_fourth_quarter_the_full_year_is_the_next():
    text = "We expect full-year revenue of $2 billion and first quarter revenue of $450 million."
    assert read(text, quarter=4) == "FY2026 revenue 2000; Q1 FY2026 revenue 450"


@pytest.mark.parametrize(
    ("opening", "issued"),
    [
        ("OSLO, Minn., July 24, 2025 /PRNewswire/ -- Norvik reported its results.", "2025-07-24"),
        ("OSLO--(BUSINESS WIRE)--Jul. 24, 2025-- Norvik reported its results.", "2025-07-24"),
        ("24 July 2025", "2025-07-24"),
        ("The ex-dividend date will be September 6, 2025.", "None"),
        ("There will be a call on Thursday, July 24, 2025, at noon.", "None"),
    ],
)
def test_a_release_is_dated_by_its_dateline_and_by_no_other_date(opening, issued):
    page = f"<h1>Norvik Reports Second Quarter 2025 Results</h1><p>{opening}</p><p>Sales rose.</p>"
    passages = split_passages(extract(page.encode(), url="file:///a.html"), "document")
    assert str(Release(passages, ("Norvik",)).issued) == issued


def test_two_values_for_one_thing_are_both_left_unread_and_quoted():
    outlook = outlook_of("We expect 2025 EPS of $3.00. We expect 2025 EPS of $3.20.")
    assert outlook.statements == ()
    assert [one.text for one in outlook.unread] == [
        "We expect 2025 EPS of $3.00.",
        "We expect 2025 EPS of $3.20.",
    ]
