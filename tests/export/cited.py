"""Small reports that cite real files, and their cards as the export holds them."""

import hashlib
from dataclasses import replace

import lxml.html

from deep_inquire import Claim, Report
from deep_inquire.blocks.building import line, paragraph
from deep_inquire.blocks.claims import keyed, tied
from deep_inquire.export.formats import export
from deep_inquire.facts.passages import spot_of
from deep_inquire.facts.worded import facts_in
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.claims import Trace


def report_of(*blocks, **more):
    return Report(id="abc", question="Why?", markdown="", status="complete", blocks=blocks, **more)


def citing_every_number(path, data):
    """A report with a paragraph for each number of the file, in the file's order."""
    path.write_bytes(data)
    read = split_passages(extract(data, url=path.as_uri()), "document")
    sha256 = hashlib.sha256(data).hexdigest()
    passages = [replace(one, key=f"E{n}", sha256=sha256) for n, one in enumerate(read, 1)]
    spots = [(one.key, spot_of(fact, one)) for one in passages for fact in facts_in(one)]
    claims = [
        keyed(
            Claim(
                text=f"{number}: {spot.printed}",
                verdict="supported",
                method="figure",
                evidence=(key,),
                traces=(Trace(said=spot.printed, spots=(spot,)),),
            )
        )
        for number, (key, spot) in enumerate(spots)
    ]
    blocks = (paragraph(*tied([line(claim.traces[0].said)], claim)) for claim in claims)
    return report_of(*blocks, evidence=tuple(passages), claims=tuple(claims))


def exported(report):
    return lxml.html.fromstring(export(report, "html").decode())


def card_of(button):
    return button.getroottree().getroot().get_element_by_id(button.get("popovertarget"))


def cards(page, style="value", text=None):
    buttons = page.xpath(f"//main//button[@class='{style}']")
    return [card_of(button) for button in buttons if text in (None, button.text_content())]


def cell_marked(card):
    """Its row's label, its column's heading, and what is highlighted."""
    (mark,) = card.xpath(".//mark[@class='hit']")
    cell = mark.getparent()
    headings = next(cell.iterancestors("table")).xpath("thead/tr/th")
    row = cell.getparent()
    return row[0].text_content(), headings[row.index(cell)].text_content(), mark.text
