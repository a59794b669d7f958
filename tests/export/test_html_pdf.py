"""The picture of a PDF's page, with a box on the cited number and never on one like it."""

import base64
import io

import pypdfium2
import pytest
from PIL import Image

from deep_inquire.export.cards import embedded
from deep_inquire.export.cards.locating import Locator
from deep_inquire.export.cards.marks import InProse, InTable
from deep_inquire.export.cards.pdf_page import text as page_text
from deep_inquire.types.documents import Table
from tests.export.cited import cards, citing_every_number, exported
from tests.reading.drawn import drawn, rows, text

LEFTS = (72, 300, 400)
ALIKE = rows(
    100,
    LEFTS,
    ("In millions", "2024", "2023"),
    ("Sales", "1,250", "1,100"),
    ("Other", "125", "125"),
    ("Costs", "900", "800"),
    ("Other", "125", "125"),
    ("Profit", "350", "300"),
)
SENTENCE = "Sales of tools rose 5% in the year, and sales of parts rose 5% as well."


def boxes(card):
    return [
        tuple(float(rect.get(name)) for name in ("x", "y", "width", "height"))
        for rect in card.xpath("(.//figure/svg)[1]/rect[@class='hit']")
    ]


def holds(box, x, y):
    return box[0] < x < box[0] + box[2] and box[1] < y < box[1] + box[3]


def test_equal_numbers_each_get_their_own_box_and_the_page_is_held_once(tmp_path):
    data = drawn(text(72, 100, "A cover with nothing to cite."), ALIKE + text(72, 300, SENTENCE))
    page = exported(citing_every_number(tmp_path / "results.pdf", data))

    printed_at = [(x + 5, y - 3) for y in (128, 156) for x in LEFTS[1:]]
    found = [box for card in cards(page, text="125") for box in boxes(card)]
    assert [holds(box, *at) for box, at in zip(found, printed_at, strict=True)] == [True] * 4
    (first,), (second,) = map(boxes, cards(page, text="5%"))
    assert holds(first, 165, 297) and holds(second, 341, 297)
    assert {card.findtext(".//figcaption") for card in cards(page)} == {"Page 2"}
    assert len(page.xpath("//image")) == 1


@pytest.mark.parametrize("turned", [0, 90])
def test_the_box_is_on_the_ink_of_a_cropped_or_turned_page(tmp_path, turned):
    file = pypdfium2.PdfDocument(drawn(ALIKE))
    file[0].set_cropbox(50, 400, 500, 760)
    file[0].set_rotation(turned)
    file.save(saved := io.BytesIO())
    page = exported(citing_every_number(tmp_path / "results.pdf", saved.getvalue()))

    ((x, y, width, height),) = boxes(*cards(page, text="1,100"))
    (image,) = page.xpath("//image")
    picture = Image.open(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2])))
    scale = picture.width / float(image.get("width"))

    def darkest(left):
        part = picture.crop([edge * scale for edge in (left, y, left + width, y + height)])
        return part.convert("L").getextrema()[0]

    assert holds((x, y, width, height), 400 - 50 + 5, 114 - 32 - 3)
    assert darkest(x) < 60 and darkest(x - width) == darkest(x + width) == 255


def test_in_doubt_the_row_is_marked_or_nothing():
    locator = Locator(
        page_text(drawn(ALIKE + text(72, 300, SENTENCE) + text(72, 400, SENTENCE)), 1)
    )

    def cell(*row):
        return locator.cell(Table(("",) * len(row), (row,)), InTable(0, 0, 1, (0, len(row[1]))))

    assert cell("Costs", "900").is_number
    assert cell("Other", "125", "125") is None  # either of two rows
    assert cell("Taxes", "900") is None  # another row's number
    assert cell("Sales", "250") is None  # the end of a longer one
    assert locator.words(SENTENCE, InProse(0, (0, len(SENTENCE)), (20, 22))) is None
    half = Table(("", ""), (("Sales", "1,250"), ("Other", "125")))
    assert not locator.cell(half, InTable(0, 1, 1, (0, 3))).is_number  # either of two columns


def test_pages_past_the_cap_are_left_out_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "MOST_PAGES", 1)
    pages = (
        text(72, 300, f"The {name} cost ${n} million to build.")
        for n, name in ((5, "dam"), (7, "road"))
    )
    page = exported(citing_every_number(tmp_path / "works.pdf", drawn(*pages)))

    first, second = cards(page)
    assert boxes(first) and len(page.xpath("//image")) == 1
    assert "Page 2 is not shown: an exported report holds 1 pages at most" in second.text_content()
    assert second.findtext(".//mark") == "$7 million"


@pytest.mark.parametrize("fate", ["has changed", "has been moved or deleted"])
def test_a_file_that_changed_or_went_shows_the_stored_passage_and_says_so(tmp_path, fate):
    report = citing_every_number(path := tmp_path / "results.pdf", drawn(ALIKE))
    path.write_bytes(drawn(ALIKE.replace("900", "999"))) if fate == "has changed" else path.unlink()

    (card,) = cards(page := exported(report), text="900")
    assert f"This file {fate} since the run" in card.text_content()
    assert card.findtext(".//mark") == "900" and not page.xpath("//image")
