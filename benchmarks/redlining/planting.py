"""A copy of a filing with twenty edits made in its HTML, and with decoys that are no changes."""

import copy
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import lxml.html
from lxml.html import HtmlElement

EDITS = 20
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{4}\.) (?=[A-Z][a-z])")
_EMPHASIS = re.compile(r"font-weight: ?(?:700|bold)|font-style: ?italic")
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_RETYPED = {"’": "'", "'": "’", "“": '"', "”": '"', "—": " - ", "-": "‑", "fi": "ﬁ", ", ": ",\xa0 "}


class Plant(NamedTuple):
    kind: str
    near: str  # words of its paragraph or row, in whichever document has it
    gone: str = ""
    come: str = ""


def words_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def paragraphs_of(tree: HtmlElement) -> list[HtmlElement]:
    """Whole paragraphs that occur once, outside tables."""
    leaves = tree.xpath("//*[self::div or self::p][not(.//div|.//p|.//table|ancestor::table)]")
    counts = Counter(map(words_of, leaves))
    return [
        leaf
        for leaf in leaves
        if counts[text := words_of(leaf)] == 1 and re.fullmatch(r"[A-Z].{60,}[a-z]{2}\.", text)
    ]


def _stands_out(element: HtmlElement) -> bool:
    first = next((one for one in element.iter() if (one.text or "").strip()), element)
    styled = [first, *first.iterancestors()][:4]
    return any(one.tag in ("b", "i") or _EMPHASIS.search(one.get("style", "")) for one in styled)


class Planter:
    """No two edits or decoys touch one paragraph. `foreign` are another company's paragraphs."""

    def __init__(self, page: bytes, seed: int, year: int, foreign: list[str]) -> None:
        self._tree = lxml.html.fromstring(page)
        self._random, self._year = random.Random(seed), year
        self._foreign = self._random.sample(foreign, 8)
        every = paragraphs_of(self._tree)
        self._headings = {one for one in every if _stands_out(one)}
        self._free = [one for one in every if one not in self._headings]
        self._risks = list(self._risk_factors())
        self._random.shuffle(self._free)
        self._random.shuffle(self._risks)
        self._rows = self._tree.xpath("//tr[count(../tr) > 5][count(preceding-sibling::tr) > 3]")
        self._random.shuffle(self._rows)
        self.plants: list[Plant] = []
        self.decoys: Counter[str] = Counter()

    def planted(self) -> bytes:
        self._whole_risks()
        self._tables()
        self._paragraphs()
        year = self._year
        self._swap("slipped date", rf"(?<=\b(?:in|by) ){year + 1}\b", lambda _: str(year + 2))
        past = "|".join(map(str, range(year - 20, year - 1)))
        self._swap("date", rf"(?<=\b[Ii]n )(?:{past})\b", lambda old: str(int(old) + 1))
        for _ in range(2):
            self._swap("figure", r"(?<=\$)\d+\.\d\b|\b\d\d(?=%)", _another_number)
            self._swap("negation", r"(?<= (?:will|does) )(?!not)(?=[a-z])", lambda _: "not ")
            self._swap("modality", r"\bmay(?= [a-z])(?! not)", lambda _: "has")
            self._sentences()
        while len(self.plants) < EDITS:
            assert self._swap("word", r"(?<= )[a-z]{8,}(?= )", lambda _: "unprecedented")
        self._decoys()
        return lxml.html.tostring(self._tree, encoding="ascii")

    def _risk_factors(self) -> Iterator[list[HtmlElement]]:
        """Those that stand on one page, each as its heading and its paragraphs."""
        lines = self._tree.xpath("//*[self::div or self::p][not(.//div|.//p)]")
        inside, free = False, set(self._free)
        for element in lines:
            if item := re.match(r"(?i)item (\w+)\.", text := words_of(element)):
                inside = item[1].upper() == "1A" if len(text) < 120 else inside
            if inside and element in self._headings and not _SENTENCE_BREAK.search(text):
                risk = [element]
                for sibling in element.itersiblings():
                    if sibling in self._headings and risk[1:]:
                        yield risk
                    if sibling not in free and words_of(sibling):
                        break
                    risk += [sibling] * (sibling in free)

    def _claim(self, elements: list[HtmlElement]) -> None:
        self._free = [one for one in self._free if one not in elements]

    def _take(self, pattern: str = "") -> tuple[HtmlElement, HtmlElement, re.Match[str]] | None:
        """A paragraph, the element in it whose own text has the pattern, and the match."""
        for paragraph in self._free:
            for element in paragraph.iter():
                if len(element.text or "") > 60 and (found := re.search(pattern, element.text)):
                    self._claim([paragraph])
                    return paragraph, element, found
        return None

    def _any(self, pattern: str = "") -> tuple[HtmlElement, HtmlElement, re.Match[str]]:
        taken = self._take(pattern)
        assert taken, pattern
        return taken

    def _swap(self, kind: str, pattern: str, change: Callable[[str], str]) -> bool:
        if taken := self._take(pattern):
            paragraph, element, found = taken
            new = change(found[0])
            near = words_of(paragraph)
            element.text = found.string[: found.start()] + new + found.string[found.end() :]
            self.plants.append(Plant(kind, near, found[0], new))
        return bool(taken)

    def _like(self, model: HtmlElement, text: str) -> HtmlElement:
        made = copy.deepcopy(model)
        holder = next(one for one in made.iter() if (one.text or "").strip())
        for one in made.iter():
            one.text = one.tail = None
        holder.text = text
        return made

    def _whole_risks(self) -> None:
        if len(self._risks) < 4:
            return
        gone, before, moved, after = self._risks[:4]
        self._claim([*gone, *before, *moved, *after])
        self.plants.append(Plant("risk", words_of(gone[0]), gone=" ".join(map(words_of, gone))))
        for element in gone:
            element.drop_tree()
        title, body = _SENTENCE_BREAK.split(self._foreign.pop())[0], self._foreign.pop()
        before[0].addprevious(self._like(before[0], title))
        before[0].addprevious(self._like(before[1], body))
        self.plants.append(Plant("risk", title, come=f"{title} {body}"))
        for element in moved:
            after[0].addprevious(element)
        self.decoys["risk factor moved"] += 1

    def _tables(self) -> None:
        counts = Counter(map(words_of, self._rows))
        for kind in ("cell", "row"):
            while self._rows:
                row = self._rows.pop()
                cells = [e for e in row.iter() if re.fullmatch(r"\d+,\d{3}\s*", e.text or "")]
                text = " ".join(" ".join(row.itertext()).split())
                if cells and counts[words_of(row)] == 1 and re.match("[A-Z][a-z]", text):
                    break
            old = cells[0].text.strip()
            if kind == "cell":
                cells[0].text = _another_number(old)
                self.plants.append(Plant(kind, text, old, cells[0].text))
            else:
                row.drop_tree()
                self.plants.append(Plant(kind, text, gone=text))

    def _paragraphs(self) -> None:
        paragraph, *_ = self._any()
        self.plants.append(Plant("paragraph", words_of(paragraph), gone=words_of(paragraph)))
        paragraph.drop_tree()
        paragraph, text = self._any()[0], self._foreign.pop()
        paragraph.addnext(self._like(paragraph, text))
        self.plants.append(Plant("paragraph", text, come=text))

    def _sentences(self) -> None:
        between = _SENTENCE_BREAK.pattern
        self._swap("sentence", rf"{between}[^.]{{40,}}[a-z]{{4}}\.(?= [A-Z])", lambda _: "")
        sentence = _SENTENCE_BREAK.split(self._foreign.pop())[0]
        self._swap("sentence", between, lambda _: f" {sentence} ")

    def _decoys(self) -> None:
        for number in range(3):
            self._any()[0].addnext(self._any()[0])
            self._cut(_SENTENCE_BREAK.pattern, [])
            self._cut(r"(?<=[a-z,]) (?=[A-Za-z])", ["Table of Contents", f"{40 + number}"])
            self.decoys.update(["paragraph moved", "paragraph split", "page break"])
        for first in [one for one in self._free if one.getnext() in self._free][:3]:
            if first in self._free and (second := first.getnext()) in self._free:
                self._claim([first, second])
                second.text = f" {second.text or ''}"
                second.tag = "span"
                first.append(second)
                self.decoys["paragraphs joined"] += 1
        year = self._year
        own = rf"(?:(?<=[Ff]iscal )|(?<=[Ff]iscal year )|(?<=\b[Ii]n )|(?<=[Dd]uring )){year}\b"
        for pattern in [own] * 8 + [rf"(?:[Aa]s of|ended) {_MONTH}\s\d\d?,\s{year}\b"] * 8:
            if taken := self._take(pattern):
                _, element, found = taken
                end = found.end()
                element.text = f"{found.string[: end - 4]}{year + 1}{found.string[end:]}"
                self.decoys["date rolled"] += 1
        for paragraph in self._free[:40]:
            for element in paragraph.iter():
                for old, new in _RETYPED.items():
                    element.text = element.text and element.text.replace(old, new)
            self.decoys["paragraph retyped"] += 1
        for rule in self._tree.xpath("//hr[not(ancestor::table)]"):
            self._renumber(rule)

    def _cut(self, pattern: str, furniture: list[str]) -> None:
        while len((taken := self._any(pattern))[0].xpath(".//text()[normalize-space()]")) > 1:
            pass
        paragraph, element, first = taken
        found = self._random.choice(list(re.finditer(pattern, first.string)))
        for text in (found.string[found.end() :], *furniture):
            paragraph.addnext(self._like(paragraph, text))
        element.text = found.string[: found.start()]

    def _renumber(self, rule: HtmlElement) -> None:
        """The number of the page that ends at this rule."""
        above = next((one for one in rule.itersiblings(preceding=True) if words_of(one)), None)
        if above is not None and len(words_of(above)) < 60 and above.find(".//td[4]") is None:
            for element in reversed(list(above.iter())):
                if page := re.fullmatch(r"(|.*\|\s)(\d{1,3})\s*", element.text or ""):
                    element.text = f"{page[1]}{int(page[2]) + 2}"
                    self.decoys["page renumbered"] += 1
                    return


def _another_number(old: str) -> str:
    return old[:-1] + str((int(old[-1]) + 3) % 10)
