import re
from datetime import datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from deep_inquire.processor.extract import Unreadable
from tests.reading.files import CASES, case, edited, read, saved


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def rows_of(book):
    return read("a.xlsx", saved(book)).blocks[-1].rows


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("currency.xlsx", "R$900 |\n| Switzerland | CHF 700 |\n| Hong Kong | HK$500 |"),
        ("scaled.xlsx", "| Revenue | 412 | 388 |"),
        ("merged.xlsx", "| 2023 H1 | 2023 H2 | 2024 H1 | 2024 H2 |"),
        ("mergedrows.xlsx", "| Bolt | 2024 | 90 |"),
        ("hidden.xlsx", "| Revenue | 520 | 490 |\n| Net income | 41 | 38 |"),
    ],
)
def test_a_saved_file_reads_as_excel_shows_it(name, right):
    assert right in case(name).text


@pytest.mark.parametrize(
    ("value", "code", "right"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.56, "#,##0", "1,234.56"),
        (1 / 3, "0.0%", "33.3333%"),
        (12, '0"%"', "12%"),
        (412_345_678, '0.0,,"M"', "412.346M"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (412_000_000, '0\\.00,,"亿"', "4.12亿"),
        (-1250, "#,##0;[Red]#,##0", "-1,250"),
        (-1250, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$(1,250)"),
        (0, '#,##0;(#,##0);"–"', "0"),
        (1250.5, "#,##0.00 [$€-407]", "1,250.50 €"),
        (1250, "#,##0 USD", "1,250 USD"),
        (1_230_000, "0.00E+00", "1230000.00"),
        (2.5, "# ?/4", "2.5"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (1, '"Yes";;"No"', "Yes"),
        (datetime(2024, 4, 3), "dd/mm/yy", "2024-04-03"),
        (datetime(2024, 3, 31), "[$-409]mmm\\-yy;@", "Mar 2024"),
        (datetime(2024, 6, 30), '"FY"yy', "FY2024"),
        (1.5, "[h]:mm", "36:00:00"),
        (True, "General", "TRUE"),
        ("140\n620", "General", "140; 620"),
        (CellRichText("412", TextBlock(InlineFont(vertAlign="superscript"), "1")), "@", "412¹"),
        (CellRichText(TextBlock(InlineFont(strike=True), "90"), "75"), "@", "75"),
    ],
)
def test_a_cell_reads_as_shown_without_losing_digits_or_its_sign(value, code, right):
    book = book_of(["Item", "Value"], ["a", 1], ["b", value])
    book.active["B3"].number_format = code
    assert rows_of(book)[-1] == ("b", right)


def test_what_is_hidden_is_named_and_what_is_struck_is_gone():
    book = book_of(["Item", "A", "B", "C", "D"], ["x", 1, 2, 3, 4], ["y", 5, 6, 7, 8])
    book.active.column_dimensions.group("B", "C", hidden=True)
    book.active["D2"].number_format = ";;;"
    book.active["D3"].font = Font(strike=True)
    book.create_sheet("Draft").sheet_state = "veryHidden"
    assert rows_of(book) == (("x", "", "4"), ("y", "", "8"))
    assert read("a.xlsx", saved(book)).unread == (
        "what is hidden is left out "
        "(column B of Sheet, column C of Sheet, cell D2 of Sheet, sheet Draft)"
    )


def test_numbers_stored_as_text_come_out_in_english_form_or_are_named():
    assert rows_of(book_of(["Item", "A", "B"], ["x", "1.234,5", 1.234])) == (
        ("x", "1,234.5", "1.234"),
    )
    document = read("a.xlsx", saved(book_of(["Item", "A", "B"], ["x", "1.234", 5])))
    assert "| ? | 5 |" in document.text and "1.234 in row 2 of Sheet" in document.unread


def test_a_merged_figure_is_counted_once():
    book = book_of(["Item", 2023, 2024], ["Grant", 500], ["Fees", 1, 2])
    book.active.merge_cells("B2:C2")
    assert rows_of(book)[0] == ("Grant", "500", "")


@pytest.mark.parametrize(("value", "shown"), [("", "?"), ("0", "?"), ("100", "100")])
def test_formulas_that_were_never_calculated_are_named(value, shown):
    def with_value(xml):
        return re.sub(r"</f><v ?(?:/>|></v>)", f"</f><v>{value}</v>", xml)

    document = read("a.xlsx", edited((CASES / "formulas.xlsx").read_bytes(), with_value))
    assert document.blocks[-1].rows[-1] == ("Profit", shown, shown)
    assert ("no saved value (Sheet1!B5, Sheet1!C5)" in document.unread) == (shown == "?")


def test_a_strict_workbook_reads_as_any_other():
    def strict(xml):
        old, new = "schemas.openxmlformats.org", "purl.oclc.org/ooxml"
        return re.sub(f"{old}/(spreadsheetml|officeDocument)/2006", rf"{new}/\1", xml)

    data = edited((CASES / "scaled.xlsx").read_bytes(), strict)
    assert read("a.xlsx", data).blocks == case("scaled.xlsx").blocks


def test_a_workbook_with_nothing_to_show_says_why():
    book = book_of(["Revenue", 412])
    book.active.row_dimensions[1].hidden = True
    with pytest.raises(Unreadable, match="row 1 of Sheet"):
        read("a.xlsx", saved(book))
