import io
import zipfile
from datetime import date, datetime

import docx
import pytest

from tests.reading.files import case, read, saved

RAISED = '<vertAlign val="superscript"/>'


def word(body, **parts):
    def relations(targets):
        listed = (f'<Relationship Id="{k}" Type="x/{k}" Target="{t}"/>' for k, t in targets.items())
        return f"<Relationships>{''.join(listed)}</Relationships>"

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr("_rels/.rels", relations({"officeDocument": "word/document.xml"}))
        file.writestr("word/_rels/document.xml.rels", relations({k: f"{k}.xml" for k in parts}))
        for name, content in {"document": f"<body>{body}</body>", **parts}.items():
            file.writestr(f"word/{name}.xml", f"<{name}>{content}</{name}>")
    return read("a.docx", buffer.getvalue())


def r(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def p(*runs, look=""):
    return f"<p><pPr>{look}</pPr>{''.join(x if x[:1] == '<' else r(x) for x in runs)}</p>"


def cell(*lines, look=""):
    return f"<tc><tcPr>{look}</tcPr>{''.join(map(p, lines))}</tc>"


def table(*rows):
    cells = ("".join(x if x[:1] == "<" else cell(x) for x in row) for row in rows)
    return f"<tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl>"


def lines(document):
    return document.text.split("\n\n")


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("superscript.docx", "| Revenue | 412¹ | 388 |"),
        ("superscript.docx", "a store count of 250² across"),
        ("strike.docx", "fee is $75,000, payable in advance.\n\nThe supplier shall be liable"),
        ("hyphen.docx", "was -3.5%, and the plan is for 10-15 new"),
        ("control.docx", "| Revenue | 412 | 388 |"),
        ("numbered.docx", "month.\n\n2. Either party"),
        ("equation.docx", "The discount rate is r=8.5%."),
        ("strict.docx", "Norvik revenue was $412 million in 2024."),
    ],
)
def test_a_saved_file_reads_as_word_shows_it(name, right):
    assert right in case(name).text


@pytest.mark.parametrize(
    ("runs", "right"),
    [
        (["412", r("(", RAISED), r("1)", RAISED)], "412⁽¹⁾"),
        (["412", r("1", '<rStyle val="Mark"/>')], "412¹"),
        (["412", r("1", '<position val="6"/>')], "412¹"),
        (["1", r("st", RAISED), " CO", r("2", '<vertAlign val="subscript"/>')], "1st CO2"),
        ([r("90", "<dstrike/>"), r("75", '<strike val="0"/>')], "75"),
        ([f"<del>{r('90')}<r><noBreakHyphen/></r></del><ins>{r('75')}</ins>"], "75"),
        (['<r><sym font="Symbol" char="F02D"/></r>', "3.5%"], "−3.5%"),
        (["140", "<r><br/></r>", "620", "<r><tab/></r>", "7"], "140; 620; 7"),
        (
            [f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{r('0')}</sdtContent></sdt>", "x"],
            "x",
        ),
        (
            [
                f'<r><fldChar fldCharType="begin"/></r>{r("IF 9")}'
                f'<r><fldChar fldCharType="separate"/></r>{r("4")}'
                '<r><fldChar fldCharType="end"/></r>'
            ],
            "4",
        ),
        ([f"<oMath>{r(3)}<f><num>{r(1)}</num><den>{r('n+2')}</den></f></oMath>"], "3 1/(n+2)"),
        ([f"<oMath><sSup><e>{r(10)}</e><sup>{r(6)}</sup></sSup></oMath>"], "10⁶"),
    ],
)
def test_runs_never_change_a_number(runs, right):
    styles = (
        f'<style styleId="Base"><rPr>{RAISED}</rPr></style>'
        '<style styleId="Mark"><basedOn val="Base"/></style>'
    )
    assert word(p(*runs), styles=styles).text == right


def test_hidden_text_is_left_out_and_named():
    document = word(p("Fee: ", r("90 ", "<vanish/>"), "75"))
    assert (document.text, document.unread) == ("Fee: 75", "its hidden text went unread")


def test_clauses_are_counted_by_level_without_those_that_were_deleted():
    def clause(text, level, listing=1, look=""):
        return p(text, look=f'<numPr><ilvl val="{level}"/><numId val="{listing}"/></numPr>{look}')

    levels = "".join(
        f'<lvl ilvl="{n}"><start val="1"/><numFmt val="{style}"/><lvlText val="{text}"/></lvl>'
        for n, (style, text) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1(%2)")])
    )
    numbering = (
        f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/>'
        '<lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>'
    )
    body = [clause("A", 0), clause("B", 1), clause("<del/>", 1, look="<rPr><del/></rPr>")]
    body += [clause("C", 1), clause("D", 0), clause("E", 1), clause("F", 0, 2), clause("G", 0, 0)]
    right = ["I. A", "I(a) B", "I(b) C", "II. D", "II(a) E", "IX. F", "G"]
    assert lines(word("".join(body), numbering=numbering)) == right


def test_notes_comments_and_text_boxes_follow_their_paragraph():
    box = f"<txbxContent>{p('5 ships')}</txbxContent>"
    document = word(
        p(
            "Sales were 412",
            '<r><footnoteReference id="7"/></r><r><footnoteReference id="8"/></r>',
            f"<r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback>"
            '</AlternateContent></r><r><commentReference id="7"/></r>',
        )
        + p("Next", '<r><endnoteReference id="7"/></r>'),
        footnotes=f'<footnote id="7">{p("Net.")}</footnote><footnote id="8">{p("9")}</footnote>',
        endnotes=f'<endnote id="7">{p("Last.")}</endnote>',
        comments=f'<comment id="7" author="Ada">{p("Sure?")}</comment>',
    )
    assert lines(document) == [
        *("Sales were 412¹˒²", "¹ Net.", "² 9", "5 ships", "Comment by Ada: Sure?"),
        *("Next i", "i Last."),
    ]


def test_a_merged_label_covers_its_rows_and_a_deleted_row_is_gone():
    [found] = word(
        table(
            ["Company", "Year", "Berths"],
            [cell("Bolt", look='<vMerge val="restart"/>'), "2023", cell("140", "620")],
            [cell(look="<vMerge/>"), "2024", "90"],
            ["<trPr><del/></trPr>", "Acme", "2024", "1"],
        )
    ).blocks
    assert found.rows == (("Bolt", "2023", "140; 620"), ("Bolt", "2024", "90"))


def test_a_table_inside_a_cell_stays_a_table():
    inner = table(["Item", "2024"], ["Revenue", "412"])
    assert word(table([f"<tc>{inner}</tc>"])).blocks[0].rows == (("Revenue", "412"),)


def test_details_are_the_authors_and_not_a_templates():
    file = docx.Document()
    file.add_heading("Port", 0)
    document = read("a.docx", saved(file))
    assert (document.title, document.author, document.date) == ("Port", "", None)
    file.core_properties.author, file.core_properties.created = "Ada", datetime(2024, 3, 5)
    document = read("a.docx", saved(file))
    assert (document.author, document.date) == ("Ada", date(2024, 3, 5))
