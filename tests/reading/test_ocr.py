import io
import json
import subprocess
import sys
from dataclasses import replace

import pypdfium2
import pytest
from PIL import Image

from deep_inquire import research
from deep_inquire.cli.printed_figures import figure_rows
from deep_inquire.memory.forgetting.caches import our_caches
from deep_inquire.processor.extract import Ocr, Unreadable, extract
from deep_inquire.processor.extract.document import Document
from deep_inquire.processor.extract.ocr import is_installed
from deep_inquire.types.documents import Paragraph, Scan, Table
from tests.reading.drawn import SCAN, drawn, rows, text
from tests.reading.files import read

needs_ocr = pytest.mark.skipif(not is_installed(), reason="the ocr extra is not installed")

STATEMENT = text(20, 25, "Norvik statement of income (in millions)") + rows(
    45,
    (20, 170, 230),
    ("", "2024", "2023"),
    ("Revenue", "$1,250", "$1,100"),
    ("Cost of sales", "(730)", "(680)"),
    ("Gross profit", "520", "420"),
)


def scanned(page, kind="PDF", turn=0.0):
    picture = pypdfium2.PdfDocument(drawn(page))[0].render(scale=200 / 72).to_pil()
    picture = picture.crop((0, 0, 1000, 300)).convert("L")
    picture = picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    picture.save(file := io.BytesIO(), kind, resolution=200)
    return file.getvalue()


def without_the_extra(*arguments):
    program = "import sys; sys.modules['rapidocr'] = None; import deep_inquire.__main__"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def checked(*body, unsure=(), header=("", "2024", "2023")):
    table = Table(header, body, ("$ in millions",), scan=Scan(unsure))
    return {row["printed"]: row for row in figure_rows(Document(blocks=(table,)))}


def doubted(figures):
    return {printed for printed, row in figures.items() if row["doubt"]}


def test_without_the_extra_the_message_says_how_to_install_it(tmp_path):
    (file := tmp_path / "page.png").write_bytes(scanned(STATEMENT, "PNG"))
    result = without_the_extra("read", file)
    assert result.returncode == 1
    assert "would need OCR: install it with pip install '.[ocr]'" in result.stderr


@needs_ocr
def test_a_scan_is_read_again_with_the_extra_and_its_figures_say_how(cli, tmp_path, home):
    (file := tmp_path / "scan.pdf").write_bytes(scanned(STATEMENT, turn=1.5))
    assert "would need OCR" in without_the_extra("find", "revenue", "--docs", file).stderr
    question = "What was Norvik's gross margin in 2024?"
    report = research(question, docs=[str(file)], no_web=True)
    assert "41.6%" in report.markdown
    assert report.evidence[0].title == "Norvik statement of income (in millions)"
    assert all("; read by OCR" in figure.note for figure in report.figures)

    (kept,) = (path for path in our_caches(home) if path.parent.name == "ocr")
    written = kept.stat().st_mtime_ns
    result = cli("read", file, "--figures", "--json")
    assert "Read by OCR: p. 1" in result.stderr
    figures = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["value"] // 10**6 for row in figures] == [1250, 1100, -730, -680, 520, 420]
    assert {row["note"] for row in figures} == {"read by OCR, and its column adds up"}
    assert kept.stat().st_mtime_ns == written


@needs_ocr
def test_an_image_on_its_side_is_set_upright_and_its_dashes_are_found():
    page = STATEMENT.replace(text(230, 73, "(680)"), "236 721 10 0.7 re f ")
    (table,) = (b for b in read("a.jpg", scanned(page, "JPEG", 90)).blocks if isinstance(b, Table))
    assert table.rows[:2] == (("Revenue", "$1,250", "$1,100"), ("Cost of sales", "(730)", "—"))


@needs_ocr
def test_pages_past_the_limit_are_named():
    file = drawn(text(72, 100, "A lease."), *[SCAN] * 3)
    assert extract(file, url="file:///a.pdf", ocr=Ocr(pages_left=1)).unread == (
        "p. 2 may be scanned, but OCR found no text there; "
        "pp. 3-4 may be scanned, but OCR reads at most 50 pages of a file: split it"
    )


@needs_ocr
def test_an_image_past_the_limit_is_refused():
    Image.new("1", (9000, 9000)).save(file := io.BytesIO(), "PNG")
    with pytest.raises(Unreadable, match="limit of 80 million pixels"):
        read("a.png", file.getvalue())


def seen(*lines):
    """A page as the models might see it: each line is (left, top, words)."""
    import numpy

    from deep_inquire.processor.extract.ocr.models import Run
    from deep_inquire.processor.extract.ocr.page import read_page

    runs = []
    for x, y, words in lines:
        places = [(n + 0.5) / len(words) for n, letter in enumerate(words) if letter != " "]
        right = x + 10 * len(words)
        corners = [[x, y], [right, y], [right, y + 30], [x, y + 30]]
        runs.append(Run(words, corners, places, [1.0] * len(places)))
    page = read_page(numpy.full((900, 1700), 255, "uint8"), runs, 200 / 72)
    return [line.text for line in page.lines], page.scan.unsure


@needs_ocr
def test_commas_that_lost_their_tails_are_restored_and_true_decimals_stay():
    body = [("Sales", "1,250", "1,100"), ("Assets", "5.794", "12.040")]
    body += [("Debt", "3 298", "310"), ("Dividend", "1.125", "1.075")]
    cells = ((400 * c, 40 * r, cell) for r, row in enumerate(body) for c, cell in enumerate(row))
    lines, unsure = seen(*cells)
    assert lines[1:] == ["Assets 5,794 12,040", "Debt 3,298 310", "Dividend 1.125 1.075"]
    assert unsure == ("5,794", "12,040", "3,298")


@needs_ocr
def test_prose_in_columns_is_read_a_column_at_a_time():
    sides = {100: "left", 900: "right"}
    words = "{} column of running text in its line {}".format
    lines, _ = seen(*((x, 40 * n, words(side, n)) for n in range(5) for x, side in sides.items()))
    assert lines == [words(side, n) for side in sides.values() for n in range(5)]


def test_text_that_a_scanner_laid_over_its_picture_is_marked_too():
    words = "Sales were $412 million in the year, and the lease has ten more years to run."
    page = SCAN + rows(100, (72,), *[(words,)] * 5).replace("BT ", "BT 3 Tr ")
    assert {row["note"] for row in figure_rows(read("a.pdf", drawn(page)))} == {"read by OCR"}
    visible = drawn(page.replace("3 Tr ", ""))
    assert {row["note"] for row in figure_rows(read("a.pdf", visible))} == {None}


def test_one_misread_digit_puts_its_sum_in_doubt_and_no_other():
    figures = checked(
        ("Cash", "1,204", "1,011"),
        ("Stock", "388", "342"),  # 383 on the page
        ("Current assets", "1,587", "1,353"),
        ("Plant", "2,113", "2,047"),
        ("Total assets", "3,700", "3,400"),
    )
    assert doubted(figures) == {"1,204", "388"}
    assert figures["388"]["doubt"] == "“Current assets” reads 1,587, but its rows come to 1,592"


def test_a_sum_clears_an_unsure_figure_and_one_outside_any_sum_stays_flagged():
    body = [("Revenue", "1,250", "1,100"), ("Cost of sales", "731", "682")]
    body += [("Gross profit", "519", "418"), ("Backlog", "905", "870")]
    figures = checked(*body, unsure=("731", "905"))
    assert doubted(figures) == {"905"}
    assert figures["870"]["note"] == "read by OCR"


def test_round_figures_show_a_sum_as_well():
    body = [("Revenue", "1,250", "1,100"), ("Cost of sales", "(780)", "(680)")]
    assert doubted(checked(*body, ("Gross profit", "520", "420"))) == {"1,250", "(780)", "520"}


def test_a_single_column_is_held_against_its_named_total():
    body = [("Cash", "1,204"), ("Stock", "388"), ("Total", "1,587")]
    assert doubted(checked(*body, header=("", "2024"))) == {"1,204", "388", "1,587"}


def test_an_amount_that_may_have_a_point_for_its_comma_has_no_value():
    figures = checked(("Cash", "1.204", "1.011"), ("Debt", "2,300", "2,100"))
    assert (figures["1.204"]["value"], figures["2,300"]["value"]) == (None, 2_300_000_000)


def test_an_unsure_number_in_prose_is_flagged():
    sentence = Paragraph("Sales were $412 million, and costs were $300 million.")
    figures = figure_rows(Document(blocks=(replace(sentence, scan=Scan(("412",))),)))
    assert [row["doubt"] for row in figures] == ["OCR was not sure of it", None]
