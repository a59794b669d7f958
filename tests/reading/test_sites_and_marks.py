import pytest

from deep_inquire.processor.extract.marks import cell_text, raised
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import origin_of, site_of


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://en.wikipedia.org/wiki/Port", "wikipedia.org"),
        ("https://EN.m.wikipedia.org.:443/wiki/Port", "wikipedia.org"),
        ("https://news.bbc.co.uk/1", "bbc.co.uk"),
        ("https://ann.github.io/a", "ann.github.io"),
        ("https://www.bob.blogspot.com/a", "bob.blogspot.com"),
        ("http://127.0.0.2:8000/a", "127.0.0.2"),
        ("http://[::1]/a", "::1"),
        ("http://www.wiki.internal/a", "wiki.internal"),
        ("file:///reports/Annual%20report.pdf", "Annual report.pdf"),
        ("https://[broken/a", ""),
    ],
)
def test_a_site_is_what_one_owner_holds(url, site):
    assert site_of(url) == site


def test_files_of_one_name_are_two_sources_and_a_mobile_copy_is_none():
    assert origin_of("file:///a/report.pdf") != origin_of("file:///b/report.pdf")
    assert origin_of("https://en.wikipedia.org/a") == origin_of("https://en.m.wikipedia.org/b")


def test_a_page_cannot_write_a_range_of_keys():
    assert defuse("See [E1-E3] and 【f2】.") == "See (E1-E3) and (f2)."


@pytest.mark.parametrize(
    ("mark", "written"),
    [
        ("1", "¹"),
        ("(1)", "⁽¹⁾"),
        ("[12]", "⁽¹²⁾"),
        ("-3 ", "⁻³ "),
        ("1, 2", "¹˒²"),
        ("th", "th"),
        ("®", "®"),
        ("m", " m "),
        ("(a)", " (a) "),
        ("note 2", " note ² "),
    ],
)
def test_raised_text_cannot_join_a_number(mark, written):
    assert raised(mark) == written


def test_two_lines_of_a_cell_are_not_one_number():
    assert cell_text(["140", "", "620"]) == "140; 620"
    assert cell_text(["Year ended", "2024"]) == "Year ended 2024"
