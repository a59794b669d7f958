"""Clicks a report's figures and judges what is highlighted, using none of the product's code.

A figure is right if the highlighted number, at some scale, rounds to it; if that is on the screen
with its row's label and its column's heading; and if those, or the words before it, are the ones
that the report's sentence names. Poppler reads what a box on a PDF's page covers.
"""

import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from html import unescape
from pathlib import Path
from typing import NamedTuple

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_OF_A_CELL = re.compile(r"([^.]*) was [^ ]+(?: \w+)? in fiscal (\d{4}) ?\d*\.")
_BODY = ".report > :not(.appendix)"
_CLICKED = """button => {
    const range = new Range(), block = button.closest("p, li, td");
    range.setStart(block, 0); range.setEndBefore(button);
    return {text: button.innerText, before: range.toString(), block: block.textContent};
}"""
_SHOWN = """card => {
    const seen = (element) => {
        const { left, top, width, height } = element.getClientRects()[0];
        return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    };
    const marks = [...card.querySelectorAll("mark.hit")].filter((one) => !one.closest("details"));
    if (!marks.length) return null;
    const [mark] = marks, cell = mark.closest("td"), row = cell?.parentElement;
    const heading = row?.closest("table").tHead?.rows[0].cells[cell.cellIndex];
    const range = new Range();
    range.setStart(mark.closest("p, td, h4"), 0); range.setEndBefore(mark);
    const box = card.querySelector("rect.hit");
    return {
        count: marks.length, text: mark.textContent, before: cell ? null : range.toString(),
        label: row?.cells[0].textContent, heading: heading?.textContent ?? "",
        seen: [mark, row?.cells[0], heading].every((one) => !one || seen(one)),
        page: card.querySelector("figure svg")?.getAttribute("aria-label"),
        box: box && ["x", "y", "width", "height"].map((name) => +box.getAttribute(name)),
        link: card.querySelector(".passage h4 a")?.href,
    };
}"""
_PLAIN_TEXT = "block => [...block.childNodes].map((node) => node.data ?? '').join(' ')"
TEXT_ON_SCREEN = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const range = new Range();
    let text = "";
    while (walker.nextNode()) {
        range.selectNode(walker.currentNode);
        const { top, bottom, height } = range.getBoundingClientRect();
        if (height && bottom > 0 && top < innerHeight) text += " " + walker.currentNode.data;
    }
    return text;
}"""


class Opened(NamedTuple):
    outcomes: dict[str, str]  # by measure: right, declined or wrong
    clicked: dict
    shown: dict | None


def opened_figures(page, source: Path, most: int) -> Iterator[Opened]:
    """A computed figure is right if each of its inputs is."""
    buttons = page.locator(f"{_BODY} button.value").all()
    followed = 0
    for button in random.Random(1).sample(buttons, min(most, len(buttons))):
        clicked = button.evaluate(_CLICKED)
        button.scroll_into_view_if_needed()
        top = button.bounding_box()["y"]
        card = _open(page, button)
        stayed = abs(button.bounding_box()["y"] - top) < 1
        leaves = list(_leaves(page, card, clicked, source))
        outcomes = {
            measure: _worst(leaf.outcomes[measure] for leaf in leaves if measure in leaf.outcomes)
            for leaf in leaves
            for measure in leaf.outcomes
        }
        outcomes["the clicked figure stays in place"] = "right" if stayed else "wrong"
        shown = max(leaves, key=lambda leaf: set(leaf.outcomes.values()) != {"right"}).shown
        # A filing takes seconds to load, so only some links are followed.
        if shown and shown["link"] and source.suffix != ".pdf" and (followed := followed + 1) <= 5:
            outcomes["links to the file"] = _judge_link(page, shown)
        page.keyboard.press("Escape")
        yield Opened(outcomes, clicked, shown)


def count_unclickable(page) -> Counter[str]:
    """Amounts and percentages of the body's paragraphs and tables, and whether they open."""
    counts = Counter({"clickable": page.locator(f"{_BODY} button.value").count()})
    for block in page.locator(f".report > p, {_BODY} td").all():
        rest = block.evaluate(_PLAIN_TEXT)
        is_marked = block.locator(".unverified, .unchecked").count()
        amounts = len(re.findall(r"\$\d|\d%", rest))
        counts["in a sentence marked as not verified" if is_marked else "not clickable"] += amounts
    return counts


def _open(page, button):
    name = button.get_attribute("popovertarget")
    button.click()
    if name:
        return page.locator(f"#{name}")
    (card := page.locator(".proof[aria-busy=false]")).wait_for()
    return card


def _is_export(page) -> bool:
    return page.url.startswith("file:")


def _leaves(page, card, clicked: dict, source: Path) -> Iterator[Opened]:
    if not (count := card.locator("button.input").count()):
        shown = card.evaluate(_SHOWN)
        outcomes = {"figures": _judge(clicked, shown)}
        if source.suffix == ".pdf":
            outcomes["boxes on the PDF's page"] = _judge_box(source, shown)
        yield Opened(outcomes, clicked, shown)
    for number in range(count):
        button = card.locator("button.input").nth(number)
        value = {"text": button.locator("b").inner_text(), "before": "", "block": ""}
        inner = _open(page, button)
        yield from _leaves(page, inner, value, source)
        inner.get_by_role("button", name="Close" if _is_export(page) else "Back").click()
        page.locator(".proof[aria-busy=true]").wait_for(state="detached")


def _judge(clicked: dict, shown: dict | None) -> str:
    if not shown:
        return "declined"
    is_right = shown["count"] == 1 and shown["seen"] and _rounds_to(shown["text"], clicked["text"])
    if (cell := _OF_A_CELL.fullmatch(clicked["block"])) and shown["before"] is None:
        is_right &= cell[2] in shown["heading"] and _words(cell[1]) == _words(shown["label"])
    elif not cell and shown["before"] is not None and _words(clicked["before"]):
        is_right &= _words(clicked["before"])[-2:] == _words(shown["before"])[-2:]
    return "right" if is_right else "wrong"


def _judge_box(pdf: Path, shown: dict | None) -> str:
    if not (shown and shown["box"]):
        return "declined"
    x, y, width, height = shown["box"]
    words = _words_of_page(pdf, int(shown["page"].split()[-1]))
    level = [w for w in words if y < (w[1] + w[3]) / 2 < y + height]
    # A word may hold several numbers, as "67-71" does.
    under = " ".join(
        found[0]
        for left, _, right, _, word in level
        for found in _NUMBER.finditer(word)
        if x < left + (right - left) * sum(found.span()) / 2 / len(word) < x + width
    )
    near = [w for w in words if abs(w[1] - y) < 2.5 * height and w[0] < x + 600 * (w[1] < y - 2)]
    named = _words(shown["label"] if shown["before"] is None else shown["before"])[-1:]
    is_there = set(named) <= set(_words(" ".join(w[4] for w in near)))
    return "right" if _numbers(under) == _numbers(shown["text"]) and is_there else "wrong"


def _judge_link(page, shown: dict) -> str:
    """Whether the file opens with that number on the screen."""
    if "#" not in shown["link"]:
        return "declined"
    with page.context.expect_page() as opening:
        page.evaluate("address => open(address, '_blank', 'noopener')", shown["link"])
    (tab := opening.value).wait_for_load_state()
    tab.wait_for_timeout(500)  # a text fragment is looked for after loading
    targets = tab.locator(":target").all_inner_texts() if ":~:" not in shown["link"] else []
    text = targets[0] if targets and _NUMBER.fullmatch(targets[0]) else None
    on_screen = _numbers(tab.evaluate(TEXT_ON_SCREEN))
    tab.close()
    wanted = _numbers(shown["text"])
    is_right = set(wanted) <= set(on_screen)
    if is_right and text and _numbers(text) != wanted:
        return "near"  # another cell of its table is the target
    return "right" if is_right else "wrong"


@cache
def _words_of_page(pdf: Path, page: int) -> list[tuple[float, float, float, float, str]]:
    command = ["pdftotext", "-bbox", "-cropbox", "-f", str(page), "-l", str(page), str(pdf), "-"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = re.findall(r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)</', listed)
    return [(*map(float, word[:4]), unescape(word[4])) for word in found]


def _rounds_to(printed: str, said: str) -> bool:
    exact, shown = _numbers(printed), _numbers(said)
    if not (exact and shown):
        return printed.strip().lower() == said.strip().lower()
    half = Decimal(5).scaleb(shown[0].as_tuple().exponent - 1)
    return any(abs(exact[0].scaleb(power) - shown[0]) <= half for power in range(-9, 10, 3))


def _numbers(text: str) -> list[Decimal]:
    return [Decimal(number.replace(",", "")) for number in _NUMBER.findall(text)]


def _words(text: str) -> list[str]:
    return [w for w in re.findall(r"[a-z]+", text.lower()) if w not in ("million", "billion")]


def _worst(outcomes) -> str:
    return max(outcomes, key=("right", "declined", "wrong").index)
