import pytest

from deep_inquire.processor.extract import Unreadable
from tests.reading.files import case, read


def column(delimiter, *cells):
    rows = [f"Item{delimiter}Value", *(f'x{delimiter}"{cell}"' for cell in cells)]
    document = read("a.csv", "\n".join(rows))
    return [row[1] for row in document.blocks[0].rows], document.unread


@pytest.mark.parametrize(
    ("delimiter", "cells", "right"),
    [
        (";", ["1.234,5", "125.400", "7,25"], ["1,234.5", "125,400", "7.25"]),
        (";", ["1.234.567", "125.400"], ["1,234,567", "125,400"]),
        (";", ["0.125", "125.400"], ["0.125", "125.400"]),
        (";", ["98\u202f452", "1'234.50", "1,23,456"], ["98,452", "1,234.50", "123,456"]),
        (";", ["EUR 1.234,5", "12,5 %", "1.250,00-"], ["EUR 1,234.5", "12.5 %", "-1,250.00"]),
        (";", ["1.2.3", "v1.234", "1,5", "４１２"], ["1.2.3", "v1.234", "1.5", "412"]),
        (",", ["1,250", "3.125"], ["1,250", "3.125"]),
        (",", ["12,5", "1,250"], ["12.5", "1.250"]),
        (",", ["140\n620", "7"], ["140; 620", "7"]),
        ("\t", ["1,250", "7"], ["1,250", "7"]),
    ],
)
def test_numbers_come_out_in_english_form(delimiter, cells, right):
    assert column(delimiter, *cells) == (right, "")


@pytest.mark.parametrize(("delimiter", "cell"), [(";", "1,234"), (";", "1.234"), ("\t", "1.234")])
def test_a_number_that_could_be_read_either_way_is_named_and_not_used(delimiter, cell):
    cells, notice = column(delimiter, "950", cell)
    assert cells == ["950", "?"]
    assert f"{cell} on line 3 is ambiguous" in notice


@pytest.mark.parametrize(("name", "cell"), [("de", "125.400"), ("thousands-points", "383.285")])
def test_points_that_may_be_thousands_are_never_read_as_decimals(name, cell):
    document = case(f"{name}.csv")
    assert cell not in document.text and f"{cell} on line 3" in document.unread


def test_another_column_settles_the_doubt_unless_it_could_be_a_list_or_a_version():
    assert "| 125,400 | 12.5 |" in read("a.csv", "a;b;c\nx;125.400;12,5").text
    assert "| ? | 3.1 |" in read("a.csv", "a;b;c\nx;125.400;3.1").text
    assert "| Widget | 1,250 | 1,2 |" in case("listcol.csv").text


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        (["04/03/2024", "31/01/2024"], ["2024-03-04", "2024-01-31"]),
        (["4/3/2024", "1/31/2024 9:30"], ["2024-04-03", "2024-01-31 9:30"]),
        (["04.03.2024"], ["2024-03-04"]),
        (["04/03/2024"], ["04/03/2024"]),
    ],
)
def test_a_date_is_rewritten_only_if_its_column_shows_the_order(cells, right):
    assert column(",", *cells)[0] == right


def test_a_stray_quote_swallows_no_rows():
    assert [row[1] for row in case("inch.csv").blocks[0].rows] == ["250", "40", "15", "5", "1"]
    with pytest.raises(Unreadable, match="line 2 opens a quote"):
        read("a.csv", 'Product,Price\n"Big monitor,250\nPen\nCable,5')
    address = read("a.csv", 'Name,Address\nAda,"1 High St\nLeeds, UK"\nBo,York')
    assert address.blocks[0].rows[0] == ("Ada", "1 High St Leeds, UK")


def test_a_row_whose_cells_have_slid_is_named_and_not_used():
    document = read("a.csv", "Item,2023,2024\nRevenue,1,250,900\nCosts,7,8,restated")
    assert "Revenue" not in document.text and "| Costs | 7 | 8 |" in document.text
    assert "(line 2)" in document.unread
