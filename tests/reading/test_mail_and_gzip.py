import gzip
from datetime import date
from email.message import EmailMessage

import pytest

from deep_inquire.processor.documents.scan import scan_documents
from deep_inquire.processor.extract import Unreadable
from deep_inquire.settings import Settings
from tests.reading.files import CASES, case, read


def test_an_encoded_line_break_does_not_cut_a_number():
    assert "was $500 million, or €460 million." in case("mail.eml").text


def test_a_mail_gives_its_details_tables_attachments_and_what_it_forwards():
    mail, older = EmailMessage(), EmailMessage()
    mail["From"], mail["Subject"] = "Jörg Müller <j@example.org>", "Größe"
    mail["Date"] = "Tue, 05 Mar 2024 23:30:00 -0500"
    mail.set_content("Revenue 412")
    table = "<table><tr><th>Položka<th>2024<tr><td>Tržby<td>412</table>"
    mail.add_alternative(table, subtype="html", charset="iso-8859-2", cte="base64")
    sheet = (CASES / "scaled.xlsx").read_bytes()
    mail.add_attachment(sheet, "application", "octet-stream", filename="Plan.XLSX")
    mail.add_attachment(b"\0\1", "application", "zip", filename="old.zip")
    older["From"] = "ada@example.org"
    older.set_content("Costs were 7.")
    mail.add_attachment(older)
    document = read("a.eml", mail.as_bytes())
    assert (document.title, document.author) == ("Größe", "Jörg Müller")
    assert document.date == date(2024, 3, 5)
    assert "| Tržby | 412 |\n\n## Plan.XLSX" in document.text and "Revenue 412" not in document.text
    assert "| Revenue | 412 | 388 |" in document.text
    assert document.text.endswith("Forwarded message. From: ada@example.org\n\nCosts were 7.")
    assert document.unread == "old.zip (not a kind of file that is read)"


def test_a_file_that_is_no_mail_is_refused():
    with pytest.raises(Unreadable, match="none of an email's headers"):
        read("a.eml", "Dear Ada")


def test_a_page_in_big5_needs_no_declaration():
    assert "公司第三季度營業收入" in case("big5.html").text


def test_every_member_of_a_gzip_file_is_read_as_its_inner_name_says():
    document = read("Sales.csv.gz", gzip.compress(b"Item,2024\nA,1\n") + gzip.compress(b"B,2\n"))
    assert (document.title, document.blocks[0].rows) == ("Sales", (("A", "1"), ("B", "2")))


def test_a_folder_gives_its_packed_documents(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    for name in ("a.html.gz", "b.CSV.GZ", "c.tar.gz"):
        (folder / name).write_bytes(gzip.compress(b"x"))
    refs, [problem] = scan_documents([str(folder)], Settings())
    assert [ref.name for ref in refs] == ["a.html.gz", "b.CSV.GZ"]
    assert "c.tar.gz" in problem.message
