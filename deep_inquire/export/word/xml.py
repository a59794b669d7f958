"""WordprocessingML as strings, since a large table is slow to build element by element."""

import re
from html import escape

from deep_inquire.text.safety import strip_controls

_SCHEMAS = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" '
    f'xmlns:r="{_SCHEMAS}/officeDocument/2006/relationships"'
)
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def allowed(text: str) -> str:
    return _NOT_IN_XML.sub("", strip_controls(text))


def escaped(text: str) -> str:
    return escape(allowed(text))


def w(tag: str, *children: str, **attributes: object) -> str:
    """An element. Word refuses a file whose children are not in the schema's order."""
    opening = "".join(f' w:{name}="{escaped(str(value))}"' for name, value in attributes.items())
    inside = "".join(children)
    return f"<w:{tag}{opening}>{inside}</w:{tag}>" if inside else f"<w:{tag}{opening}/>"


def flag(tag: str, wanted: object) -> str:
    return w(tag) if wanted else ""


def twips(points: float) -> int:
    return round(points * 20)


def whole_part(root: str, *children: str) -> bytes:
    declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return f"{declaration}<w:{root} {NAMESPACES}>{''.join(children)}</w:{root}>".encode()
