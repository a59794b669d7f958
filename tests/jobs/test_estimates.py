"""The user's own prices and estimates, as people lay them out."""

import io
from decimal import Decimal

import pytest
import xlsxwriter

from deep_inquire.errors import UsageError
from deep_inquire.finance.estimates import read_estimates
from deep_inquire.processor.extract import extract

COMPANIES = {"Apple": ("AAPL", "Apple Inc."), "Norvik": ("NRVK",)}


def read(content, companies=COMPANIES, name="own.csv"):
    data = content.encode() if isinstance(content, str) else content
    document = extract(data, url=f"file:///{name}")
    return read_estimates(document.blocks, document.url, document.title, companies)


def value(estimates, company, name):
    cell = estimates.find(company, name)
    return cell and cell.figure.value


LAYOUTS = {
    "a row for each company": "Ticker,Sector,Price,EPS FY2026E,Revenue 2026E ($m)\n"
    "AAPL,Tech,250.5,8.1,450000\nNRVK,Ships,2025,1.2,900\n",
    "a title, semicolons and empty rows": "My watch list\n\n"
    "name;px_last;fy26e eps;2026e revenue (USD mn)\n"
    "apple inc;250,5;8,1;450000\n\nNorvik (NRVK);2025;1,2;900\n",
    "a row for each figure": "Company,Metric,Period,Value,Unit\nAAPL US Equity,Price,,250.5,USD\n"
    "AAPL US Equity,Diluted EPS,FY26,8.1,USD\nAAPL US Equity,Sales,FY26,450,USD billions\n"
    "NRVK,Price,,2025,USD\n",
    "a column for each company": ",AAPL,NRVK\nPrice,$250.50,2025\nEPS FY2026,8.10,1.2\n"
    "Revenue FY2026,$450bn,$900m\n",
    "a column for each period": "Symbol,Line,Now,FY2025,FY2026\naapl,EPS,,7.4,8.1\n"
    "aapl,Revenue (in millions),,410000,450000\n\nSymbol,Price\naapl,250.5\nnrvk,2025\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_figures(layout):
    own = read(LAYOUTS[layout])
    assert value(own, "Apple", "price") == Decimal("250.5")
    assert value(own, "Apple", "EPS FY2026") == Decimal("8.1")
    assert value(own, "Apple", "revenue estimate for 2026") == 450 * 10**9
    assert value(own, "Norvik", "share price") == 2025
    assert value(own, "Apple", "EPS FY2027") is None


def test_a_workbook_of_one_company_cites_each_cell():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet("Model")
        rows = [["Estimates, $ in millions"], [], ["", "2Q24E", "3Q24E"], ["Revenue", 8530, 8700]]
        for number, row in enumerate([*rows, ["Non-GAAP EPS", 1.9, 2], ["GAAP EPS", 0.8, 1]]):
            sheet.write_row(number, 0, row)
    own = read(file.getvalue(), {"Norvik": ()}, "own.xlsx")
    assert value(own, "Norvik", "revenue Q2 FY2024") == 8530 * 10**6
    assert value(own, "Norvik", "EPS Q3 FY2024") == 1
    cell = own.find("Norvik", "adjusted EPS Q2 FY2024")
    figure = cell.figure
    assert (figure.metric, figure.basis, figure.unit) == ("eps_diluted", "adjusted", "USD/shares")
    assert (figure.period.label, figure.spot.passage) == ("Q2 FY2024", cell.passage.digest)
    assert cell.passage.table.rows[figure.spot.row][figure.spot.column] == "1.9"
    assert not read(file.getvalue(), name="own.xlsx").cells  # it could be either company's


def test_another_companys_table_is_not_taken():
    assert not read("Microsoft estimates\n,FY2026\nEPS,13.1\nRevenue,300\n", {"Apple": ()}).cells
    assert not read("Ticker,EPS\nMSFT,13.1\nORCL,5\n", {"Apple": ("AAPL",)}).cells


@pytest.mark.parametrize("day", ["2025-03-31", "2025/03/31", "31 Mar 2025", "45747"])
def test_the_latest_price_is_the_price(day):
    own = read(f"Date,Ticker,Close\n{day},AAPL,222.13\n2025-01-31,AAPL,236\n")
    assert value(own, "Apple", "price") == Decimal("222.13")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("Ticker,Price\nAAPL,250\nApple,251\n", "price", r"several figures .* \(250; 251\)"),
        ("Ticker,EPS 2026,EPS 2027\nAAPL,8.1,9.0\n", "EPS", "8.1 FY2026; 9.0 FY2027"),
        ("Ticker,Price\nAAPL,#N/A\nNRVK,2\n", "price", "“#N/A” for “Price”, which is no"),
        ("Ticker,Gross margin\nAAPL,0.46\n", "gross margin", "a fraction or a percentage"),
        ("Date,Ticker,Price\n03/04/2025,AAPL,2\n04/03/2025,AAPL,3\n", "price", "several"),
    ],
)
def test_what_is_in_doubt_is_named(content, name, cause):
    with pytest.raises(UsageError, match=cause):
        read(content).find("Apple", name)
