"""Sheets as people keep them give the exact result, or the cause of none."""

import random
from decimal import Decimal

import openpyxl
import pytest

from deep_inquire.processor.extract import limits
from deep_inquire.types.table_rules import Filter, TableRule
from tests.tables.asking import consult, given, written

PAID = "Paid,Coupon,Sales\nYes,k1,1\nNo,,2\nNo,,4\nYes,k2,8\nYes,,16\n"
BY_SEX = "Land,Sex,Sales\nX,Persons,21\nX,Men,10\nX,Women,11\nY,Persons,12\nY,Men,5\nY,Women,7\n"


@pytest.mark.parametrize(
    ("sheet", "right"),
    [
        ("Region,Sales\nN,12\nS,25\nE,31\nTotal,68\nAverage,22.67\n", "68"),
        ("Region,Sales\nN,12\nS,25\nE,31\nTotal,61\n", "68"),
        ("Land,Sales\nWorld,100\nA,21\nB,39\nC,40\n", "100"),
        ("Dept,Name,Sales\nA,x,21\nA,y,39\n,,60\nB,z,15\nB,w,25\n,,40\n,,100\n", "100"),
        (BY_SEX, "33"),
        ("Grade,Sales\nGood,1\nAverage,2\nTotal loss,4\nAverage,8\n", "15"),
        ("Region,City,Sales\nW,a,1\nW,b,2\n\nW,c,n/a\nE,d,8\n\nE,e,\nE,f,32\n", "43"),
        ("Region,Sales\nW,1\nW,2\nRegion,Sales\nE,8\n\nRegion,Sales\nE,16\n", "27"),
        ("Item;Sales\nA;1.234,50 €\nB;0,10 €\nC;0,20 €\nD;offen\n", "1234.8"),
        ("Sales\n0.1\n0.2\n12345678901234567890123456789\n", "12345678901234567890123456789.3"),
        ("Budget (in thousands of dollars)\nDept,Sales\nA,1200\nB,300\n", "1500000"),
    ],
)
def test_each_record_is_counted_once(sheet, right):
    assert given(consult("total sales", written(sheet))) == Decimal(right)


BY_YEAR = """Year,Area,Sales
2023,N,120
2023,S,250
2023,All regions,370
2024,N,130
2024,S,260
2024,E,40
2024,All regions,430
"""


@pytest.mark.parametrize(
    ("sheet", "question", "right"),
    [
        ("Area,Sales\nN,100\nS,200\nCompany,300\n", "total sales", 300),
        ("Area,Sales\nN,100\nCompany,700\nS,200\nE,400\n", "total sales", 700),
        ("Area,Sales\nN,100\nS,200\nCompany,300\n", "total sales for Company", 300),
        ("Area,Sales\nN,100\nS,200\nCompany,300\n", "average sales", 150),
        ("Area,Sales\nN,1207\nS,2514\nNorvik,3721\n", "total sales", 3721),
        ("Area,Sales\nN,1207.4\nS,2514.4\nNorvik,3721.9\n", "total sales", Decimal("3721.8")),
        ("Area,Units,Sales\nNorvik,9,300\nN,4,100\nS,5,200\n", "total sales", 300),
        ("Area,Price,Sales\nN,4,1207\nS,6,2514\nNorvik,5,3721\n", "total sales", 3721),
        ("Area,Margin,Sales\nN,4%,100\nS,7%,200\nGroup,6%,300\n", "total sales", 300),
        (BY_YEAR, "total sales", 800),
        (BY_YEAR.replace("All regions", "Norvik"), "total sales in 2024", 430),
        (
            "Place,Sales\nEurope,33\nFrance,12\nItaly,21\nAsia,58\nJapan,17\nIndia,41\nNorvik,91\n",
            "total sales excluding Norvik",
            91,
        ),
        # These add up by chance.
        ("Area,Units,Sales\nN,1,70\nS,2,45\nE,3,52\n", "total sales", 167),
        ("Area,Sales\nN,10\nS,30\nE,20\n", "total sales", 60),
        ("Area,Sales\nN,10\nS,20\nN,30\n", "total sales", 60),
        ("Area,Sales\nN,10\nS,20\nCompany,45\n", "total sales", 75),
    ],
)
def test_a_row_that_is_the_sum_of_others_is_a_total_whatever_its_name(sheet, question, right):
    assert given(consult(question, written(sheet))) == right


def test_records_are_never_dropped_for_adding_up_by_chance():
    chance = random.Random(2)
    for _ in range(60):
        rows = [
            (f"S{n // 3}", f"Item {chr(65 + n)}", chance.randint(1, 9), chance.randint(1, 60))
            for n in range(chance.choice((3, 4, 6, 12)))
        ]
        sheet = "Shop,Item,Units,Sales\n" + "".join("{},{},{},{}\n".format(*row) for row in rows)
        found = given(consult("total sales", written(sheet)))
        assert found == sum(row[3] for row in rows) or "may be a total" in found


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Item,Sales\nA,$5\nB,€6\n", "mixes “EUR” and “USD”"),
        ("Item,Currency,Sales\nA,EUR,5\nB,USD,6\n", "mixes “EUR” and “USD”"),
        ("Item,Sales\nA,2 kg\nB,300 g\n", "mixes “g” and “kg”"),
        ("Item,Sales\nA,50%\nB,0.5\n", "mixes “no unit” and “%”"),
        ("Item,Sales\nA,5\nB,6\nC,about 7\n", "“about 7”"),
        ("Item,Sales\nA,5\nB,6\nC,#REF!\n", "“#REF!”"),
        ("Item;Sales\nA;5\nB;1.234\n", "is ambiguous"),
        ("Item,Sales\nA,1\nB,1,234\nC,4\n", "line 3"),
        ("Dept,Sales\nA,21\nB,39\nC,40\nAcme Ltd,100\n", "“excluding Acme Ltd”"),
        ("Dept,Sales\nA,100\nB,200\nAcme Ltd,300\n", "“excluding Acme Ltd”"),
        ("Dept,Units,Sales\nA,1,100\nB,2,200\nC,3,300\n", "“excluding C”"),
        ("Firm,Land,Sales\nShell,UK,21\nTotal,France,39\nEni,Italy,26\n", "may be a total"),
        ("Region,City,Sales\nW,a,1\nW,b,2\n\nN,c,pending\nE,d,8\n", "may be more of its own"),
    ],
)
def test_a_total_that_could_mislead_is_declined(sheet, cause):
    assert cause in given(consult("What is the sum of sales?", written(sheet)))


@pytest.mark.parametrize(
    ("sheet", "question", "right"),
    [
        ("Region,Sales\nNA,1\nEU,2\nNA,5\n", "How many regions?", 2),
        ("State,Sales\nIN,1\nOR,2\nIN,5\n", "total sales in IN", 6),
        ("Grade,Sales\nA,1\nA-,2\nB,4\n", "total sales for grade A-", 2),
        ("Ccy,Sales\nEUR,5\nUSD,6\nEUR,7\n", "total sales by ccy", {"EUR": 12, "USD": 6}),
        ("Date,Sales\n01/02/2024,1\n03/02/2024,2\n04/05/2023,4\n", "total sales in 2024", 3),
        ("Product,2023,Total\nA,2,3\nB,20,30\n", "total for 2023", 22),
        (BY_SEX, "total sales for Persons", 33),
        ("Area,Sales\nWest,1\nWEST.,2\nＷｅｓｔ,4\nEast,8\n", "total sales in the west", 7),
        (PAID, "How many rows where paid is no?", 2),
    ],
)
def test_cells_that_look_like_something_else(sheet, question, right):
    assert given(consult(question, written(sheet))) == right


@pytest.mark.parametrize(
    ("sheet", "question", "cause"),
    [
        ("Date,Sales\n01/02/2024,1\n03/02/2024,2\n", "total sales in February 2024", "01/02/2024"),
        (PAID, "How many rows are paid?", "“paid”"),
        (PAID, "How many paid?", "“paid”"),
        (PAID, "total sales with a coupon", "“coupon”"),
        ("Year,Sales\n2023,1\n2024,2\n", "average year", "dates or years"),
        ("Area,Sales\n02134,1\n10001,2\n", "average area", "identifiers"),
        ("Area,City,Sales\nWest,a,1\n,b,2\nEast,d,8\n,e,16\n", "total sales in West", "first row"),
    ],
)
def test_columns_that_cannot_bear_the_question(sheet, question, cause):
    assert cause in given(consult(question, written(sheet)))


def test_a_workbook_s_sheets_are_told_apart_and_hidden_rows_stop_a_total(tmp_path):
    book = openpyxl.Workbook()
    for name in ("Plan", "Actual"):
        sheet = book.create_sheet(name)
        for row in (["Stock"], [], ["Item", "Cost"], ["a", 0.1], ["b", 0.2], ["c", len(name)]):
            sheet.append(row)
    book["Plan"].row_dimensions[5].hidden = True
    book.save(path := tmp_path / "stock.xlsx")
    assert "“stock.xlsx › Plan” or “stock.xlsx › Actual”" in given(consult("total cost", path))
    assert given(consult("total actual cost", path)) == Decimal("6.3")
    assert "row 5 of Plan" in given(consult("total cost in the Plan sheet", path))


def test_a_file_past_the_limit_gives_no_total(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", 10)
    found = consult("total sales", written("Item,Sales\n" + "a,1\n" * 20))
    assert not found.answers
    assert "more than the limit" in found.problems[0].message


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"table": "other.csv"}, "does not name one table"),
        ({"column": "Profit"}, "no column “Profit”"),
        ({"column": "Sex"}, "holds text"),
        ({"limit": 3}, "needs an order"),
        ({"group": "Sex", "grain": "year"}, "column of dates"),
        ({"filters": (Filter(column="Sex", test="=", values=("Woman",)),)}, "It has “Women”"),
        ({"filters": (Filter(column="Sales", test=">", values=("$1 or so",)),)}, "no number"),
        ({"filters": (Filter(column="Sex", test="=", values=("Men", "Persons")),)}, "their parts"),
    ],
)
def test_a_rule_from_elsewhere_is_held_against_the_table(fields, cause):
    rule = TableRule(**{"table": "orders.csv", "aggregate": "sum", "column": "Sales"} | fields)
    assert cause in given(consult("", written(BY_SEX), rule=rule))


def test_thousands_of_rows_with_subtotals_add_up_to_the_cent():
    chance, lines, right = random.Random(1), ["Shop,Kind,Sales"], {}
    for shop in range(30):
        amounts = [Decimal(chance.randrange(-500, 10**6)) / 100 for _ in range(100)]
        lines += [f"S{shop},{chance.choice('xyz')},{amount}" for amount in amounts]
        lines.append(f"S{shop},Subtotal,{sum(amounts)}")
        right[f"S{shop}"] = sum(amounts)
    found = consult("total sales by shop", written("\n".join(lines)))
    assert given(found) == right | {None: sum(right.values())}
    assert (found.table.result.used, found.table.result.left_out[0].count) == (3000, 30)
