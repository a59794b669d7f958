"""A LaTeX formula as MathML, as Typst and as Word's OMML. Its text is always escaped."""

import html
import json
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from latex2mathml import exceptions
from latex2mathml.converter import convert_to_element

_UNREADABLE: tuple[type[Exception], ...] = (
    *(kind for kind in vars(exceptions).values() if isinstance(kind, type)),
    IndexError,
    KeyError,
    RecursionError,
    StopIteration,
    ValueError,
)
_ARITY = {"mfrac": 2, "msup": 2, "msub": 2}
_LEAVES = ("mi", "mn", "mo", "mtext")


@dataclass(frozen=True)
class _Node:
    tag: str
    text: str = ""
    children: tuple["_Node", ...] = ()


def _parse(latex: str) -> _Node:
    """LaTeX that cannot be read is shown as it was written."""
    try:
        return _simplified(convert_to_element(latex))
    except _UNREADABLE:
        return _Node("mtext", latex)


def _simplified(element: Element) -> _Node:
    if element.tag in _LEAVES:
        return _Node(element.tag, html.unescape(element.text or ""))
    children = tuple(map(_simplified, element))
    if _ARITY.get(element.tag) == len(children):
        return _Node(element.tag, children=children)
    # The digits of 391{,}035 come apart, and would be spaced like a list.
    joined: list[_Node] = []
    for child in children:
        child = child.children[0] if child.tag == "mrow" and len(child.children) == 1 else child
        if joined and joined[-1].tag == "mn" and (child.tag == "mn" or child.text == ","):
            joined[-1] = _Node("mn", joined[-1].text + child.text)
        else:
            joined.append(child)
    return _Node("mrow", children=tuple(joined))


def mathml(latex: str) -> str:
    def write(node: _Node) -> str:
        inside = html.escape(node.text) + "".join(map(write, node.children))
        return f"<{node.tag}>{inside}</{node.tag}>"

    return f'<math display="block">{write(_parse(latex))}</math>'


def typst_string(text: str) -> str:
    """A Typst string literal, inside which nothing is markup or code."""
    return json.dumps("".join(c for c in text if c >= " " or c in "\n\t"), ensure_ascii=False)


def typst_math(latex: str) -> str:
    operators = {"+": "+", "−": "-", "×": "times", "=": "=", "%": "percent"}

    def write(node: _Node) -> str:
        parts = [write(child) for child in node.children]
        match node.tag:
            case "mfrac":
                return "frac({}, {})".format(*parts)
            case "msup" | "msub":
                return f"attach({parts[0]}, {'t' if node.tag == 'msup' else 'b'}: {parts[1]})"
            case "mrow" if node.children and node.children[0].text + node.children[-1].text == "()":
                return f"lr(paren.l {' '.join(parts[1:-1])} paren.r)"
            case "mrow":
                return " ".join(parts) or '""'
        return operators.get(node.text) or typst_string(node.text)

    return f"$ {write(_parse(latex))} $"


def omml(latex: str) -> str:
    shapes = {
        "mfrac": ("f", "num", "den"),
        "msup": ("sSup", "e", "sup"),
        "msub": ("sSub", "e", "sub"),
    }

    def write(node: _Node) -> str:
        if node.tag in shapes:
            outer, *slots = shapes[node.tag]
            filled = zip(slots, map(write, node.children), strict=True)
            return f"<m:{outer}>{''.join(f'<m:{s}>{x}</m:{s}>' for s, x in filled)}</m:{outer}>"
        if node.tag == "mrow":
            return "".join(map(write, node.children))
        upright = '<m:rPr><m:sty m:val="p"/></m:rPr>'
        return f'<m:r>{upright}<m:t xml:space="preserve">{html.escape(node.text)}</m:t></m:r>'

    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    formula = write(_parse(latex))
    return f'<m:oMathPara xmlns:m="{namespace}"><m:oMath>{formula}</m:oMath></m:oMathPara>'
