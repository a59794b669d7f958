"""A property of a paragraph or a run, which it may have from its style or that style's base."""

import re

from deep_inquire.processor.extract.package import Element, value_of

_DEEPEST = 20  # styles can be based on each other in a circle


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.iterfind("style")}
        self._known: dict[tuple[str, str], str] = {}

    def of_style(self, name: str, path: str) -> str:
        if (name, path) not in self._known:
            style, found = self._styles.get(name), ""
            for _ in range(_DEEPEST):
                if style is None or (found := value_of(style, path)):
                    break
                style = self._styles.get(value_of(style, "basedOn"))
            self._known[name, path] = found
        return self._known[name, path]

    def of_paragraph(self, paragraph: Element, path: str) -> str:
        style = value_of(paragraph, "pPr/pStyle")
        return value_of(paragraph, f"pPr/{path}") or self.of_style(style, f"pPr/{path}")

    def of_run(self, run: Element, paragraph_style: str, names: tuple[str, ...]) -> dict[str, str]:
        own = {one.tag: one.get("val", "true") for one in run.iterfind("rPr/*")}
        return {
            name: own.get(name)
            or self.of_style(own.get("rStyle", ""), f"rPr/{name}")
            or self.of_style(paragraph_style, f"rPr/{name}")
            for name in names
        }

    def heading_level(self, paragraph: Element) -> int:
        """From 1 to 6; 0 for body text."""
        name = self.of_style(value_of(paragraph, "pPr/pStyle"), "name").lower()
        if heading := re.fullmatch(r"title|heading ?([1-9])", name):
            return min(int(heading[1] or 1), 6)
        outline = int(self.of_paragraph(paragraph, "outlineLvl") or 9)
        return min(outline + 1, 6) if 0 <= outline < 9 else 0
