import random
import re
from dataclasses import replace

import docx
import pytest

from deep_inquire.errors import UsageError
from deep_inquire.processor.jobs.diff.comparing import compare
from deep_inquire.types.documents import Scan
from tests.jobs.redlining import (
    DEBT,
    RIVALS,
    SUPPLY,
    TARIFFS,
    compared,
    filing,
    ignored,
    marked,
    prose,
    risk,
    table,
)
from tests.reading.files import pdf, read, saved


def discussed(old, new, years=(2023, 2024)):
    return compared(filing(years[0], discussion=old), filing(years[1], discussion=new), "7")


def test_whole_risk_factors_come_first_then_figures_then_certainty_then_text():
    supply = (
        SUPPLY[0],
        SUPPLY[1].replace("12 weeks", "6 weeks"),
        SUPPLY[2],
        "Freight from Asia has become slower, dearer and harder to insure since the canal closed.",
    )
    rivals = (RIVALS[0].replace("could", "have"), RIVALS[1])
    edits = compared(filing(), filing(2024, (rivals, TARIFFS, supply)), "1A").edits
    assert [(edit.change, edit.weight, edit.section.split(" › ")[1]) for edit in edits] == [
        ("added", "risk", TARIFFS[0]),
        ("removed", "risk", DEBT[0]),
        ("reworded", "figure", SUPPLY[0]),
        ("reworded", "modality", rivals[0]),
        ("added", "text", SUPPLY[0]),
    ]
    assert edits[0].new == "\n\n".join(TARIFFS)
    assert (edits[2].old, edits[2].new) == (SUPPLY[1], supply[1])
    assert {(edit.in_old.item, edit.in_new.item) for edit in edits} == {("Item 1A", "Item 1A")}


@pytest.mark.parametrize(
    ("shown", "weight"),
    [
        ("We do {+not +}expect the plant to reopen soon.", "negation"),
        ("The outage [-may harm-]{+has harmed+} our sales in Europe.", "modality"),
        ("The outage {+has harmed and +}may harm our sales.", "modality"),
        ("The outage [-may-]{+could+} harm our sales in Europe.", "text"),
        ("Margin on the new sensors was [-5%-]{+(5%)+} overall.", "figure"),
        ("Margin on the new sensors was [-1.5-]{+15+} points.", "figure"),
        ("The plant will cost [-$5-]{+€5+} million to build.", "figure"),
        ("The plant will cost $5 [-million-]{+billion+} to build.", "figure"),
        ("The plant employs [-2023-]{+2,100+} people on two shifts.", "figure"),
        ("Epidemics[-, such as COVID-19,-] hurt our sales abroad.", "text"),
        ("See Note [-7-]{+8+} for the terms of the loan.", "text"),
        ("We expect to open the plant in [-2024-]{+2025+}.", "date"),
        ("We must repay the loan by [-March 31, 2024-]{+March 31, 2025+}.", "date"),
        ("We adopted the rule on [-January 1, 2019-]{+January 1, 2020+}.", "date"),
        ("We bought the plant in [-2019-]{+2020+} from a rival.", "date"),
        ("We bought the plant in [-March 2023-]{+March 2024+} from a rival.", "date"),
        ("As of [-December 31, 2023-]{+June 30, 2024+} the plant was idle.", "date"),
        ("In [-2023-]{+2024+} the plant made [-40-]{+55+} million sensors.", "figure"),
        ("We buy wafers. {+We test them. +}We sell sensors to carmakers.", "text"),
        ("We buy wafers abroad.[- We test them.-] We sell sensors to carmakers.", "text"),
        ("公司的收入{+没有+}增长，主要来自海外市场的新客户。", "text"),
    ],
)
def test_a_change_is_marked_and_weighed(shown, weight):
    old = re.sub(r"\{\+.*?\+\}|\[-|-\]", "", shown)
    new = re.sub(r"\[-.*?-\]|\{\+|\+\}", "", shown)
    [edit] = discussed(prose(old), prose(new)).edits
    assert (marked(edit).replace(" +}", "+} "), edit.weight) == (
        shown.replace(" +}", "+} "),
        weight,
    )


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("In 2023 we grew in every region.", "In 2024 we grew in every region.", "date"),
        (
            "As of December 31, 2023, we had no debt.",
            "As of Dec. 31, 2024, we had no debt.",
            "date",
        ),
        ("Sales rose in 2023, 2022 and 2021.", "Sales rose in 2024, 2023 and 2022.", "date"),
        ("As of February 9, 2024 none was due.", "As of January 31, 2025 none was due.", "date"),
        (
            "We grew in the fourth quarter of 2023.",
            "We grew in the fourth quarter of 2024.",
            "date",
        ),
        (
            "See the notice of the 2024 Annual Meeting.",
            "See the notice of the 2025 Annual Meeting.",
            "date",
        ),
        ("Our “ﬁrst” plant—in Ohio—isn’t shut.", 'Our "first" plant - in Ohio - isn\'t shut.', ""),
        ("Third-party cyber security costs $1,000.", "Third party cybersecurity costs $ 1000.", ""),
        ("(a) See the table on page 41.", "(b) See the table on page 44.", ""),
    ],
)
def test_what_is_no_change_is_counted(old, new, kind):
    comparison = discussed(prose(old), prose(new))
    assert not comparison.edits
    assert set(ignored(comparison)) == {kind or "typography"}


def test_an_amendment_corrects_its_dates():
    old, new = (filing(discussion=prose(f"In {year} we shut a plant.")) for year in (2023, 2024))
    [edit] = compared(old, new.replace("FORM 10-K", "FORM 10-K/A"), "7").edits
    assert edit.weight == "date"


def test_quarters_roll_by_a_quarter():
    def quarterly(day, length):
        text = prose(f"In the {length} months ended {day}, 2024 we had no debt.")
        page = filing(discussion=text).replace("10-K", "10-Q")
        return page.replace("fiscal year ended December 31, 2023", f"period ended {day}, 2024")

    comparison = compared(quarterly("June 30", "six"), quarterly("September 30", "nine"), "7")
    assert (comparison.edits, ignored(comparison)) == ((), {"date": 1})


def test_a_contract_has_no_dates_that_roll():
    old, new = (f"The lease ends on December 31, {year} unless renewed." for year in (2025, 2026))
    assert [edit.weight for edit in compared(old, new, suffix="txt").edits] == ["date"]


def test_moves_splits_and_pages_are_no_changes():
    first, second = SUPPLY[1].split(" We hold")
    start, end = DEBT[1].split(" forbids")
    page = prose("17", "Table of Contents")
    risks = (
        risk(DEBT[0], start) + page + prose(f"forbids{end}"),
        (SUPPLY[0], first, f"We hold{second}", SUPPLY[2]),
        RIVALS,
    )
    comparison = compared(filing(), filing(risks=risks), "1A")
    assert (comparison.edits, comparison.redline.identical) == ((), False)
    assert ignored(comparison) == {"move": 1, "split": 1, "furniture": 3}


def test_a_few_words_cut_off_a_paragraph_of_boilerplate():
    paid = [f"The company paid dividends to its {name} holders in cash." for name in range(8)]
    cut = [*paid[:3], "The company", paid[3].removeprefix("The company "), *paid[4:]]
    comparison = discussed(prose(*paid), prose(*cut))
    assert (comparison.edits, ignored(comparison)) == ((), {"split": 1})


def test_an_edit_is_found_in_a_paragraph_that_was_also_moved_and_split():
    first, second = SUPPLY[1].replace("12 weeks", "9 weeks").split(" We hold")
    risks = ((SUPPLY[0], SUPPLY[2]), RIVALS, (*DEBT, first, f"We hold{second}"))
    [edit] = compared(filing(), filing(risks=risks)).edits
    assert re.findall(r"\[-.*?\+\}", marked(edit)) == ["[-12-]{+9+}"]


def test_of_two_copies_of_a_paragraph_the_edited_one_is_named():
    same = "Any of these events could harm our reputation with the carmakers that we serve."
    old = filing(risks=((*SUPPLY, same), (*DEBT, same)))
    [edit] = compared(old, old.replace("could harm", "will harm", 1)).edits
    assert edit.section.endswith(SUPPLY[0])


def test_risks_whose_headings_share_only_boilerplate_are_not_one_reworded():
    tail = " could materially harm our business, financial condition and results of operations."
    old, new = (
        (SUPPLY, (word + tail, body[1])) for word, body in (("Debt", DEBT), ("War", TARIFFS))
    )
    edits = compared(filing(risks=old), filing(risks=new)).edits
    assert {(edit.change, edit.weight) for edit in edits} == {
        ("added", "risk"),
        ("removed", "risk"),
    }


def test_a_retitled_risk_is_reworded():
    new = (SUPPLY, ("Competition is fierce in the market for sensors.", RIVALS[1]), DEBT)
    [edit] = compared(filing(), filing(risks=new)).edits
    assert (edit.change, edit.old) == ("reworded", RIVALS[0])


def test_what_a_retitled_risk_lost_stands_under_its_new_heading():
    title = "We depend on two foundries for every chip that we sell."
    edits = compared(filing(), filing(risks=((title, SUPPLY[1]), RIVALS, DEBT))).edits
    assert [(edit.change, edit.section.split(" › ")[1]) for edit in edits] == [
        ("reworded", title),
        ("removed", title),
    ]


def test_a_risk_whose_heading_runs_into_its_text():
    def run_in(*risks):
        return filing(risks=[f"<p><b>{one[0][:-1]}</b> – {one[1]}</p>" for one in risks])

    [edit] = compared(run_in(SUPPLY, DEBT), run_in(SUPPLY, TARIFFS, DEBT)).edits
    assert (edit.weight, edit.section.split(" › ")[1]) == ("risk", TARIFFS[0][:-1])


def test_one_segment_is_not_held_against_another():
    def segments(year, *changes):
        return "".join(
            f"<p><b>{name}</b></p><p><b>{year} compared with {year - 1}</b></p>"
            + prose(f"Footwear revenues grew {change}% on higher prices and more stores.")
            for name, change in zip(("Europe", "China", "Japan"), changes, strict=True)
        )

    edits = discussed(segments(2023, 1, 2, 3), segments(2024, 2, 1, 3)).edits
    assert [(edit.section.split(" › ")[1], marked(edit)[23:37]) for edit in edits] == [
        ("Europe", "[-1%-]{+2%+} o"),
        ("China", "[-2%-]{+1%+} o"),
    ]


def test_figures_that_change_places_under_two_headings_have_changed():
    def regions(*changes):
        return "".join(
            f"<p><b>{name}</b></p>" + prose(f"Sales in the region grew {change}% on higher prices.")
            for name, change in zip(("Europe", "China"), changes, strict=True)
        )

    assert [edit.weight for edit in discussed(regions(1, 2), regions(2, 1)).edits] == ["figure"] * 2


def test_cells_are_compared_under_their_own_year():
    old = table("|2023|2022", "Sales|900|800", "Costs|500|450", "Leases|30|20", "Tax|40|35")
    new = table("|2024|2023", "Costs|560|510", "Sales|990|900", "Tax|45|40", "Fines|7|0")
    edits = discussed(old, new).edits
    assert [(edit.weight, edit.old, edit.new) for edit in edits] == [
        ("figure", "Costs | 500 | 450", "Costs | 560 | 510"),
        ("text", "Leases | 30 | 20", None),
        ("text", None, "Fines | 7 | 0"),
        ("period", "Sales | 900 | 800", "Sales | 990 | 900"),
        ("period", "Tax | 40 | 35", "Tax | 45 | 40"),
    ]
    sales = edits[3]
    assert {sales.new[mark.new_start : mark.new_end] for mark in sales.marks} == {"990", ""}


@pytest.mark.parametrize(
    ("old", "new"), [("(30) bps,", "(40) bps,"), ("2.50 EUR,", "2.75 EUR,"), ("500,", ",500")]
)
def test_a_changed_cell_is_not_taken_for_typography(old, new):
    old, new = (f"Name,Europe,Asia\nRent,4,5\nPrice,{cells}\n" for cells in (old, new))
    assert [edit.weight for edit in compared(old, new, suffix="csv").edits] == ["figure"]


def test_a_list_of_items_is_no_table_of_contents():
    old, new = (f"Name,Count\nItem 1,4\nItem 2,{count}\n" for count in (7, 9))
    assert [edit.new for edit in compared(old, new, suffix="csv").edits] == ["Item 2 | 9"]
    assert not compared(*(text.replace("Count", "Page") for text in (old, new)), suffix="csv").edits


def test_a_filings_last_page_number_has_no_neighbour_to_count_from():
    assert not discussed(prose(SUPPLY[1], "93"), prose(SUPPLY[1], "97")).edits


def test_a_lone_quantity_is_not_taken_for_a_page_number():
    old, new = (prose("Units on order", count, "They ship in spring.") for count in ("500", "700"))
    [edit] = discussed(old, new).edits
    assert (edit.old, edit.new) == ("500", "700")


@pytest.mark.parametrize("kind", ["pdf", "docx", "txt", "md"])
def test_html_against_another_format(kind):
    risks = ((SUPPLY[0], SUPPLY[1].replace("12", "20"), SUPPLY[2]), RIVALS, TARIFFS, DEBT)
    lines = ["Item 1A. Risk Factors", *(text for one in risks for text in one)]
    if kind == "pdf":
        bold = {lines[0], *(one[0] for one in risks)}
        source = "\n\n".join(f"*{line}*" if line in bold else line for line in lines)
        content = pdf('#set page(height: 7cm, numbering: "1")\n' + source)
    elif kind == "docx":
        word = docx.Document()
        for line in lines:
            word.add_paragraph(line)
        content = saved(word)
    else:
        content = "\n\n".join(lines)
    added, figure = compare(read("old.html", filing()), read(f"new.{kind}", content), "1A").edits
    assert (added.weight, added.new, figure.weight) == ("risk", "\n\n".join(TARIFFS), "figure")
    assert (figure.in_new.page, added.in_new.page) == ((1, 2) if kind == "pdf" else (None, None))


def test_no_changed_word_is_lost_among_moves_and_splits():
    chance = random.Random(7)
    words = ["".join(chance.choices("bcdfgklmnprst", k=6)) for _ in range(400)]
    for _ in range(15):
        old = [
            [" ".join(chance.choices(words, k=9)).capitalize() + "." for _ in range(3)]
            for _ in range(12)
        ]
        new = [list(paragraph) for paragraph in old]
        edited, split = chance.sample(new, 2)
        place = chance.randrange(3)
        edited[place] = edited[place].replace(" ", " never ", 1)
        new.insert(new.index(split) + 1, [split.pop()])
        new.insert(0, new.pop())
        texts = ("\n\n".join(map(" ".join, side)) for side in (old, new))
        [edit] = compared(*texts, suffix="txt").edits
        assert [edit.new[m.new_start : m.new_end] for m in edit.marks] == ["never "]


def test_a_long_unchanged_stretch_is_shortened_in_the_report_alone():
    same = " ".join(f"Clause {number} binds both parties." for number in range(40))
    [edit] = compared(
        f"{same} Rent is due monthly.", f"{same} Rent is due weekly.", suffix="txt"
    ).edits
    assert marked(edit).startswith("… ") and marked(edit).endswith("[-monthly-]{+weekly+}.")
    assert edit.new.startswith(same)


def test_a_changed_address_can_be_read():
    old, new = (f"Send your notices to https://acme.example/{to} at once." for to in ("law", "tax"))
    [edit] = compared(old, new, suffix="txt").edits
    assert "acme.example/[-law-]{+tax+}" in marked(edit)


def test_cautions():
    [other] = compared(filing(), filing(2024, company="Globex Inc")).redline.cautions
    assert "different companies: Acme and Globex" in other
    [order] = compared(filing(2024), filing(2023)).redline.cautions
    assert "The order may be wrong" in order
    assert not compared(filing(2023), filing(2024, company="ACME CORPORATION")).redline.cautions


def test_a_scan_is_compared_under_a_caution():
    old = read("old.html", filing())
    seen = replace(old, blocks=tuple(replace(block, scan=Scan()) for block in old.blocks))
    ocr, unread = compare(old, replace(seen, unread="p. 3 may be scanned")).redline.cautions
    assert "read by OCR" in ocr and "not read: p. 3 may be scanned" in unread


def test_the_document_that_lacks_the_section_is_named():
    with pytest.raises(UsageError, match=r"new\.html.*There is no section '1A'.*Item 7"):
        compared(filing(), filing().replace("Item 1A. Risk Factors", "Item 2. Properties"), "1A")


def test_the_limit_on_size():
    with pytest.raises(UsageError, match="the limit is 3,000,000"):
        compared("A word. " * 380_000, "A word.", suffix="txt")
