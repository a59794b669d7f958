from datetime import date

import pytest

from deep_inquire.export.styles.bibtex import bibtex
from deep_inquire.types.evidence import Passage
from deep_inquire.types.runs import Report
from deep_inquire.types.writing import Citation
from tests.reading.files import CASES, case, read


@pytest.mark.parametrize("name", ["date-comment.html", "date-sidebar.html"])
def test_a_page_takes_no_date_or_author_from_around_its_article(name):
    assert (case(name).date, case(name).author) == (None, "")
    own = '<time datetime="2024-03-04">4 March 2024</time>'
    dated = (CASES / name).read_text().replace("4 March 2024", own)
    assert read(name, dated).date == date(2024, 3, 4)


@pytest.mark.parametrize(
    ("language", "right"), [("en-US", date(2024, 4, 3)), ("en-GB", date(2024, 3, 4)), ("en", None)]
)
def test_the_language_gives_the_order_of_day_and_month(language, right):
    page = (CASES / "date-us.html").read_text().replace("en-US", language)
    assert read("a.html", page).date == right


def test_each_author_is_listed_once():
    author = case("authors.html").author
    assert author == "Ada Berg; Jörg Müller; Tam O'Neil"
    cited = Passage(key="E1", url="", text="x", author=f"Berg, Ada; {author}; Norvik, Inc.")
    report = Report(
        id="r",
        question="q",
        markdown="",
        status="done",
        evidence=(cited,),
        citations=(Citation(number=1, keys=("E1",)),),
    )
    assert "{Berg, Ada and Müller, Jörg and O'Neil, Tam and {Norvik, Inc.}}" in bibtex(report)
