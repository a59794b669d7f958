import pytest

from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.processor.passages import split_passages
from deep_inquire.text.numbers import parse_quantity
from deep_inquire.types.documents import Table
from tests.reading.drawn import LOGO, SCAN, drawn, rows, text
from tests.reading.files import case, pdf, read

COLUMNS = (72, 300, 400)
INCOME = (
    ("Revenue", "9,845", "8,731"),
    ("Cost of sales", "5,210", "4,700"),
    ("Gross profit", "4,635", "4,031"),
    ("Operating income", "2,785", "2,336"),
    ("Net income", "2,055", "1,696"),
)


def tables(document):
    return [block for block in document.blocks if isinstance(block, Table)]


def table(*pages):
    (only,) = tables(read("a.pdf", drawn(*pages)))
    return only


def values(document):
    facts = (fact for passage in split_passages(document, "document") for fact in passage.facts)
    return {(fact.label, fact.periods[0].year): fact.value for fact in facts if fact.periods}


def test_a_raised_mark_is_kept_apart_from_its_figure():
    document = case("superscript.pdf")
    assert tables(document)[0].rows[0] == ("Revenue", "412¹", "388")
    assert "a store count of 250² and" in document.text
    assert values(document)["Revenue", 2024] == 412_000_000


@pytest.mark.parametrize(
    ("base", "mark", "written"),
    [("10", "6", "10⁶"), ("10", "-3", "10⁻³"), ("412", "(1)", "412⁽¹⁾"), ("412", "1,2", "412¹˒²")],
)
def test_raised_text_in_a_long_line_of_prose(base, mark, written):
    around = "the sample that we took from the tank held about {} cells in each of the tubes."
    source = around.format(f"{base}#super(typographic: false)[#{mark!r}]".replace("'", '"'))
    assert read("a.pdf", pdf(source)).text == around.format(written)


def test_small_figures_that_are_not_raised_stay_figures():
    page = rows(100, COLUMNS, ("", "2025", "2024"), INCOME[0])
    page += text(72, 128, "Stores") + text(300, 128, "12", 7) + text(400, 128, "(9)", 7)
    assert table(page).rows[-1] == ("Stores", "12", "(9)")


def test_thousands_set_apart_by_spaces_are_one_figure():
    document = case("space_thousands.pdf")
    assert tables(document)[0].rows[0] == ("Revenue", "98 452", "87 310")
    assert values(document)["Operating profit", 2023] == 9_845_000


def test_a_table_written_a_column_at_a_time_has_rows():
    (found,) = tables(case("column_order.pdf"))
    assert found.header == ("EUR thousand", "2024", "2023")
    assert found.rows[0] == ("Revenue", "98,452", "87,310")
    assert found.rows[-1] == ("Total assets", "180,116", "171,950")


def test_the_order_in_which_columns_were_written_does_not_matter():
    grid = [("USD million", "2025", "2024"), *INCOME]
    page = "".join(rows(100, [COLUMNS[n]], *([row[n]] for row in grid)) for n in (2, 0, 1))
    assert table(page).rows == INCOME


def test_cells_of_a_sparse_table_keep_their_columns():
    (found,) = tables(case("sparse2.pdf"))
    assert found.header == ("Product Code", "Location", "Expected", "Actual", "Status")
    assert found.rows[1:3] == (("", "B-07", "", "289", "Low"), ("SKU-1002", "", "780", "778", "OK"))


def test_a_table_that_runs_over_a_page_keeps_its_years_and_unit():
    document = case("split-table.pdf")
    assert values(document)["Net income", 2025] == 2_055_000_000
    assert values(document)["Net income", 2024] == 1_696_000_000


@pytest.mark.parametrize("lines_before_the_break", [1, 2, 3, 5, 6])
def test_a_statement_is_known_wherever_the_page_breaks(lines_before_the_break):
    lines = [("Consolidated Statements of Income",), ("(In millions)",), ("", "2025", "2024")]
    lines += [*INCOME[:2], ("Results:",), *INCOME[2:]]
    first = text(72, 80, "The year went well.") + rows(
        700, COLUMNS, *lines[:lines_before_the_break]
    )
    document = read("a.pdf", drawn(first, rows(80, COLUMNS, *lines[lines_before_the_break:])))
    passages = split_passages(document, "document")
    assert {passage.table.statement for passage in passages if passage.table} == {"income"}
    assert values(document)["Net income", 2025] == 2_055_000_000


def test_statements_that_follow_the_summary_item_of_a_10_k_are_its_own():
    page = "= Item 16. Form 10-K Summary\nNone.\n\n*Consolidated Statements of Income*\n"
    cells = "".join(f"[{cell}]," for row in (("", "2025", "2024"), *INCOME) for cell in row)
    document = read("a.pdf", pdf(f"{page}#table(columns: (6cm, 3cm, 3cm), {cells})"))
    assert split_passages(document, "document")[-1].table.statement == "income"


def test_a_heading_centred_left_of_its_figures_is_theirs():
    page = text(72, 100, "Results") + text(250, 100, "2024 $ million")
    page += text(350, 100, "2025 $ million") + rows(114, (72, 310, 410), *INCOME)
    assert table(page).header == ("Results", "2024 $ million", "2025 $ million")


def test_a_wrapped_heading_stays_with_its_own_column():
    lefts = (72, 200, 250, 300, 380, 430, 480)
    page = text(253, 86, "2025") + text(433, 86, "2024")
    page += text(252, 104, "Rigid") + text(432, 104, "Rigid")
    page += rows(114, lefts, ("", *("Films", "Boxes", "Total") * 2), ("Sales", *["1,234"] * 6))
    assert table(page).header[1:4] == ("2025 Films", "2025 Rigid Boxes", "2025 Total")


def test_a_period_and_a_unit_that_wrap_are_for_every_column():
    page = text(315, 70, "Three Months Ended") + text(338, 80, "March 31,")
    page += rows(94, COLUMNS, ("", "2025", "2024")) + text(
        295, 106, "(In millions, except per share"
    )
    found = table(page + text(338, 116, "amounts)") + rows(130, COLUMNS, *INCOME))
    assert found.header == ("", "2025", "2024")
    assert found.caption == (
        "Three Months Ended March 31,",
        "(In millions, except per share amounts)",
    )


@pytest.mark.parametrize(
    "lines",
    [
        [("Common stock (500 shares at 2025;",), ("400 shares at 2024)", "12", "11")],
        [("Common stock (500 shares at 2025;", "12", "11"), ("400 shares at 2024)",)],
    ],
)
def test_a_wrapped_label_is_one_row(lines):
    found = table(rows(100, COLUMNS, ("", "2025", "2024"), INCOME[0], *lines, INCOME[1]))
    label = "Common stock (500 shares at 2025; 400 shares at 2024)"
    assert found.rows == (INCOME[0], (label, "12", "11"), INCOME[1])


def test_stock_with_a_par_value_in_its_label_is_in_the_tables_unit():
    stock = ("Common stock, $0.25 par value", "1,760", "1,750")
    heading = ("(In millions, except par value)", "2025", "2024")
    document = read("a.pdf", drawn(rows(100, COLUMNS, heading, INCOME[0], stock)))
    assert values(document)[stock[0], 2025] == 1_760_000_000


def test_a_year_that_opens_a_page_is_no_page_number():
    page = text(345, 70, "2023") + rows(90, COLUMNS, ("", "Cost", "Value"), *INCOME)
    assert table(page).caption == ("2023",)


def test_struck_text_is_left_out_and_underlined_text_is_not():
    source = r"The fee is #strike[\$50,000] #underline[\$75,000] and it shall #strike[not ]be paid."
    assert read("a.pdf", pdf(source)).text == "The fee is $75,000 and it shall be paid."


def test_a_rule_that_runs_on_past_the_text_strikes_nothing():
    page = text(100, 100, "Sales were 412") + "100 695 m 400 695 l S"
    assert read("a.pdf", drawn(page)).text == "Sales were 412"


def test_ligatures_that_the_font_does_not_name_are_told_by_their_words():
    page = text(72, 100, "The \1rst cash \2ow was \1t for a \2at year at A\3T.", font="L")
    assert (
        read("a.pdf", drawn(page)).text
        == "The first cash flow was fit for a flat year at A\ufffdT."
    )


def test_a_scanned_page_is_named_even_with_a_stamp_on_it():
    prose = text(72, 100, "The lease runs for ten years.")
    pages = (
        prose,
        SCAN + text(400, 770, "Received 4 May, NRVK-0042"),
        SCAN,
        LOGO + prose,
        "/X0 Do ",
    )
    document = read("a.pdf", drawn(*pages[:4], pages[4] + text(72, 770, "Copy"), forms=[SCAN]))
    assert document.unread.startswith("pp. 2-3, 5 may be scanned, ")


@pytest.mark.parametrize("digits", ["0", "0.00", "7", "10", "1.234", "1,234", "12,345.60"])
@pytest.mark.parametrize("form", ["{}", "${}", "({})", "$({})", "{}%", "({})%"])
def test_the_quick_reading_of_a_plain_cell_agrees_with_the_full_one(digits, form):
    assert cell_quantity(form.format(digits)) == parse_quantity(form.format(digits))


def test_a_row_whose_only_figure_looks_like_a_note_s_number_ends_no_table():
    grid = (*INCOME[:2], ("Impairment", "", "(6)"), *INCOME[2:])
    assert table(rows(100, COLUMNS, ("", "2025", "2024"), *grid)).rows == grid


def test_raised_letters_that_are_written_last_are_not_a_block_of_their_own():
    lines = ("The year had a 53   week, and sales rose with it.", "Costs rose as well.")
    page = text(72, 100, lines[0]) + text(72, 140, lines[1]) + text(72, 180, "(a)")
    page += text(154, 96, "rd", 6) + text(160, 136, "(b)", 6)
    assert [block.text for block in read("a.pdf", drawn(page)).blocks][1:] == [lines[1], "(a)"]
