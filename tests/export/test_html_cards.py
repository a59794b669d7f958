"""What each figure and citation of the exported file opens."""

import json
import tarfile
from dataclasses import replace
from decimal import Decimal

from deep_inquire import Claim, Figure, Passage, Settings, research
from deep_inquire.blocks.building import line, paragraph, table
from deep_inquire.blocks.claims import keyed, tied
from deep_inquire.export.formats import export
from deep_inquire.facts.copies import traces_of_copy
from deep_inquire.store.runs import Store
from deep_inquire.types.blocks import Span
from deep_inquire.types.claims import Trace
from deep_inquire.types.facts import Spot
from deep_inquire.types.writing import Citation
from tests.environment import EXAMPLES
from tests.export.cited import (
    card_of,
    cards,
    cell_marked,
    citing_every_number,
    exported,
    report_of,
)
from tests.store.test_upgrade import ARCHIVE, WRITTEN_IN

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_figure_opens_its_cell_and_a_formula_each_of_its_inputs():
    question = "What were Apple's revenue and net margin in fiscal 2024?"
    report = research(question, docs=[str(EXAMPLES / "annual-results.csv")], no_web=True)
    page = exported(report)

    revenue, margin = cards(page)[:2]
    assert cell_marked(revenue) == ("Apple", "Revenue", "391035")
    assert "2024-09-28" in revenue.findtext(".//tr[@class='cited']/td[3]")
    assert margin.xpath(".//mfrac") and not margin.xpath(".//mark")
    assert [cell_marked(card_of(one)) for one in margin.find_class("input")] == [
        ("Apple", "Net income", "93736"),
        ("Apple", "Revenue", "391035"),
    ]
    assert str(EXAMPLES) not in export(report, "html").decode()


def test_a_structured_figure_shows_its_tag_its_filing_and_a_link(figures_report):
    page = exported(figures_report)
    inputs = (one for card in cards(page) for one in card.find_class("input"))
    button = next(one for one in inputs if not card_of(one).find_class("input"))
    reported = card_of(button)

    figure = next(one for one in figures_report.figures if one.tag)
    details = {name.text: name.getnext() for name in reported.iter("dt")}
    assert details["XBRL tag"].text == figure.tag and "Form 10-" in details["Source"].text_content()
    assert details["Source"][0].get("href") in {one.url for one in figures_report.figures}
    assert reported.findtext(".//mark") == button.findtext("b")
    assert page.xpath("//main//svg")


def test_a_citation_opens_only_its_own_keys_with_or_without_a_number():
    def figure(key, metric):
        url = "https://example.com/10-q"
        return Figure(
            id=key, key=key, value=Decimal(5), unit="", entity="A", metric=metric, url=url
        )

    spans = (Span(keys=("F2",), numbers=(1,)), Span("(example.com)", keys=("F1",)))
    page = exported(
        report_of(
            paragraph(*spans),
            figures=(figure("F1", "sales"), figure("F2", "costs")),
            citations=(Citation(number=1, keys=("F1", "F2")),),
        )
    )

    opened = [*cards(page, "cite"), *cards(page, "named")]
    assert [[h.text_content() for h in card.iter("h4")] for card in opened] == [
        ["A costs: 5"],
        ["A sales: 5"],
    ]


def test_where_sources_differ_each_side_opens_at_its_own_number(tmp_path):
    for name, revenue in (("draft", "1,250"), ("final", "1,400")):
        (tmp_path / f"{name}.md").write_text(
            f"# Harbor Tools {name}\n\nHarbor Tools had costs of $900 million in 2024. "
            f"Harbor Tools had revenue of ${revenue} million in 2024."
        )
    docs = [str(tmp_path / "draft.md"), str(tmp_path / "final.md")]
    report = research("Describe the revenue of Harbor Tools in 2024", docs=docs, no_web=True)

    sides = exported(report).xpath(
        "//h2[. = 'Where sources differ']/following-sibling::ul[1]//button"
    )
    marked = {
        (card.findtext(".//section[@class='passage']/h4"), card.findtext(".//mark"))
        for card in map(card_of, sides)
    }
    assert marked == {("draft.md", "$1,250 million"), ("final.md", "$1,400 million")}


def test_a_figure_whose_passage_was_not_kept_still_opens_at_its_cell():
    spot = Spot(passage="gone", printed="812", words="Net income", heading="2024", row=7, column=3)
    url, hidden = "file:///srv/secret/10-k.pdf", "file:///srv/secret/release%20one.pdf"
    figure = Figure(
        id="a", key="F1", value=Decimal(812), unit="", entity="A", metric="net_income", url=url,
        origin="document", spot=spot, confirmed_by=(hidden,), note=f"as in {hidden}.",
    )  # fmt: skip
    report = report_of(paragraph(Span("(10-k.pdf)", keys=("F1",))), figures=(figure,))

    (card,) = cards(exported(report), "named")
    assert cell_marked(card) == ("Net income", "2024", "812")
    assert card.text_content().count("release one.pdf") == 2
    assert b"secret" not in export(report, "html")


def test_each_of_a_copied_sentences_equal_numbers_opens_at_its_own_place():
    copied = "Tools rose 5% and parts rose 5% in 2024."
    passage = Passage(key="E1", url="https://example.com/a", text=f"Wages rose 5%. {copied}")
    traces = traces_of_copy(copied, passage)
    claim = keyed(Claim(text=copied, verdict="supported", method="quotation", traces=traces))
    report = report_of(
        paragraph(*tied([line(copied)], claim)), evidence=(passage,), claims=(claim,)
    )

    marks = [card.find(".//mark") for card in cards(exported(report))]
    assert [mark.getprevious().text for mark in marks] == [
        "Tools rose ",
        "Tools rose 5% and parts rose ",
    ]


def test_a_number_that_is_printed_twice_and_traced_once_opens_nothing():
    trace = Trace(said="5%", figures=("F1",))
    claim = Claim(text="", verdict="unchecked", method="figure", traces=(trace,))
    (spans,) = tied([line("Tools rose 5% and parts rose 5%.")], keyed(claim))
    assert [span.trace for span in spans if span.text == "5%"] == [None, None]


def test_the_file_grows_in_proportion_to_the_cells_that_it_cites(tmp_path):
    def size(columns, rows):
        lines = [["Line", *(f"FY{2000 + n}" for n in range(columns))]]
        lines += [[f"Item {chr(65 + r)}", *[str(100 + r)] * columns] for r in range(rows)]
        data = "\n".join(map(",".join, lines)).encode()
        report = citing_every_number(tmp_path / "lines.csv", data)
        assert len(report.claims) == columns * rows
        return len(export(report, "html")) - len(export(report_of(), "html"))

    assert size(10, 12) < 10.5 * size(4, 3)


def test_a_files_text_stays_text_in_its_cards(tmp_path):
    data = f"{MARKUP},FY2023,FY2024\nSales {MARKUP},120,150\nCosts,80,90\n".encode()
    page = exported(citing_every_number(tmp_path / f"{MARKUP}.csv", data))

    (card,) = cards(page, text="150")
    assert cell_marked(card) == (f"Sales {MARKUP}", "FY2024", "150")
    assert card.findtext(".//h4") == f"{MARKUP}.csv" and not page.xpath("//img")


def test_changes_are_drawn_as_such_and_each_block_finds_its_own_direction():
    redline = paragraph(Span("old", change="removed"), Span("new", change="added"))
    page = exported(report_of(redline, table(["البند", "2024"], [["الإيرادات", "5"]])))

    assert (page.findtext(".//main//del"), page.findtext(".//main//ins")) == ("old", "new")
    assert [block.get("dir") for block in page.find(".//main")] == ["auto", "auto"]


def test_a_redline_draws_its_changes_and_knows_its_files(tmp_path, cli):
    said = "Our suppliers in Asia may raise their prices, which would lower our margins by {}."
    for name, size in (("old", "a little"), ("new", "a great deal")):
        (tmp_path / f"{name}.md").write_text(f"# Risks\n\n{said.format(size)}\n")
    assert cli("diff", tmp_path / "old.md", tmp_path / "new.md").returncode == 0

    with Store(Settings()) as store:
        page = exported(store.report(store.find("last")))
    assert "great deal" in page.xpath("string(//main//ins)")
    assert page.find_class("passage") and not page.find_class("stale")


def test_a_run_of_the_first_release_opens_its_passages_with_no_verdict_and_no_path(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    with Store(Settings(home=str(tmp_path / "home"))) as store:
        reports = list(
            map(store.report, json.loads((tmp_path / "shown.json").read_text())["reports"])
        )

    for report in (one for one in reports if one.citations):
        opened = cards(exported(report), "cite")
        assert opened and not any(card.find_class("verdict") for card in opened)
        assert all(card.find_class("passage") or card.find_class("input") for card in opened)
        assert WRITTEN_IN not in export(replace(report, question=""), "html").decode()
