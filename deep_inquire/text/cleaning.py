"""A model's text without anything that only code may write.

The only square brackets left are those of evidence keys. Markdown then has nothing to make a link,
an image, a citation or a mark from, even across sentences.
"""

import html
import re
from collections.abc import Collection, Sequence

from deep_inquire.text.keys import KEY, LISTED, WRITTEN, keys_listed
from deep_inquire.text.safety import IN_TAG, strip_controls

_CITATION = re.compile(rf"\[ ?(?:sources?:? )?({LISTED}) ?\]|\(({LISTED})\)", re.IGNORECASE)
_BRACKETS = str.maketrans("［］【】〔〕⟦⟧\n\t", "[][][][]  ", "`\u200b\u2060\ufeff\u00ad")
_TARGET = r"\((?:[^()]|\([^()]*\)){0,2000}\)"
_REMOVALS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"(?<=[ -~])[\u200c-\u200f]+|~{2,}|\${2,}|\\+(?=[!-/:-@\[-`{-~]|$)", ""),
        (r"<(script|style)\b.*?</\1 *>|<!--.*?-->", ""),
        (r"<br ?/?>", " "),
        (r"</?[a-z!?][^<>]*>", ""),
        (r"^\[[^\[\]]*\]: *<?(?:\S*[/.:]\w\S*)(?: +[\"'(].*)?$", ""),
        (rf" ?!\[[^\[\]]*\](?:{_TARGET}|\[[^\[\]]*\])", ""),
        (rf"\]{_TARGET}", "]"),
        (r" ?(?:[a-z][a-z+.*_-]{0,20})?://[^\s\[\]|，。；）]*(?<![.,;:!?)])", ""),
        (
            r" ?(?:www\.|mailto:|xmpp:|javascript:|data:(?=\w+/))[^\s\[\]|，。]*[^\s\[\]|，。.,;)]",
            "",
        ),
        (r" ?(?<![a-z\d.+-])[a-z\d_.+-]+@[a-z\d_-]+(?:\.[a-z\d_-]+)+", ""),
        (r" ?(?<![a-z\d.-])(?:[a-z\d-]+\.)+[a-z]{2,}/[^\s\[\]|，。]*(?<![.,;:!?)])", ""),
        (r" ?\[ ?\^?\d[\d,;\s–-]*\]| ?\[\^\w*\]|(?: |(?<!\w))\( ?\)", ""),
        (r" ?[\[(][ *_]*(?:(?:un)?verified|unchecked|inference|advice|uncertain)[ *_]*[\])]", ""),
        (r"^(?:[ >]+|#+(?: |$))+", ""),
    ]
]
_CLOSING = re.compile(r"(?:[.!?:。！？：]+[*_]*| *\|)?$")


def clean(text: str, known: Collection[str]) -> tuple[str, list[str]]:
    """The safe text, with known keys written as [E12], and the unknown keys that were taken out."""
    text = _without_markup(text)
    unknown: list[str] = []
    pieces, position, space = [], 0, ""
    for found in _CITATION.finditer(text):
        keys = keys_listed(found[1] or found[2])
        if found[2] and not all(key in known for key in keys):
            continue  # "(E85)" is only a word
        unknown += [key for key in keys if key not in known]
        cited = "".join(f"[{key}]" for key in keys if key in known)
        before = _without_brackets(text[position : found.start()])
        # The space before a run of keys stays for as long as one of them does.
        before = before or space
        space = "" if cited else before[len(before.rstrip()) :]
        pieces += [before if cited else before.rstrip(), cited]
        position = found.end()
    cleaned = "".join(pieces) + _without_brackets(text[position:])
    if cleaned != text and cleaned != _without_markup(cleaned):
        # Taking one thing out can join its neighbours into another.
        cleaned, more = clean(cleaned, known)
        unknown += more
    return _inert(cleaned), unknown


def _without_markup(text: str) -> str:
    previous = None
    while text != previous:
        previous = text
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
        text = re.sub(" {2,}", " ", strip_controls(text).translate(_BRACKETS))
        for pattern, replacement in _REMOVALS:
            text = pattern.sub(replacement, text)
    return text


def _without_brackets(text: str) -> str:
    return text.replace("[", "").replace("]", "")


def _inert(text: str) -> str:
    """Keeps a key from being read as a link's text, and a stray < from opening a tag."""
    text = re.sub(rf"(?<=\])(?=\()|(?<=!)(?=\[)|(?<=<)(?={IN_TAG})", " ", text.strip())
    return re.sub(rf"^([-+*\d.) ]*(?:{WRITTEN})+):+", r"\1", text)


def without_keys(text: str) -> str:
    """`text` with its keys blanked, so that positions in it stay the same."""
    return KEY.sub(lambda key: " " * len(key[0]), text)


def plain(text: str) -> str:
    return " ".join(re.sub(rf" ?{KEY.pattern}", "", text).split())


def with_keys(text: str, keys: Sequence[str], known: Collection[str]) -> str:
    """Clean `text` citing just `keys`. Those that it has stay in place; others go at its end."""
    cited = KEY.findall(text)
    if dropped := [key for key in cited if key not in keys]:
        # Made unknown, they leave by the same careful way as an invented key.
        text, _ = clean(text, set(known) - set(dropped))
    added = "".join(f"[{key}]" for key in keys if key not in cited)
    if not added:
        return text
    closing = _CLOSING.search(text)
    head = text[: closing.start()] if closing else text
    return head + ("" if head.endswith("]") else " ") + added + text[len(head) :]


def safe_line(text: str) -> str:
    """A model's or a page's words, fit to be shown in a report with no citation."""
    return clean(text, ())[0]
