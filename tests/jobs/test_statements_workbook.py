"""Workbooks of statements, and their update."""

import io
import re
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from openpyxl.chart import LineChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from deep_inquire import UsageError, save_workbook, update_workbook
from deep_inquire.export.workbook import workbook
from deep_inquire.export.workbook.xml.shifting import Shift, shift_formula
from tests.jobs.acme_filings import filing, flows, renamed, report_on, split

INCOME = "Income statement"
RESTRUCTURING = split("Research and development", "Restructuring", 250)


@pytest.fixture(scope="module")
def first():
    return report_on(filing(2023))


@pytest.fixture(scope="module")
def second():
    return report_on(filing(2024, edit=RESTRUCTURING))


@pytest.fixture
def update(tmp_path, first, second):
    """Lets the user `change` the first workbook, and updates that."""

    def updated(change=None, old=first, new=second):
        paths = [tmp_path / f"{name}{len(list(tmp_path.iterdir()))}.xlsx" for name in "ab"]
        save_workbook(old, paths[0])
        if change:
            change(book := openpyxl.load_workbook(paths[0]))
            book.save(paths[0])
        before = paths[0].read_bytes()
        said = update_workbook(new, *paths)
        assert paths[0].read_bytes() == before
        return paths[1], " ".join(said)

    return updated


def cell(sheet, label, period):
    row = next(c.row for c in sheet["A"] if c.value == label)
    return sheet.cell(row, next(c.column for c in sheet[3] if c.value == period))


def numbers(file):
    book = openpyxl.load_workbook(file, data_only=True)
    return {
        (sheet.title, row[0].value, sheet.cell(3, one.column).value, one.value)
        for sheet in book.worksheets[:3]
        for row in sheet.iter_rows(6)
        for one in row[3:]
        if one.value is not None
    }


def formulas_checked(file):
    """Works each sum again from the stored values of its cells."""
    book, stored = (openpyxl.load_workbook(file, data_only=only) for only in (False, True))
    formulas = [c for s in book.worksheets[:3] for row in s for c in row if c.data_type == "f"]
    for one in formulas:
        held = stored[one.parent.title]
        text = re.sub(r"[A-Z]\d+", lambda at, s=held: f"({s[at[0]].value or 0})", one.value[1:])
        assert eval(text, {"ROUND": round}) == pytest.approx(held[one.coordinate].value)
    return len(formulas)


def test_inputs_are_blue_and_linked_and_derived_cells_are_formulas_with_values():
    data = workbook(report_on(filing(2024, 3), filing(2024), quarterly=True))
    book = openpyxl.load_workbook(io.BytesIO(data))
    sheet = book[INCOME]
    year, nine, fourth = (cell(sheet, "Net sales", f"{p}FY2024") for p in ("", "9M ", "Q4 "))
    assert (year.value, year.font.color.rgb) == (flows(2024, 1, 4)["sales"], "FF0000FF")
    source = book["Sources"][year.hyperlink.location.partition("!")[2]]
    assert source.offset(0, 1).value == "acme-1.html"
    assert fourth.value == f"={year.coordinate}-{nine.coordinate}"
    assert fourth.font.color.rgb == "FF000000" and fourth.number_format.startswith("#,##0")
    assert sheet.freeze_panes == "D6" and formulas_checked(io.BytesIO(data)) > 60
    assert any("cannot be subtracted" in row[3] for row in book["Notes"].values)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert not any(b"private" in archive.read(name) for name in archive.namelist())


def test_a_filings_label_is_never_a_formula(update):
    hostile = renamed("Depreciation", "=HYPERLINK(A1)")
    older = report_on(filing(2023, edit=renamed("Goodwill", "&lt;r&gt;&lt;x&lt;/r&gt;")))
    path, _ = update(old=older, new=report_on(filing(2024, edit=hostile)))
    (label,) = (c for c in openpyxl.load_workbook(path)["Cash flows"]["A"] if "HYP" in str(c.value))
    assert label.data_type == "s"


def test_an_update_gives_what_all_the_filings_would(update, tmp_path):
    path, said = update()
    both = report_on(filing(2023), filing(2024, edit=RESTRUCTURING))
    assert numbers(path) == numbers(io.BytesIO(workbook(both))) and formulas_checked(path) == 39
    assert "Added FY2024. Figures recast by the new filings: 1." in said
    book = openpyxl.load_workbook(path)
    assert cell(book[INCOME], "Research and development", "FY2023").fill.fgColor.rgb == "FFFFF2CC"
    assert any("Recast from" in str(row[3]) for row in book["Update 1"].values)

    third = filing(2025, edit=RESTRUCTURING)
    update_workbook(report_on(third), path, again := tmp_path / "again.xlsx")
    every = report_on(filing(2023), filing(2024, edit=RESTRUCTURING), third)
    assert numbers(again) == numbers(io.BytesIO(workbook(every)))


def test_an_annual_report_adds_the_fourth_quarter_to_a_workbook_of_quarters(update):
    old, new = (report_on(filing(2024, number), quarterly=True) for number in (3, 4))
    path, _ = update(old=old, new=new)
    fourth = flows(2024, 4, 4)["depreciation"]
    assert ("Cash flows", "Depreciation", "Q4 FY2024", fourth) in numbers(path)
    assert formulas_checked(path)


def test_the_users_cells_rows_columns_and_sheets_are_kept_and_still_point_right(update):
    def work(book):
        sheet = book[INCOME]
        assert (sheet["A15"].value, sheet["E3"].value) == ("Net income", "FY2023")
        sheet["F3"], sheet["F15"], sheet["A30"], sheet["E30"] = (
            "2025E",
            "=E15*1.1",
            "Margin",
            "=E15/E6",
        )
        sheet["F15"].comment = Comment("my guess", "Ann")
        sheet.merge_cells("F31:G31")
        sheet.conditional_formatting.add("F15:F16", CellIsRule(operator="<", formula=["$E$15"]))
        sheet.title = "P&L"
        mine = book.create_sheet("DCF")
        mine["A1"], mine["A2"] = "='P&L'!F15+SUM('P&L'!$D$6:E15)", '=A15&"E15"'
        (chart := LineChart()).add_data(Reference(sheet, 4, 15, 6, 15), from_rows=True)
        mine.add_chart(chart, "C3")
        book.defined_names["profit"] = DefinedName("profit", attr_text="'P&L'!$F$15")

    path, _ = update(work)
    book = openpyxl.load_workbook(path)
    sheet = book["P&L"]
    assert [c.value for c in sheet[3]][4:7] == ["FY2023", "FY2024", "2025E"]
    assert (sheet["A16"].value, sheet["G16"].value) == ("Net income", "=E16*1.1")
    assert (sheet["E31"].value, sheet["G16"].comment.text) == ("=E16/E6", "my guess")
    (rules,) = sheet.conditional_formatting
    assert (str(rules.sqref), rules.rules[0].formula) == ("G16:G17", ["$E$16"])
    assert str(sheet.merged_cells) == "G32:H32"
    assert [c.value for c in book["DCF"]["A"]] == ["='P&L'!G16+SUM('P&L'!$D$6:E16)", '=A15&"E15"']
    assert book["DCF"]._charts[0].series[0].val.numRef.f == "'P&L'!$D$16:$G$16"
    assert book.defined_names["profit"].attr_text == "'P&L'!$G$16"
    checks = [value for *_, label, _, value in numbers(path) if "less" in str(label)]
    assert len(checks) == 39 and not any(checks)


def test_a_value_that_the_user_typed_over_ours_stays_and_the_checks_follow_it(update):
    def work(book):
        cell(book[INCOME], "Research and development", "FY2023").value = 1
        book[INCOME]["A6"] = "Revenue"

    path, said = update(work)
    found = numbers(path)
    assert (INCOME, "Research and development", "FY2023", 1) in found and "kept" in said
    assert (INCOME, "Revenue", "FY2024", flows(2024, 1, 4)["sales"]) in found
    out_by = flows(2023, 1, 4)["research"] - 250 - 1
    assert (INCOME, "Total operating expenses, less its lines", "FY2023", out_by) in found
    assert formulas_checked(path)


def test_rows_and_columns_that_the_user_inserted_or_deleted_stay_so(update):
    def work(book):
        sheet = book[INCOME]
        sheet.delete_cols(4)
        sheet.insert_rows(7)
        sheet["A7"] = "Growth"
        sheet.delete_rows(cell(sheet, "Provision for income taxes", "FY2023").row)

    sheet = openpyxl.load_workbook(update(work)[0], data_only=True)[INCOME]
    assert [c.value for c in sheet[3]][3:5] == ["FY2023", "FY2024"]
    assert [c.value for c in sheet["A"]][5:8] == ["Net sales", "Growth", "Cost of sales"]
    assert cell(sheet, "Cost of sales", "FY2024").value == flows(2024, 1, 4)["cost"]
    assert cell(sheet, "Net income, less its lines", "FY2024").value == 0


def test_what_cannot_be_updated_is_refused_with_the_cause(update, first, second, tmp_path):
    def as_table(book):
        book[INCOME]["F3"] = "2025E"
        book[INCOME].add_table(Table(displayName="Mine", ref="E3:F9"))

    globex = report_on(filing(2024, company="Globex Inc"), company="Globex")
    quarters = replace(second, job=replace(second.job, quarterly=True))
    for how, cause in [
        ({"new": globex}, "it is of Acme, and these are Globex's"),
        ({"new": quarters}, "it has years"),
        ({"change": lambda book: book.remove(book["Deep Inquire"])}, "did not write it"),
        ({"change": lambda book: book["Deep Inquire"].cell(2, 1, "AAAA")}, "was changed"),
        ({"change": lambda book: book[INCOME].delete_cols(3)}, "hidden row or column"),
        ({"change": as_table}, "your table Mine"),
    ]:
        with pytest.raises(UsageError, match=cause):
            update(**how)
    (text := tmp_path / "text.xlsx").write_text("a,b")
    with pytest.raises(UsageError, match=r"not an \.xlsx workbook"):
        update_workbook(second, text, tmp_path / "copy.xlsx")
    assert not [*tmp_path.glob("b*.xlsx"), *tmp_path.glob("copy*")]


def test_a_workbook_with_the_users_work_is_never_overwritten(first, second, tmp_path):
    save_workbook(first, path := tmp_path / "model.xlsx")
    save_workbook(first, path)
    openpyxl.load_workbook(path).save(path)
    before = path.read_bytes()
    with pytest.raises(UsageError, match="never overwrites"):
        update_workbook(second, path, path)
    with pytest.raises(UsageError, match="your work"):
        save_workbook(second, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("formula", "moved"),
    [
        ("SUM(B2:$D$9)+LOG10(E5)", "SUM(B2:$E$10)+LOG10(F6)"),
        ("SUM(D:E,5:6)*1.5E3", "SUM(E:F,6:7)*1.5E3"),
        ("Other!D5+'It''s'!D5+own!D5", "Other!D5+'It''s'!D6+own!E6"),
        ('[1]own!D5:E6&"D5"&Mine[D5]&Q1_2024', '[1]own!D5:E6&"D5"&Mine[D5]&Q1_2024'),
    ],
)
def test_only_references_to_the_moved_cells_change(formula, moved):
    shifts = {"own": Shift([5], [4]), "it's": Shift([5], [])}
    assert shift_formula(formula, shifts, "own") == moved
