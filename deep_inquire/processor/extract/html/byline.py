"""When a page was published and by whom, as told apart from what surrounds its article."""

import copy
import datetime
import re

from lxml.html import HtmlElement

_OTHER_PEOPLES = re.compile(
    r"(?:^|[\s_-])(?:comments?|commentlist|replies|disqus|sidebar|related|recommended|trending"
    r"|(?:latest|recent|popular)[_-]?(?:posts|news|articles|stories|entries))(?:$|[\s_-])",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)(?![\d/])")
_MONTH_FIRST = ("en-us", "es-us", "en-ph")
_EITHER_ORDER = ("", "en", "en-ca", "fr-ca", "en-za")


def own_part(tree: HtmlElement) -> HtmlElement:
    """A copy without comments, sidebars and teasers, whose dates and authors are their own."""
    tree = copy.deepcopy(tree)
    headline = next(iter(tree.xpath("//article//h1|//main//h1") or tree.xpath("//h1")), None)
    longest = max(tree.iter("article"), key=lambda one: len(one.text_content()), default=None)
    core = headline if headline is not None else longest
    kept = set() if core is None else {core, *core.iterancestors()}
    in_article = any(element.tag == "article" for element in kept)
    half = len(tree.text_content()) / 2
    for element in tree.xpath("//body//*"):
        names = f"{element.get('id', '')} {element.get('class', '')} {element.get('itemprop', '')}"
        is_apart = (
            element.tag in ("aside", "nav")
            or element.get("role") in ("complementary", "navigation")
            or (element.tag == "article" and in_article)
            or (element.tag == "footer" and not element.xpath("ancestor::article|ancestor::main"))
            or (_OTHER_PEOPLES.search(names) and (kept or len(element.text_content()) < half))
        )
        if is_apart and element not in kept:
            element.drop_tree()
    return tree


def in_page_order(day: datetime.date | None, tree: HtmlElement) -> datetime.date | None:
    """`day`, or if it was read from a date like 04/03/2024, that date by the page's language."""
    if day is None or day.day > 12 or day.day == day.month:
        return day
    stated = " ".join(tree.xpath("//@content|//@datetime|//@title|//body//text()|//script/text()"))
    if re.search(rf"{day.year}([-/])0?{day.month}\1(?:0{day.day}|{day.day})(?!\d)", stated):
        return day
    for found in _NUMERIC_DATE.finditer(stated):
        first, second = int(found[1]), int(found[3])
        if {first, second} == {day.day, day.month} and str(day.year).endswith(found[4]):
            languages = [*tree.xpath("/html/@lang|//meta[@property='og:locale']/@content"), ""]
            language = max(languages, key=len).lower().replace("_", "-")
            if language in _EITHER_ORDER:
                return None
            month, number = (first, second) if language in _MONTH_FIRST else (second, first)
            return datetime.date(day.year, month, number)
    return day
