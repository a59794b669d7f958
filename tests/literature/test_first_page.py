import pytest

from deep_inquire.processor.extract.document import Document
from deep_inquire.processor.extract.papers.first_page import Line, with_publication
from tests.reading.files import read

TITLE = "Sediment transport in tidal rivers"
PROSE = "this is a later version of a paper that was first printed elsewhere, as"


def record(*lines, above=(), after=(), author=""):
    """A line is its text, in the size of the text, or a whole Line."""
    page = (*above, Line(TITLE, 17), *lines, "Abstract", *after)
    page = [Line(line, 10) if isinstance(line, str) else line for line in page]
    return with_publication(Document(title=TITLE, author=author), page).publication


@pytest.mark.parametrize(
    ("lines", "in_details", "byline"),
    [
        (["Ada Berg¹˒², J¨org Müller∗", "and Tam Neil†"], "", "Ada Berg; Jörg Müller; Tam Neil"),
        (["ADA BERG AND TAM NEIL", "University of Kiel"], "jsmith", "Ada Berg; Tam Neil"),
        (["Ada Berg\tTam Neil", Line("Palo Alto", 8)], "Ada Berg", "Ada Berg; Tam Neil"),
        (["Ada Berga and Tam Neilb", Line("aKiel; bOslo", 6)], "", "Ada Berg; Tam Neil"),
        (["Ada Berg", "Kiel University", "Tam Neil"], "Ada Berg, Tam Neil", "Ada Berg; Tam Neil"),
        (["Ada Berg Tam Neil"], "", ""),
        (["Ada Berg", "Palo Alto"], "", ""),
        (["Ada Berg", "Kiel University", "Tam Neil"], "Ada Berg", ""),
        (["Technical Report"], "Pat Typist", ""),
    ],
)
def test_the_authors_are_all_given_or_none(lines, in_details, byline):
    assert record(*lines, author=in_details).byline == byline


def test_the_year_and_the_doi_are_the_papers_own():
    header = ["Journal of Rivers 12 (2021) 45–67", "https://doi.org/10.5555/Riv(21)7"]
    found = record("Received 3 May 2019", above=header, after=["© 2020 The Authors"])
    assert (found.year, found.doi) == (2021, "10.5555/riv(21)7")

    found = record("Received 3 May 2019", after=[PROSE, "doi:10.5555/other"])
    assert (found.year, found.doi) == (None, "")

    found = record(after=["arXiv:2101.00001v2 [physics.geo-ph] 4 Jan 2021"])
    assert (found.year, found.arxiv, found.preprint) == (2021, "2101.00001", True)


def test_a_text_is_a_paper_only_if_it_has_a_papers_parts():
    paper = f"{TITLE}\n\nAda Berg and Tam Neil\n\nAbstract\n\nSilt rose."
    assert read("a.txt", paper).author == "Ada Berg; Tam Neil"
    assert read("a.txt", "Harbor Tools\n\nFourth Quarter\n\nSales rose.").publication is None
