import pytest

from deep_inquire.cli.printed_figures import figure_rows
from deep_inquire.processor.documents import scan_documents
from deep_inquire.processor.extract import Unreadable
from deep_inquire.settings import Settings
from tests.reading.files import read
from tests.servers.ownership import ACME, CHIEF, GLOBEX, cover, form_4, information_table, trade

FORM_4 = form_4(CHIEF, trade("2024-05-01-05:00", "S", 1000, "50.25"), trade("2024-05-01", "M", 40))
HELD = ((ACME, 1000, 50), (GLOBEX, 400, 40), (ACME, 900, 45, "Call"))


def test_a_form_4_is_read_into_tables_with_its_footnotes():
    document = read("any-name.xml", FORM_4)
    assert document.title == "Acme Corp Form 4 by STONE MARGARET L, 2024-05-01"
    assert "Footnote F1 (transaction 2): Units vest over four years." in document.text
    figures = {row["column"]: row["value"] for row in figure_rows(document) if row["in_table"]}
    assert (figures["Shares disposed of"], figures["Price per share"]) == (1000, 50.25)
    assert figures["Value"] == 50_250


def test_a_whole_13f_submission_is_scaled_by_its_day_of_filing():
    parts = (cover("2022-09-30", HELD), information_table(HELD))
    text = "<SEC-DOCUMENT>1.txt\nFILED AS OF DATE:\t\t20221114\n"
    document = read("1.txt", text + "".join(f"<TEXT>\n<XML>\n{part}\n</XML>\n" for part in parts))
    assert "holdings at 2022-09-30: 2 positions worth $90,000" in document.text
    assert "call options, by the shares under them, at 2022-09-30: 1 position" in document.text
    values = [row["value"] for row in figure_rows(document) if row["column"] == "Value"]
    assert values == [50_000, 40_000, 45_000]


def test_a_small_table_with_no_date_gives_no_values():
    text = read("table.xml", information_table(HELD)).text
    assert "their scale is not clear" in text
    assert "| 1,000 | ? | ? |" in text


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (FORM_4[:-30], "its XML is broken"),
        (FORM_4.replace("50.25", "50,25"), "transactionPricePerShare is “50,25”"),
        (cover("2022-09-30", HELD), "only the cover"),
    ],
)
def test_a_bad_form_is_refused_with_the_cause(content, reason):
    with pytest.raises(Unreadable, match=reason):
        read("a.xml", content)


def test_of_a_folders_xml_only_the_forms_are_read(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "form.xml").write_text(FORM_4)
    (folder / "pom.xml").write_text("<project/>")
    refs, (problem,) = scan_documents([str(folder)], Settings())
    assert [ref.name for ref in refs] == ["form.xml"]
    assert problem.message == "Skipped pom.xml: not a kind of file that is read"
