"""Proper names, told by their capitals."""

import re

_WORD = r"[A-ZÀ-ÖØ-Þ][\w&’'-]*(?:\.[A-Z]\b\.?)*"
_NAME = re.compile(rf"\b{_WORD}(?: (?:(?:of|the|de|la|du|van|von|der|&) )*{_WORD})*")
_OPENERS = re.compile(
    r"^(?:(?:what|who|whom|whose|when|where|why|how|which|is|are|was|were|did|does|do|has|have|"
    r"can|should|compare|contrast|explain|describe|summari[sz]e|list|give|tell|show|and|but|the|"
    r"an?|in|on|at|by|for|from|as|after|before|during|it|its|he|she|his|her|they|their|this|"
    r"that|these|there|however|although|of|Q[1-4]|FY\d*)\b ?)+",
    re.IGNORECASE,
)


def names(text: str) -> list[str]:
    """Runs of capitalised words, less the ordinary words that only open a sentence."""
    found = (re.sub(r"[’']s?$", "", _OPENERS.sub("", m[0])) for m in _NAME.finditer(text))
    return list(dict.fromkeys(name for name in found if len(name) > 1))
