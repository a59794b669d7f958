from deep_inquire.generator.quotes.excerpts import excerpts_of
from deep_inquire.types.evidence import Passage


def test_a_row_needs_no_closing_pipe():
    [row] = excerpts_of(Passage(url="", text="| Item | 2024 |\n| --- | --- |\n| Revenue | 5"))
    assert row.cells == ("Revenue", "5")
