"""Text from pages, files and models is data: it must not act on a terminal or a prompt."""

import re

from deep_inquire.text.keys import LISTED

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_KEY_LIKE = re.compile(rf"[\[【]\s*({LISTED})\s*[\]】]")
# What makes Markdown read a "<" before it as a tag, or as a mail link such as <1@a>.
IN_TAG = r"[A-Za-z/!?]|[^\s<>@]++@"


def strip_controls(text: str) -> str:
    """`text` without escape sequences, control codes (but for tab and LF) or bidi overrides."""
    return _CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text))


def defuse(text: str) -> str:
    """Outside text made fit to be evidence: no control codes, and nothing shaped like a key."""
    return _KEY_LIKE.sub(r"(\1)", strip_controls(text))
