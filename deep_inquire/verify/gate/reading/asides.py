"""Words that assert nothing, and would only be taken for a part of a figure's name."""

import re

_SOURCE = (
    r"(?:provided |given |available |consolidated )?(?:information|evidence|data|details|context"
    r"|filing|table|balance sheets?|(?:income|cash flow) statement"
    r"|statements? of (?:income|operations|cash flows))(?: provided| given)?"
)
_ATTRIBUTION = re.compile(
    rf"(?i)(?:^(?:according to|based on|from)|,? as (?:per|(?:shown|stated|reported) in))"
    rf" the {_SOURCE}(?: in the {_SOURCE})?(?=,|\W*$)"
)
_ABBREVIATION = re.compile(r" \(([A-Z]{2,6})\)")


def without_asides(sentence: str) -> str:
    """ "According to the filing" and the "(AR)" of "accounts receivable (AR)" are blanked."""

    def if_initials(found: re.Match[str]) -> str:
        words = re.findall(r"[A-Za-z]+", sentence[: found.start()])[-len(found[1]) :]
        is_short_for = "".join(word[0] for word in words).upper() == found[1]
        return " " * len(found[0]) if is_short_for else found[0]

    sentence = _ABBREVIATION.sub(if_initials, sentence)
    return _ATTRIBUTION.sub(lambda found: " " * len(found[0]), sentence)
