import pytest

from deep_inquire import research
from deep_inquire.generator.quotes.excerpts import excerpts_of
from deep_inquire.types.evidence import Passage
from tests.facts.filings import table


def test_a_row_needs_no_closing_pipe():
    [row] = excerpts_of(Passage(url="", text="| Item | 2024 |\n| --- | --- |\n| Revenue | 5"))
    assert row.cells == ("Revenue", "5")


@pytest.mark.parametrize(
    ("above", "is_kept"),
    [
        ("Sales between the segments are small and are not in the table below.", False),
        ("The following table has what the purchase of Talmar added.", True),
        ("Sales by segment", True),
    ],
)
def test_the_sentence_above_a_table_is_its_title_only_if_about_it(tmp_path, above, is_kept):
    rows = table("Site | Berths | Cranes\nMarine yard | 38 | 30\nRail depot | 12 | 9")
    (path := tmp_path / "annual.html").write_text(f"<h2>Segments</h2><p>{above}</p>{rows}", "utf-8")
    report = research("Describe the marine yard", docs=path, no_web=True)
    title = report.markdown.partition("| Site |")[0].strip().splitlines()[-1]
    assert title.startswith("**") and (above in title) == is_kept
    assert is_kept or title.startswith("**Segments**")
