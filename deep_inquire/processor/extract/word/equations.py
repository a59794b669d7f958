"""An equation on one line, as it would be typed."""

import re

from deep_inquire.processor.extract.marks import raised
from deep_inquire.processor.extract.package import Element, is_on, value_of


def equation_text(element: Element) -> str:
    def part(tag: str) -> str:
        return "".join(map(equation_text, element.iterfind(tag)))

    def setting(name: str, default: str) -> str:
        return value_of(element, f"{element.tag}Pr/{name}", default)

    match element.tag:
        case "t":
            return element.text or ""
        case "del" | "moveFrom":
            return ""
        case "r" if any(is_on(value_of(element, f"rPr/{gone}")) for gone in ("strike", "vanish")):
            return ""
        case "f":  # the spaces keep 3 and 1/2 from becoming 31/2
            return f" {_grouped(part('num'))}/{_grouped(part('den'))} "
        case "sSub" | "sSup" | "sSubSup":
            return part("e") + _scripts(part("sub"), part("sup"))
        case "sPre":
            return _scripts(part("sub"), part("sup")) + " " + part("e")
        case "nary":
            return f"{setting('chr', '∫')}{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "limLow" | "limUpp":
            return f"{part('e')}_{_grouped(part('lim'))} "
        case "rad":
            return f" {raised(part('deg'))}√({part('e')})"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "d":
            inner = setting("sepChr", "|").join(map(equation_text, element.iterfind("e")))
            return setting("begChr", "(") + inner + setting("endChr", ")")
        case "m" | "eqArr":
            return "; ".join(filter(None, map(equation_text, element)))
        case "mr":
            return ", ".join(map(equation_text, element.iterfind("e")))
    return "".join(map(equation_text, element))


def _scripts(below: str, above: str) -> str:
    text = f"_{_grouped(below)}" if below else ""
    if re.fullmatch(r"[-−+]?\d+", above):
        return text + raised(above)
    text += f"^{_grouped(above)}" if above else ""
    return text and f"{text} "


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\d.,]+|[^\W\d]+|\([^()]*\)", text) else f"({text})"
