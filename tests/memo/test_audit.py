import gzip
import io
import json
import zipfile
from pathlib import Path

import docx
import pytest
import typst
from lxml import etree

from deep_inquire import RunError, UsageError, check_memo
from deep_inquire.verify.audit.links import read_report
from tests.memo.papers import RELEASE, SECOND_QUARTER, annual_report, write_memo, write_reports
from tests.servers.sec import SecServer

CASES = Path(__file__).parent / "cases"
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def outcomes(text, name="memo.md", docs=None):
    Path(name).write_bytes(gzip.compress(text.encode()) if ".gz" in name else text.encode())
    audit = check_memo(name, docs=docs or write_reports(), no_web=True)
    return [(one.outcome, one.right) if one.right else one.outcome for one in audit.statements]


def commented(path):
    """The text under each comment, with the comment."""
    document = docx.Document(path)
    under, inside = {}, set()
    for element in document.element.body.iter():
        if element.tag == f"{W}commentRangeStart":
            inside.add(int(element.get(f"{W}id")))
        elif element.tag == f"{W}commentRangeEnd":
            inside.remove(int(element.get(f"{W}id")))
        elif element.tag in (f"{W}t", f"{W}footnoteReference"):
            for number in inside:
                under[number] = under.get(number, "") + (element.text or "")
            if element.tag != f"{W}t":
                under |= {number: f"{under[number]}[note]" for number in inside}
    return [(under[comment.comment_id], comment.text) for comment in document.comments]


def looks(path):
    return [
        (letter, run.bold, paragraph.style.name)
        for paragraph in docx.Document(path).paragraphs
        for run in paragraph.runs
        for letter in run.text
    ]


def test_a_word_memo_comes_back_with_a_comment_on_each_problem(cli):
    before = Path(write_memo()).read_bytes()
    result = cli("check", "memo.docx", "--docs", write_reports(), "-o", "out.docx", "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["outcome"] for row in rows] == [
        *("confirmed", "contradicted", "recomputed", "opinion"),
        *("confirmed", "contradicted", "opinion", "not_found"),
    ]
    assert (rows[5]["claim"], rows[5]["right"]) == ("Revenue, FY2025: 480", "$520 million")
    assert result.returncode == 5
    comments = commented("out.docx")
    under = [text for text, _ in comments]
    assert under == ["Net income was $55 million", "480", "It runs 14 <b>&amp; berths."]
    assert "$61 million" in comments[0][1]
    assert "Source: Norvik" in comments[0][1]
    cells = docx.Document("out.docx").tables[0].rows[1].cells
    assert ["commentRangeStart" in cell._tc.xml for cell in cells] == [False, False, True, False]
    assert looks("out.docx") == looks("memo.docx")
    assert Path("memo.docx").read_bytes() == before
    # Its comments are not the author's statements.
    assert len(check_memo("out.docx", docs="filings").statements) == len(rows)


def test_a_footnote_is_checked_and_commented_at_its_mark():
    memo = docx.Document()
    memo.add_heading("Norvik FY2025", 1)
    paragraph = memo.add_paragraph("Revenue was $520 million.")
    etree.SubElement(paragraph.add_run()._r, f"{W}footnoteReference", {f"{W}id": "2"})
    paragraph.add_run(" Revenue was $480 million.")
    memo.save(plain := io.BytesIO())
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f'<Relationship Id="n" Type="{kind}" Target="footnotes.xml"/></Relationships>'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile("memo.docx", "w") as new:
        for name in old.namelist():
            part = old.read(name)
            is_listing = name == "word/_rels/document.xml.rels"
            new.writestr(
                name, part.replace(b"</Relationships>", link.encode()) if is_listing else part
            )
        new.writestr(
            "word/footnotes.xml",
            f'<w:footnotes xmlns:w="{W[1:-1]}"><w:footnote w:id="2"><w:p><w:r>'
            "<w:t>Net income was $75 million.</w:t></w:r></w:p></w:footnote></w:footnotes>",
        )
    audit = check_memo("memo.docx", docs=write_reports(), output="out.docx")
    assert [one.right for one in audit.statements] == [None, "$520 million", "$61 million"]
    assert [text for text, _ in commented("out.docx")] == ["Revenue was $480 million.", "[note]"]
    assert commented("out.docx")[1][1].startswith("On “Net income was $75 million.”")


@pytest.mark.parametrize("name", ["memo.md", "memo.txt", "MEMO.MD.gz"])
def test_headings_give_the_company_and_the_period(name):
    memo = (
        "# Ports in FY2024\n\n## Norvik\n\nRevenue was $480 million. Net income was $97 million."
        "\n\n## Talmar\n\nRevenue was $910 million. Norvik's net income was $61 million in 2025."
    )
    assert outcomes(memo, name) == [
        *("confirmed", ("contradicted", "$55 million")),
        *(("contradicted", "$870 million"), "confirmed"),
    ]


def test_a_paragraph_that_turns_to_another_year_is_not_called_wrong_on_turning_back():
    memo = (
        "# Norvik FY2025\n\nIn 2024 revenue was $480 million. Net income was $55 million. "
        "Revenue is $520 million."
    )
    assert outcomes(memo) == ["confirmed", "confirmed", "not_found"]


def test_a_line_that_leads_in_to_a_list_gives_its_period():
    memo = "# Norvik FY2025\n\nFor 2024:\n\n- Revenue: $480 million\n\n- Net income: $50 million"
    assert outcomes(memo) == ["confirmed", ("contradicted", "$55 million")]


def test_a_pdf_memo_is_read():
    typst.compile(b"= Norvik FY2025\nNet income was \\$55 million.", output="memo.pdf")
    assert [one.right for one in check_memo("memo.pdf", docs=write_reports()).errors] == [
        "$61 million"
    ]


def test_with_a_model_the_judge_reads_what_code_cannot(rig):
    Path("memo.md").write_text("# Norvik FY2025\n\nIt files an annual report.")
    [statement] = check_memo("memo.md", docs=write_reports()).statements
    assert statement.method == "judge"


def test_a_real_memo_against_a_whole_annual_report(data):
    report = data / "filings" / "pdfs" / "NIKE_2023_10K.pdf"
    audit = check_memo(CASES / "nike-memo.docx", docs=report, output="out.docx")
    assert {one.id: one.right for one in audit.errors} == {
        7: "8%",
        9: "$2,283 million",
        15: "rose from $8,420 million to $8,454 million",
        17: "$4,060 million",
        18: "27%",
        19: "Higher NIKE Brand full-price ASP",
    }
    *true, last = (one.outcome for one in audit.statements if not one.is_error)
    assert (len(true), set(true), last) == (13, {"confirmed", "recomputed", "in_part"}, "opinion")
    comments = commented("out.docx")
    assert [text for text, _ in comments] == [one.claim for one in audit.errors]
    assert all(", page " in comment for _, comment in comments)


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("Net income was $61 million, up on last year.", "confirmed"),
        ("Net income was $61 million, slightly lower than a year ago.", "contradicted"),
        ("Net income was $61 million, about 12% of revenue.", "recomputed"),
        ("Net income was a record $61 million on strong demand.", "in_part"),
        ("Yards in Chile built 50% of its hulls.", "contradicted"),
        ("Yards in Chile built 30% of its hulls.", "confirmed"),
        ("Yards in Chile built 50% of its engines.", "not_found"),
        ("Gross margin was helped by lower steel costs.", "contradicted"),
        ("Gross margin was helped by lower fuel costs.", "not_found"),
        ("Gross margin was helped by lower cash taxes.", "not_found"),
        ("Gross margin in 2023 was helped by lower steel costs.", "not_found"),
    ],
)
def test_lists_shares_and_directions_are_read(sentence, outcome):
    docs = write_reports()
    with Path("filings/norvik.md").open("a") as report:
        report.write(
            "\n## Review\n\nYards in Peru, Chile and Cuba built 50%, 30% and 15% of our hulls, "
            "respectively. Gross margin was hurt by higher steel costs and higher fuel costs. "
            "Fuel costs fell late in the year. We had higher cash tax penalties.\n"
        )
    Path("memo.md").write_text(f"# Norvik FY2025\n\n{sentence}")
    assert [one.outcome for one in check_memo("memo.md", docs=docs).statements] == [outcome]


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("The filing does not give revenue.", ("contradicted", "$520 million")),
        ("Norvik's 10-K does not disclose net income for 2024.", ("contradicted", "$55 million")),
        ("The earnings release does not give revenue.", "not_found"),
        ("The filing does not give revenue for 2023.", "not_found"),
        ("The filing does not give revenue by region.", "not_found"),
    ],
)
def test_a_claim_of_absence_is_checked(sentence, outcome):
    assert outcomes(f"# Norvik FY2025\n\n{sentence}") == [outcome]


def test_a_side_table_does_not_overrule_the_statements_line():
    docs = write_reports()
    with Path("filings/norvik.md").open("a") as report:
        report.write(
            "| Marketing and sales | $90 | $100 |\n\n## Notes\n\nShare-based pay expense was as "
            "follows (in millions):\n\n| | 2025 | 2024 |\n|---|---|---|\n"
            "| Marketing and sales | $8 | $5 |\n| Research | $4 | $3 |\n"
        )
    memo = "# Norvik FY2025\n\nMarketing and sales fell 10%."
    assert outcomes(memo, docs=docs) == ["recomputed"]


def test_the_sentence_above_a_table_is_not_held_against_its_rows():
    table = "| $ millions | FY2025 |\n|---|---|\n| Revenue | 520 |"
    memo = f"# Norvik FY2025\n\nWe like the yards, and our price target is $140.\n\n{table}"
    assert outcomes(memo) == ["opinion", "confirmed"]


def test_the_summary_says_where_only_the_figures_were_checked(cli):
    memo = "# Norvik FY2025\n\nRevenue was a disappointing $520 million."
    result = cli("check", "-", "--docs", write_reports(), input=memo)
    assert "Its other words were not checked" in result.stdout


def test_a_memo_in_the_folder_of_its_sources_does_not_confirm_itself():
    memo = write_memo(f"{write_reports()}/memo.docx")
    first = check_memo(memo, docs="filings", output="filings/checked.docx")
    again = check_memo(memo, docs="filings")
    assert (len(first.errors), again.statements) == (2, first.statements)
    assert len(again.notes) == 2


def test_another_companys_documents_settle_nothing():
    assert outcomes("# Apple FY2025\n\nRevenue was $520 million.") == ["not_found"]


def test_a_recast_figure_is_superseded():
    docs = write_reports()
    Path("filings/old.md").write_text(annual_report("Norvik", 2024, (495, 450), (55, 50)))
    memo = "Norvik's revenue was $495 million in 2024. Norvik's net income was $55 million in 2024."
    assert outcomes(memo, docs=docs) == [("superseded", "$480 million"), "confirmed"]


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("We model revenue of $600 million.", "opinion"),
        ("Our FY26 revenue estimate is $600 million.", "opinion"),
        ("A $140 price target is fair.", "opinion"),
        ("We think revenue could be $600 million.", "opinion"),
        ("We like the shares.", "opinion"),
        ("Revenue: $520", "not_found"),
        ("Therefore, revenue was $520 million.", "confirmed"),
        ("It has 14 berths, which suggests strength.", "not_found"),
        ("Revenue = $61 million + $459 million = $520 million", "not_found"),
        ("Revenue was $530 million, and we expect more.", ("contradicted", "$520 million")),
    ],
)
def test_the_authors_own_figures_are_no_errors(sentence, outcome):
    assert outcomes(f"# Norvik FY2025\n\n{sentence}") == [outcome]


@pytest.mark.parametrize(
    ("sentence", "status"),
    [("We like it.", 0), ("It has 14 berths.", 6), ("Net income was $70 million.", 5)],
)
def test_the_exit_status_tells_an_error_from_what_was_not_found(cli, sentence, status):
    memo = f"# Norvik FY2025\n\nRevenue was $520 million. {sentence}"
    result = cli("check", "-", "--docs", write_reports(), input=memo)
    assert result.returncode == status
    assert (result.stdout.index(sentence) < result.stdout.index("Revenue was")) == bool(status)


@pytest.mark.parametrize(
    ("memo", "output", "cause"),
    [
        ("memo.docx", "memo.docx", "never overwritten"),
        ("memo.docx", "link.docx", "never overwritten"),
        ("memo.docx", "out.pdf", "end out.pdf in .docx"),
        ("memo.docx", "none/out.docx", "there is no folder"),
        ("filings/norvik.md", "out.docx", "Only a Word memo"),
        ("locked.docx", "out.docx", "encrypted"),
        ("cut.docx", "out.docx", "broken"),
    ],
)
def test_bad_input_is_refused_with_its_cause(memo, output, cause):
    before = Path(write_memo()).read_bytes()
    Path("link.docx").symlink_to("memo.docx")
    Path("locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    Path("cut.docx").write_bytes(before[:3000])
    with pytest.raises(UsageError, match=cause):
        check_memo(memo, docs=write_reports(), output=output)
    assert Path("memo.docx").read_bytes() == before
    assert not Path("out.docx").exists()


def test_with_no_sources_the_companys_filing_is_fetched(monkeypatch):
    Path("memo.md").write_text(
        "# Acme FY2023\n\nRevenue was $620 million. Net income was $70 million."
    )
    Path("nobody.md").write_text("Revenue was $620 million.")
    recent = {
        "accessionNumber": ["0000000001-25-000002", "0000000001-24-000001"],
        "form": ["10-K", "10-K"],
        "filingDate": ["2025-02-04", "2024-02-04"],
        "reportDate": ["2024-12-31", "2023-12-31"],
        "primaryDocument": ["new.md", "old.md"],
    }
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        with pytest.raises(UsageError, match="names no company"):
            check_memo("nobody.md")
        with pytest.raises(RunError, match="No filing of Acme"):
            check_memo("memo.md")
        sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
        report = annual_report("Acme", 2023, (620, 460), (62, 46))
        sec.replies["/Archives/edgar/data/1/000000000124000001/old.md"] = report.encode()
        audit = check_memo("memo.md")
    found = [(one.outcome, one.right) for one in audit.statements]
    assert found == [("confirmed", None), ("contradicted", "$62 million")]


def test_a_memo_on_a_quarter_is_held_against_that_quarters_report_and_release(monkeypatch):
    Path("memo.md").write_text(
        "# Acme Q2 2024\n\nRevenue was $190 million. Net income was $18 million. "
        "Adjusted EBITDA was $44 million."
    )
    recent = {
        "accessionNumber": [f"0000000001-24-00000{n}" for n in (3, 2, 1)],
        "form": ["10-Q", "8-K", "10-Q"],
        "items": ["", "2.02,9.01", ""],
        "filingDate": ["2024-08-04", "2024-07-25", "2024-05-05"],
        "reportDate": ["2024-06-30", "2024-07-25", "2024-03-31"],
        "primaryDocument": ["second.md", "release.md", "first.md"],
    }
    archive = "/Archives/edgar/data/1/00000000012400000"
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
        sec.replies[f"{archive}3/second.md"] = SECOND_QUARTER.encode()
        sec.replies[f"{archive}2/release.md"] = RELEASE.encode()
        audit = check_memo("memo.md")
    found = [(one.outcome, one.right) for one in audit.statements]
    assert found == [("confirmed", None), ("contradicted", "$19 million"), ("confirmed", None)]
    assert (len(audit.sources), audit.notes) == (2, ())


@pytest.mark.parametrize("mark", ["[2]", "【2】", "【2†source】"])
@pytest.mark.parametrize(
    "sources",
    [
        "## Sources\n\n1. Berths\n   http://h/a\n2. Staff\n   http://h/b\n",
        "References:\n[1] Berths, with no address\n\n[2] Staff, 2025\nURL: http://h/b\n",
        "**Sources**\n\n- 【1】 http://h/a\n- 【2】 [Staff](http://h/b)\n",
    ],
)
def test_a_source_list_is_read_as_other_tools_write_it(mark, sources):
    report = read_report(f"It employs 310 people.{mark}\n\nIt owns 62 cranes.[9]\n\n{sources}")
    assert [(cited.segment.body, cited.urls) for cited in report] == [
        ("It employs 310 people.", ("http://h/b",)),
        ("It owns 62 cranes.", ()),
    ]


@pytest.mark.parametrize(
    ("owner", "income", "outcome"),
    [
        ("Marine", 20, "not_found"),  # may be true of the segment
        ("Marine", 61, "not_found"),  # is the company's
        ("Norvik", 20, ("contradicted", "$61 million")),
        ("Norvik", 61, "confirmed"),
    ],
)
def test_its_figure_is_that_of_whoever_the_sentence_before_is_about(owner, income, outcome):
    text = f"# Norvik FY2025\n\n{owner}'s revenue rose 3%. Its net income was ${income} million."
    assert outcomes(text)[1] == outcome


def test_a_table_is_checked_apart_from_the_sentence_above_it():
    text = "# Norvik FY2025\n\nWe think that it is the best franchise in shipping.\n\n"
    text += "| $ millions | 2025 |\n|---|---|\n| Revenue | 520 |\n"
    assert outcomes(text) == ["opinion", "confirmed"]
