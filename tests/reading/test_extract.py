import gzip
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_inquire.processor.extract import Unreadable, extract
from deep_inquire.processor.passages import split_passages
from tests.reading.files import filing, pdf, read, saved

PROSE = "The harbour handled more ships this year than in any year since it was first dredged. " * 4
SALES = (
    "| Region | Sales | Note |\n| --- | --- | --- |\n| Köln | 1234.5 |  |\n| Oslo | 7.25 | new |"
)


def page(body, head=""):
    html = (
        f"<html><head><title>Harbour</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"{body}<footer>All rights reserved</footer></body></html>"
    )
    return extract(html.encode(), url="https://example.org/a/b")


@pytest.mark.parametrize(
    "content",
    [
        "Region,Sales,Note\nKöln,1234.5,\nOslo,7.25,new\n",
        "Region;Sales;Note\r\nKöln;1234,5;\r\n;;\r\nOslo;7,25;new\r\n".encode("cp1252"),
        "Region\tSales\tNote\n\nKöln\t1234.5\nOslo\t7.25\tnew".encode("utf-16"),
        "sep=;\nRegion;Sales;Note;;\nKöln;1234,5;;;\nOslo;7,25;new;;",
    ],
)
def test_a_csv_reads_the_same_from_any_spreadsheet(content):
    assert read("My Sales.CSV", content).text == SALES


def test_a_title_above_the_header_becomes_the_caption():
    text = read(
        "a.csv", "Sales (in millions),,\n\nRegion,Sales,Note\nKöln,1234.5,\nOslo,7.25,new"
    ).text
    assert text == f"Sales (in millions)\n{SALES}"


def test_markdown_gives_its_details_and_headings():
    document = read("a.md", f"---\nauthor: Ada\ndate: 2024-03-05\n---\n# Port\n## Sales\n{SALES}")
    assert (document.title, document.author, document.date) == ("Port", "Ada", date(2024, 3, 5))
    [passage] = split_passages(document, "document")
    assert passage.heading == "Port › Sales"
    assert passage.text.endswith(SALES)


def test_word_keeps_headings_and_empty_cells():
    file = docx.Document()
    file.add_heading("Port")
    file.add_paragraph("Ships came.")
    table = file.add_table(3, 3)
    values = ["Region", "Sales", "Note", "Köln", "1234.5", "", "Oslo", "7.25", "new"]
    for number, value in enumerate(values):
        table.cell(*divmod(number, 3)).text = value
    assert read("a.docx", saved(file)).text == f"# Port\n\nShips came.\n\n{SALES}"


def test_a_workbook_keeps_its_unit_and_percentages():
    book = openpyxl.Workbook()
    for row in (["USD in thousands"], [], ["Item", 2023, 2024], ["Margin", None, 0.125]):
        book.active.append(row)
    book.active["C4"].number_format = "0.0%"
    assert read("a.xlsx", saved(book)).text.endswith(
        "USD in thousands\n| Item | 2023 | 2024 |\n| --- | --- | --- |\n| Margin |  | 12.5% |"
    )


def test_an_article_comes_without_its_site_or_hidden_text():
    document = page(
        f"<article><h1>Harbour</h1><p>{PROSE}<a href='../c#x'>More</a>"
        "<a href='file:///notes.txt'>Local</a></p><p style='display:none'>Unseen words.</p>"
        "<figure><img src='a.png'><figcaption>Figure 1: Ships by month.</figcaption></figure>"
        f"<p>{PROSE.replace('ships', 'boats')}</p></article>",
        "<meta name='author' content='Ada King'><meta name='robots' content='noindex'>"
        "<meta property='article:published_time' content='2024-03-05T10:00:00Z'>",
    )
    assert (document.author, document.date, document.noindex) == (
        "Ada King",
        date(2024, 3, 5),
        True,
    )
    assert "Figure 1: Ships by month." in document.text
    assert not any(words in document.text for words in ("Home", "reserved", "Unseen"))
    assert [link.url for link in document.links] == ["https://example.org/c"]


def test_a_filings_html_table_keeps_each_figure_under_its_year():
    document = page(
        f"<article><p>{PROSE}</p><table><caption>In millions</caption>"
        "<tr><td></td><td colspan=3>2024</td><td></td><td colspan=3>2023</td></tr>"
        "<tr><td>Profit</td><td>$</td><td>(12</td><td>)</td><td></td><td>$</td><td>9</td><td></td>"
        "</tr><tr><td>Other</td><td colspan=3></td><td></td><td colspan=2>4</td><td></td></tr>"
        "</table></article>"
    )
    assert document.text.endswith(
        "In millions\n|  | 2024 | 2023 |\n| --- | --- | --- |\n"
        "| Profit | $(12) | $9 |\n| Other |  | 4 |"
    )


def test_a_thread_keeps_every_post():
    posts = [PROSE, "Try the north berth.", "That worked, thank you."]
    document = page("".join(f"<div class='postbody'><p>{post}</p></div>" for post in posts))
    assert all(post.strip() in document.text for post in posts)


def test_a_product_keeps_its_price_and_a_paper_its_abstract():
    product = {"@type": "Product", "name": "Buoy", "offers": {"price": 19, "priceCurrency": "EUR"}}
    script = f"<script type='application/ld+json'>{json.dumps(product)}</script>"
    assert "| Price | 19 EUR |" in page(f"<p>{PROSE}</p>", script).text
    paper = page(f"<p>{PROSE}</p>", "<meta name='citation_abstract' content='We count ships.'>")
    assert "We count ships." in paper.text


def test_documentation_keeps_the_lines_of_its_code():
    assert "if a:\n    b()" in page(f"<main><p>{PROSE}</p><pre>if a:\n    b()</pre></main>").text


def test_pages_say_when_they_are_sponsored_or_need_scripts():
    assert page(f"<p>Sponsored content</p><h1>Harbour</h1><p>{PROSE}</p>").sponsored
    assert not page(f"<h1>Harbour</h1><p>{PROSE}</p>").sponsored
    assert page("<div id='root'></div><script src='a.js'></script>").needs_javascript


def test_a_cover_whose_typed_rules_run_into_its_words_still_gives_the_title():
    cover = [
        'Washington, D.C. 20549 #("_" * 9) FORM 10-K #("_" * 9)',
        'Commission file number 001-1 #("_" * 9) Acme Corp',
        "(Exact name of registrant as specified in its charter)",
    ]
    assert read("0001.pdf", pdf("\n\n".join(cover))).title == "Acme Corp Form 10-K"


def test_a_pdf_table_keeps_its_title_unit_headings_and_empty_cells():
    document = read("0001.pdf", filing("Acme Corp", 2024, "1,577"))
    assert document.title == "Acme Corp Form 10-K, December 31, 2024"
    passage = split_passages(document, "document")[-1]
    assert passage.page == 3
    assert passage.text.splitlines() == [
        "Consolidated Statements of Cash Flows",
        "(In millions)",
        "|  | 2024 | 2023 |",
        "| --- | --- | --- |",
        "| Net income | $5,363 | $4,869 |",
        "| Impairment¹ |  | 75 |",
        "| Purchases of property, plant and equipment | (1,577) | (1,373) |",
    ]


def test_pdf_passages_are_whole_sentences_without_running_headers():
    sentences = [
        f"Berth {n * 7} handled considerably more international ships." for n in range(150)
    ]
    layout = '#set page("a6", header: [Port review], numbering: "1")\n#set par(justify: true)\n'
    passages = split_passages(read("a.pdf", pdf(layout + " ".join(sentences))), "document")
    assert passages[-1].page > 3
    assert " ".join(" ".join(passage.text for passage in passages).split()) == " ".join(sentences)
    assert all(p.text.startswith("Berth") and p.text.endswith("ships.") for p in passages)


def test_pdfs_can_be_read_from_many_threads():
    data = filing("Acme Corp", 2024, "1,577")
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: read("a.pdf", data).text, range(40))) == {
            read("a.pdf", data).text
        }


def encrypted_pdf():
    keys = f"/O <{'11' * 32}> /U <{'22' * 32}>"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >> /Root"
    return pdf("Secret").replace(b"/Root", lock.encode())


def swollen_docx():
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(1_000_000))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", lambda: pdf("#rect(fill: black)"), "no text"),
        ("a.png", lambda: b"\x89PNG\r\n" + bytes(99), "broken image"),
        ("a.pdf", lambda: pdf("Hello")[:300], "broken"),
        ("a.pdf", encrypted_pdf, "encrypted"),
        ("a.pdf", lambda: pdf("#for n in range(3001) { pagebreak() }"), "limit of 3,000"),
        ("a.docx", lambda: saved(docx.Document())[:900], "broken"),
        ("a.docx", swollen_docx, "limit of 200 MB"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("a.html", lambda: "<div>" * 5000 + "deep", "nested"),
        ("a.html", lambda: gzip.compress(b"a" * 31_000_000, 1), "limit of 30 MB"),
        ("a.md", lambda: ">" * 500 + " deep", "nested"),
        ("a.txt", lambda: bytes(range(256)) * 9, "not text"),
        ("a.txt", lambda: " \n", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(name, make, reason):
    with pytest.raises(Unreadable, match=reason):
        read(name, make())


PIECES = [*'\n\t |,;"#-1é', "\n\n", "word. ", "<table>", "<tr>", "<td>", "<p>", "<pre>", "<nav>"]
PIECES += ["[E1]", "&#91;E1]", "[E\u200b1]", "\x1b[31m", "&#27;", "\x9b", "\x0c", "---", "⟦0⟧"]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["a.md", "a.txt", "a.csv", "a.html"]))
def test_no_text_gives_a_passage_with_a_key_or_control_code(pieces, name):
    try:
        passages = split_passages(read(name, "".join(pieces)), "web")
    except Unreadable:
        return
    shown = "".join(p.text + p.title + p.heading for p in passages)
    assert not any(forged in shown for forged in ("[E1]", "\x1b", "\x9b", "\u200b"))
