import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from deep_inquire import Figure
from deep_inquire.blocks.building import cite, paragraph
from deep_inquire.export.formats import export
from deep_inquire.export.styles.restyling import restyled
from deep_inquire.facts.authors import authors_of
from deep_inquire.types.blocks import Span
from deep_inquire.types.documents import Identity
from tests.export.reports import page, report_of

PAPER = page(
    "Sediment transport",
    author="Berg, Ada; Ada Berg; Jörg Müller; O'Neil, Tam",
    published=date(2023, 9, 2),
    page=4,
)
URL = "<https://example.org/sediment-transport>"
FILING = page(
    "0000320187-23-000039",
    url="file:///srv/uploads/nike.pdf",
    origin="document",
    author="EDGAR Online, a division of Donnelley Financial Solutions",
    published=date(2023, 7, 20),
    identity=Identity(company="NIKE, Inc.", form="10-K", end=date(2023, 5, 31)),
    page=59,
)


def styled(style, *passages, together=False):
    """What stands in the text for each passage, and the list's entries."""
    keys = [f"E{n}" for n in range(1, len(passages) + 1)]
    cited = [cite(*keys)] if together else map(cite, keys)
    report = report_of([paragraph("It rose ", each) for each in cited], *passages)
    text, _, listed = export(report, "md", style).decode().partition("## Sources\n\n")
    return re.findall("It rose (.*)", text), [row.partition(" ")[2] for row in listed.splitlines()]


@pytest.mark.parametrize(
    ("style", "citation", "entry"),
    [
        (
            "apa",
            "(Berg et al., 2023, p. 4)",
            "Berg, A., Müller, J., & O'Neil, T. (2023, September 2). *Sediment transport*. "
            f"example.org. {URL}",
        ),
        (
            "chicago",
            "(Berg et al. 2023, 4)",
            "Berg, Ada, Jörg Müller, and Tam O'Neil. 2023. “Sediment transport.” "
            f"example.org, September 2, 2023. {URL}.",
        ),
        (
            "mla",
            "(Berg et al. 4)",
            f"Berg, Ada, et al. “Sediment transport.” *example.org*, 2 Sept. 2023, {URL}. "
            "Accessed 1 Sept. 2025.",
        ),
        (
            "ieee",
            "[1, p. 4]",
            "A. Berg, J. Müller, and T. O'Neil, “Sediment transport,” *example.org*, Sep. 2, 2023. "
            f"Accessed: Sep. 1, 2025. \\[Online\\]. Available: {URL}",
        ),
    ],
)
def test_a_paper_in_each_style(style, citation, entry):
    assert styled(style, PAPER) == ([citation], [entry])


def test_works_of_one_year_get_letters_in_the_order_of_an_alphabetical_list():
    cited, listed = styled(
        "apa",
        page("Winter", author="Tam O'Neil; Ada Berg", published=date(2024, 12, 1)),
        page("The zebra mussel in the estuary: a survey"),
        page("Spring", author="Tam O'Neil; Ada Berg", published=date(2024, 4, 1)),
        page("Ice", author="Émile Évrard", published=date(2020, 1, 5)),
    )
    assert cited == [
        "(O'Neil & Berg, 2024b)",
        "(“Zebra mussel,” n.d.)",
        "(O'Neil & Berg, 2024a)",
        "(Évrard, 2020)",
    ]
    assert [entry.partition(")")[0] for entry in listed] == [
        "Évrard, É. (2020, January 5",
        "O'Neil, T., & Berg, A. (2024a, April 1",
        "O'Neil, T., & Berg, A. (2024b, December 1",
        "*The zebra mussel in the estuary: a survey*. (n.d.",
    ]


@pytest.mark.parametrize("style", ["apa", "chicago", "mla"])
def test_no_two_works_are_cited_alike(style):
    passages = [
        page("Tides", author="Ada Berg"),
        page("Tides", author="Tam Berg", url="https://example.org/2"),
        page("Tides of the north coast", author="Ada Berg"),
        page("Tides of the north sea", author="Ada Berg"),
        *(page("News", url=url) for url in ("https://a.example", "https://b.example/1")),
        page("News", url="https://b.example/2"),
        *(page("", url=f"file:///{folder}/notes.md") for folder in ("old", "new")),
    ]
    cited, listed = styled(style, *passages)
    assert len(set(cited)) == len(set(listed)) == len(passages)


def test_a_filing_is_its_companys_and_its_pages_are_one_work():
    cited, listed = styled("apa", FILING, replace(FILING, page=32), together=True)
    assert cited == ["(Nike, 2023, pp. 32, 59)"]
    assert listed == [
        "Nike. (2023, July 20). *Form 10-K for the period ended May 31, 2023*. nike.pdf."
    ]


def test_a_story_about_results_keeps_its_byline_and_a_release_is_its_companys():
    release = page("Results", identity=Identity(company="Foot Locker, Inc.", form="release"))
    story = replace(release, url="https://example.org/story", author="Ada Berg")
    assert styled("mla", release, story)[0] == ["(Foot Locker)", "(Berg)"]


def test_the_day_on_which_a_filing_was_saved_is_not_its_date():
    assert styled("chicago", replace(FILING, published=date(2025, 2, 1)))[0] == ["(Nike 2023, 59)"]


def test_a_filings_figures_and_text_are_one_work_and_a_price_is_its_providers():
    folder = "https://www.sec.gov/Archives/edgar/data/320187/000032018723000039"
    text = replace(FILING, url=f"{folder}/nke.htm", page=None, heading="Item 7. Discussion")
    figure = Figure(id="a", key="F1", value=Decimal(1), unit="", entity="Nike", metric="revenue")
    filed = {"form": "10-K", "accession": "0000320187-23-000039", "filed": date(2023, 7, 20)}
    price = replace(figure, id="b", key="F2", url="https://finance.yahoo.com/quote/NKE")
    figures = replace(figure, url=f"{folder}/index.htm", **filed), price
    blocks = [paragraph("x ", cite("F1", "E1")), paragraph("y ", cite("F2"))]
    shown = export(report_of(blocks, text, figures=figures), "md", "apa").decode()
    assert shown.startswith("x (Nike, 2023, Item 7)\n\ny (yahoo.com, n.d.)")
    assert shown.count("Form 10-K") == 1


def test_a_restyled_citation_still_points_at_its_claim_and_evidence():
    report = report_of([paragraph("It rose ", Span(keys=("E1",), claim="C1"))], PAPER)
    assert restyled(report, "mla").blocks[0].line[-1] == Span(
        "(Berg et al. 4)", keys=("E1",), claim="C1"
    )


def test_a_run_that_stopped_before_its_list_gets_one():
    report = report_of([paragraph("It rose ", cite("E1"))], PAPER)
    cut = replace(report, blocks=report.blocks[:1], status="cancelled")
    assert "## Sources\n\n- Berg, A." in export(cut, "md", "apa").decode()


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ludwig van Beethoven", ["van Beethoven, Ludwig"]),
        ("van der Berg, Ada Marie", ["van der Berg, Ada Marie"]),
        ("Martin Luther King, Jr.", ["King, Martin Luther, Jr."]),
        ("Dr. Minh Le", ["Le, Minh"]),
        ("Ada Berg and Tam O'Neil", ["Berg, Ada", "O'Neil, Tam"]),
        ("A Berg, JP Müller, T O'Neil…", ["Berg, A", "Müller, JP", "O'Neil, T"]),
        ("Troy Smith; Troy L Smith; Troy K. Smyth", ["Smith, Troy", "Smyth, Troy K."]),
        ("Li, Wei J.; Li, Wei K.", ["Li, Wei J.", "Li, Wei K."]),
        ("anonymous", []),
        *(
            (whole, [whole])
            for whole in (
                "Norvik, Inc.",
                "World Health Organization",
                "Ernst & Young",
                "Norvik Harbour",
                "NorvikHarbour Insight",
                "Jane Doe, Staff Writer",
                "Ada Berg, Tam Neil",
                "王小明",
            )
        ),
    ],
)
def test_only_a_persons_name_is_inverted(byline, names):
    assert [author.inverted() for author in authors_of(byline, "norvikharbour.no")] == names


def test_bibtex_has_each_work_and_each_author_once_under_a_readable_key():
    other = replace(PAPER, url="https://example.org/b")
    passages = PAPER, replace(PAPER, page=9), other, FILING, page("潮汐", url="https://例.中国/")
    report = report_of([paragraph("x", cite(*(f"E{n}" for n in range(1, 6))))], *passages)
    bibtex = export(report, "bibtex").decode()
    keys = re.findall("@misc{(.*),", bibtex)
    assert keys == ["berg2023sediment", "berg2023sediment-b", "nike2023-10k", "source"]
    assert "author = {Berg, Ada and Müller, Jörg and O'Neil, Tam}" in bibtex
    assert "author = {{Nike}}" in bibtex
