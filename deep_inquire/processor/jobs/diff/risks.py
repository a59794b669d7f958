"""Where each risk factor begins. Its heading is a sentence, so no reader takes it for one."""

import re
from collections.abc import Sequence

from deep_inquire.processor.extract.sections import sections_of
from deep_inquire.processor.jobs.diff.furniture import BULLET
from deep_inquire.text.sentences import sentence_end
from deep_inquire.types.documents import Block, Heading, Paragraph

_RISK_FACTORS = re.compile(r"(?i)\brisk ?factors\b|\bprincipal risks\b")
_GROUP = re.compile(
    r"(?i)^(?:\w+ )?(?:risks?|factors) (?:factors )?(?:relat|specific|applicable)|\brisks?$"
    r"|risk factors|\bsummary\b|forward.looking"
)
_FEWEST_WORDS = 3
_MOST_WORDS = 120


def risk_titles(blocks: Sequence[Block], form: str) -> dict[int, str]:
    """Each risk factor's heading, by the place of the block that opens it."""
    places = {id(block): place for place, block in enumerate(blocks)}
    titles: dict[int, str] = {}
    done = 0
    for section in sections_of(blocks):
        start = places[id(section.heading)]
        is_key_information = form.startswith("20-F") and section.item == "3"
        if start >= done and (is_key_information or _RISK_FACTORS.search(section.heading.text)):
            done = start + len(section.blocks)
            titles |= {start + n: title for n, title in _titles(section.blocks).items()}
    return titles


def _titles(blocks: Sequence[Block]) -> dict[int, str]:
    prose = {
        place: block
        for place, block in enumerate(blocks)
        if isinstance(block, Paragraph) and not BULLET.match(block.text)
    }
    led = {place: title for place, block in prose.items() if (title := _lead(block))}
    headed = {
        place: block.text
        for place, block in enumerate(blocks)
        if place and isinstance(block, Heading) and not _GROUP.search(block.text)
        if place + 1 in prose and place + 1 not in led
        if not led or len(block.text.split()) > _FEWEST_WORDS
    }
    if led:
        return led | headed
    # With no type to go by, it is one sentence over a longer paragraph.
    plain: dict[int, str] = {}
    for place, block in prose.items():
        is_over = place + 1 in prose and len(prose[place + 1].text) > len(block.text)
        if is_over and place - 1 not in plain and place - 1 not in headed and _is_title(block.text):
            plain[place] = block.text
    return plain | headed if len(plain) > len(headed) else headed


def _lead(block: Paragraph) -> str:
    title, rest = block.text[: block.lead], block.text[block.lead :].strip()
    is_set_off = not rest or title.endswith((".", ":", "–", "—", "-")) or rest[0] in ".:–—-"
    is_title = is_set_off and _FEWEST_WORDS <= len(title.split()) <= _MOST_WORDS
    return title.rstrip(" :–—-") if is_title else ""


def _is_title(text: str) -> bool:
    is_one = sentence_end(text) is None and not text.endswith((":", ";", ","))
    return is_one and _FEWEST_WORDS < len(text.split()) <= _MOST_WORDS and not _GROUP.search(text)
