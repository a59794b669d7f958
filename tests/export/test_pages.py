"""PDF and Word, read back as their readers' programs would."""

import io
import re
from dataclasses import replace
from decimal import Decimal

import docx
import pypdfium2
import pytest
from lxml import etree

from deep_inquire import Figure
from deep_inquire.blocks.building import cite, code, formula, heading, line, paragraph, table
from deep_inquire.blocks.reading import stored_blocks
from deep_inquire.errors import RunError
from deep_inquire.export.formats import export
from deep_inquire.export.masthead import language_of
from deep_inquire.types.blocks import Datum, ReportBlock, Span
from tests.export.reports import W, find, office_parts, page, report_of, words

BODY, NOTES = "word/document.xml", "word/footnotes.xml"
MARGIN = 56  # points
ARABIC = "بلغت إيرادات الشركة 520 مليون ريال في عام 2024"


def pages_of(report, cite="simple"):
    return list(pypdfium2.PdfDocument(export(report, "pdf", cite)))


def text_on(sheet):
    return " ".join(sheet.get_textpage().get_text_range().replace("\u2060", "").split())


def box_of(sheet, text):
    """Left and right of where `text` first is."""
    found = sheet.get_textpage()
    start, count = found.search(text).get_next()
    boxes = [found.get_charbox(n) for n in range(start, start + count)]
    return min(box[0] for box in boxes), max(box[2] for box in boxes)


def overflows(sheet):
    found = sheet.get_textpage()
    boxes = [found.get_rect(n) for n in range(found.count_rects())]
    # In some fonts, a line's last space or mark hangs into the margin.
    return any(box[0] < MARGIN - 4 or box[2] > sheet.get_width() - MARGIN + 4 for box in boxes)


def years(count, rows=2):
    cells = [
        [f"Company {r}", *(f"${r}{n:02}.25 billion" for n in range(count))] for r in range(rows)
    ]
    return table(["Name", *(f"FY{2000 + n}" for n in range(count))], cells, "Revenue")


def test_a_source_gets_one_footnote_and_later_citations_refer_to_it():
    said = line("Tides rose ", cite("E2"), ". Ice fell in 2024 ", cite("E1", "E2"), " or so.")
    report = report_of([paragraph(said)], page("Ice"), page("Tides", page=7))

    [sheet] = pages_of(report)
    assert re.search(r"Tides rose\.1 Ice fell in 2024 ?1,2 or so\.", text_on(sheet))
    assert "1 Tides, example.org, p. 7 [1] 2 Ice, example.org [2]" in text_on(sheet)
    parts = office_parts(report)
    notes = {n.get(f"{W}id"): words(n) for n in find(parts[NOTES], "w:footnote[not(@w:type)]")}
    assert [notes[n] for n in find(parts[BODY], "//w:footnoteReference/@w:id")] == [
        "Tides, example.org, p. 7\xa0[1]",
        "Ice, example.org\xa0[2]",
    ]
    [repeat] = find(parts[BODY], "//w:fldSimple")
    name = repeat.get(f"{W}instr").split()[1]
    first = (
        f"//w:bookmarkStart[@w:name='{name}']/following-sibling::w:r[1]/w:footnoteReference/@w:id"
    )
    assert words(repeat) == "1" and notes[find(parts[BODY], first)[0]].startswith("Tides")


@pytest.mark.parametrize(("style", "cited"), [("apa", "(Berg, n.d., p. 7)"), ("ieee", "[1, p. 7]")])
def test_the_other_styles_cite_on_the_line(style, cited):
    source = page("Tides", author="Ada Berg", page=7)
    report = report_of([paragraph("Tides rose ", cite("E1"), ".")], source)
    body = office_parts(report, cite=style)[BODY]
    assert f"Tides rose {cited}." in words(body) and not find(body, "//w:footnoteReference")
    assert f"Tides rose {cited}." in text_on(pages_of(report, style)[0])


def test_the_citations_of_a_table_and_a_chart_stand_under_them():
    rows = [[name, line("412 ", cite(f"E{n % 2 + 1}"))] for n, name in enumerate("XYZ")]
    data = tuple(Datum(series="X", period=str(n), value=Decimal(n), text=str(n)) for n in (1, 2))
    chart = ReportBlock(kind="chart", line=line("Growth ", cite("E2")), data=data)
    report = report_of([table(["", "Cranes"], rows), chart], page("Ice"), page("Tides"))

    shown = text_on(pages_of(report)[0])
    assert re.search(
        r"X 412a Y 412b Z 412a Sources: a ?Ice, example.org \[1]; b ?Tides, example.org \[2]", shown
    )
    assert "Source: Tides, example.org [2]" in shown
    body = office_parts(report)[BODY]
    assert not find(body, "//w:footnoteReference")
    [under] = find(body, "//w:p[.//w:drawing]/following-sibling::w:p[1]")
    assert "Tides, example.org" in words(under)


def test_headings_make_an_outline_and_the_appendix_starts_a_numbered_page():
    blocks = [heading("Answer"), paragraph("Yes."), heading("Detail", 3), paragraph("More.")]
    report = report_of(blocks, appendix=[heading("Figures"), paragraph("None.")])
    outline = [(0, "Answer"), (1, "Detail"), (0, "Working and evidence"), (1, "Figures")]

    document = pypdfium2.PdfDocument(export(report, "pdf"))
    assert [(mark.level, mark.get_title()) for mark in document.get_toc()] == outline
    assert re.fullmatch("Working and evidence .* 2 / 2", text_on(document[1]))
    word = docx.Document(io.BytesIO(export(report, "docx")))
    named = [(p.style.name, p.text) for p in word.paragraphs if p.style.name.startswith("Heading")]
    assert named == [(f"Heading {level + 1}", text) for level, text in outline]
    assert len(word.sections) == 2 and '"PAGE"' in word.sections[1].footer.part.element.xml


def test_word_lists_are_real_and_each_counts_from_its_own_start():
    text = "1. one\n   - inner\n2. two\n\nThen:\n\n1. again"
    parts = office_parts(report_of(stored_blocks(text, {})))
    starts = []
    for item in find(parts[BODY], "//w:p[w:pPr/w:numPr]"):
        [number], [depth] = find(item, ".//w:numId/@w:val"), find(item, ".//w:ilvl/@w:val")
        path = f"w:num[@w:numId={number}]//w:startOverride/@w:val"
        starts.append((words(item), depth, *find(parts["word/numbering.xml"], path)))
    assert starts == [("one", "0", "1"), ("inner", "1"), ("two", "0", "2"), ("again", "0", "1")]


@pytest.mark.parametrize(("columns", "turned", "tables"), [(3, 0, 1), (9, 1, 1), (70, 0, 12)])
def test_a_table_fits_the_page_however_wide(columns, turned, tables):
    report = report_of([years(columns)])
    sheets = pages_of(report)
    assert (sheets[0].get_width() > sheets[0].get_height()) == turned
    assert not any(map(overflows, sheets))
    lines = "".join(sheet.get_textpage().get_text_range() for sheet in sheets)
    assert all(f"$1{n:02}.25 billion" in lines for n in range(columns))
    word = docx.Document(io.BytesIO(export(report, "docx")))
    [section] = word.sections
    room = section.page_width - section.left_margin - section.right_margin
    assert [each.cell(2, 0).text for each in word.tables] == ["Company 1"] * tables
    assert all(sum(column.width for column in each.columns) <= room for each in word.tables)


def test_a_long_table_repeats_its_heading_row_and_its_digits_line_up():
    rows = [["first", "1,888"], ["second", line("77 ", cite("E1", "E2"))], *[["more", "5"]] * 70]
    report = report_of([table(["Day", "Close"], rows)], page("Ice"), page("Tides"))
    sheets = pages_of(report)
    assert text_on(sheets[1]).startswith("Day Close")
    assert box_of(sheets[0], "1,888")[1] == pytest.approx(box_of(sheets[0], "77")[1], abs=2)
    first, second, *_ = find(office_parts(report)[BODY], "//w:tr")
    assert find(first, "w:trPr/w:tblHeader") and not find(second, "w:trPr/w:tblHeader")
    assert find(second, "w:tc[2]//w:jc/@w:val") == ["right"]


def test_nothing_runs_off_the_page_or_is_lost():
    cells = [["Z" * 200, "word " * 1500 + "END"]]
    wide = formula(" + ".join(["391{,}035"] * 30)), formula(rf"\frac{{{'1 + ' * 90}1}}{{2}}")
    url = f"https://example.org/{'7' * 200}/{'0' * 200}"
    blocks = [
        paragraph("x" * 400, " ", Span(url, href=url)),
        code("y" * 400),
        *wide,
        table(["a", "b"], cells),
    ]
    sheets = pages_of(report_of(blocks, question="Why? " * 200))
    assert not any(map(overflows, sheets))
    shown = "".join(map(text_on, sheets))
    assert shown.count("word") == 1500 and "END" in shown


def test_changes_are_tracked_in_word_and_coloured_in_pdf():
    said = line(
        "We face ", Span("some", change="removed"), Span("intense", change="added"), " risk"
    )
    report = report_of([paragraph(said), paragraph(Span("Gone.", change="removed"))])
    body = office_parts(report)[BODY]
    assert find(body, "//w:ins//w:t/text()") == ["intense"]
    assert find(body, "//w:del//w:delText/text()") == ["some", "Gone."]
    assert len(find(body, "//w:pPr/w:rPr/w:del")) == 1  # accepting it leaves no empty line
    picture = pages_of(report)[0].render(scale=2).to_pil().convert("RGB")
    colours = {colour for _, colour in picture.getcolors(10**6)}
    assert {(0x14, 0x6C, 0x2E), (0xB3, 0x26, 0x1E)} <= colours


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ARABIC, "ar"),
        ("הכנסות החברה עלו בשנה האחרונה", "he"),
        ("درآمد شرکت در سال گذشته افزایش یافت", "fa"),
        ("کمپنی کی آمدنی گزشتہ سال بڑھ گئی ہے", "ur"),
        ("회사의 매출이 증가했습니다", "ko"),
        ("Виручка компанії зросла", "uk"),
        ("公司收入增长了", "zh"),
        ("The company calls itself نورفيك in the filings of its home market", "en"),
    ],
)
def test_the_language_is_that_of_the_prose_and_not_of_the_english_headings(text, language):
    assert language_of(report_of([heading("Answer"), paragraph(text)], question=text)) == language


def test_each_paragraph_and_table_runs_in_its_own_direction():
    grid = table(["الشركة", "2024"], [["نورفيك", "-6.7%"]])
    blocks = [paragraph(f"Nvidia Corp {ARABIC}"), paragraph("Plain English."), grid]
    report = report_of(blocks, question=ARABIC)

    data = export(report, "pdf")
    [sheet] = pypdfium2.PdfDocument(data)
    assert re.search(rb"/Lang ?\(ar\)", data)
    assert box_of(sheet, "Corp")[1] > 500 > 100 > box_of(sheet, "Plain")[0]
    assert box_of(sheet, "6.7")[1] < sheet.get_width() * 0.6
    parts = office_parts(report)
    arabic, english = find(parts[BODY], "//w:body/w:p[w:pPr/w:pStyle/@w:val='Normal']")
    assert find(arabic, "w:pPr/w:bidi") and not find(english, ".//w:bidi|.//w:rtl")
    assert find(arabic, "w:r[not(w:rPr/w:rtl)]/w:t/text()") == ["Nvidia Corp"]
    assert find(parts[BODY], "//w:tblPr/w:bidiVisual")
    assert "-6.7%" in find(parts[BODY], "//w:tc/w:p[not(w:pPr/w:bidi)]//w:t/text()")
    assert find(parts["word/styles.xml"], "//w:docDefaults//w:lang/@w:bidi") == ["ar-SA"]


def test_a_letter_that_no_font_has_is_an_error_that_names_its_script():
    with pytest.raises(RunError, match="No installed font has the Cypro letters"):
        export(report_of([paragraph("\U00012f90\U00012f91")]), "pdf")


@pytest.mark.parametrize("style", ["simple", "apa", "ieee"])
def test_a_file_is_named_and_its_path_is_nowhere(style):
    url = "file:///srv/private/my%20plan.pdf"
    figure = Figure(id="a", key="F1", value=Decimal(1), unit="", entity="Acme", metric="m", url=url)
    stored = stored_blocks(f"From [the plan]({url})", {})
    blocks = [paragraph("x", cite("E1", "F1")), *stored]
    source = page("", url=url, origin="document")
    report = report_of(blocks, source, figures=[replace(figure, origin="document")])
    shown = [export(report, format, style).decode() for format in ("md", "csv", "bibtex")]
    shown.append(text_on(pages_of(report, style)[0]))
    for format in ("docx", "xlsx"):
        parts = office_parts(report, format, style).values()
        shown.append("".join(etree.tostring(part, encoding="unicode") for part in parts))
    assert all("my plan.pdf" in text and "private" not in text for text in shown)


def test_any_text_stays_text_wherever_it_stands():
    odd = '"]) #panic() </w:t>&amp; \\ $x$ <note-1> @a \x00\x1b\ud800\uffff //'
    spans = (Span(odd), Span(odd, href=f"https://example.org/{odd[:30]}", change="added"))
    blocks = [
        heading(odd),
        paragraph(spans, cite("E1")),
        code(odd),
        table([spans], [[spans]], spans),
    ]
    report = report_of(blocks, page(odd, url="https://example.org", author=odd), question=odd)
    for style in ("simple", "apa"):
        assert words(office_parts(report, cite=style)[BODY]).count("#panic() </w:t>&amp;") >= 11
        assert "".join(map(text_on, pages_of(report, style))).count("#panic() </w:t>") >= 11


def test_a_report_with_nothing_in_it_has_its_title_and_status():
    report = replace(report_of([]), status="failed", reason="No network")
    assert "failed: No network" in text_on(pages_of(report)[0])
    assert "failed: No network" in words(office_parts(report)[BODY])


def test_a_problem_with_a_file_gives_no_path():
    problem = "Skipped file:///srv/private/plan.pdf: broken"
    report = replace(report_of(stored_blocks(problem, {})), status="partial", reason=problem)
    for shown in (text_on(pages_of(report)[0]), words(office_parts(report)[BODY])):
        assert shown.count("Skipped plan.pdf: broken") == 2


def test_a_footnote_opens_its_source_at_the_page():
    source = page("Tides", url="https://example.org/tides.pdf", page=7)
    parts = office_parts(report_of([paragraph("Tides rose ", cite("E1"))], source))
    [link] = parts["word/_rels/footnotes.xml.rels"]
    assert link.get("Target") == "https://example.org/tides.pdf#page=7"
