"""A judge that supports a claim when one piece of evidence has its words, numbers and denials."""

import re

DENIALS = {"not", "no", "never"}
LACKS = re.compile(r"The (?:evidence|sources) do(?:es)? not \w+ (.*)")


def words(text):
    found = re.findall(r"\d+(?:[.,]\d+)*|[a-z]+|[\u4e00-\u9fff]", text.lower())
    return {
        word[:5] if word.isalpha() else word
        for word in found
        if len(word) > 3 or word in DENIALS or not (word.isascii() and word.isalpha())
    }


def workings(figures, key):
    """It does no arithmetic, and takes each figure to be printed in the passage."""
    return [
        {"figure": int(number), "facts": [{"key": key, "printed": printed}], "formula": "a"}
        for number, printed in re.findall(r"^  Figure (\d+): (.*)", figures, re.MULTILINE)
    ]


def verdict(number, claim, figures, evidence):
    if lacking := LACKS.match(claim):
        found = any(words(lacking[1]) <= words(text) for text in evidence.values())
        return {"number": int(number), "verdict": "unsupported" if found else "supported"}
    wanted = words(claim)
    key = max(evidence, key=lambda key: len(wanted & words(evidence[key])))
    quote = max(re.split(r"(?<=[.!?。])\s+", evidence[key]), key=lambda s: len(wanted & words(s)))
    missing = wanted - words(evidence[key])
    holds = (
        len(missing) <= len(wanted) / 4
        and not any(word[0].isdigit() for word in missing)
        and wanted & DENIALS == words(quote) & DENIALS
    )
    return {
        "number": int(number),
        "keys": [key],
        "quote": quote[:80].rpartition(" ")[0],
        "workings": workings(figures, key),
        "reason": "The passage says so." if holds else "The passage does not say this.",
        "verdict": "supported" if holds else "unsupported",
    }


def answer(chat):
    claims = re.findall(r"^Claim (\d+) \(cites [^)]*\): (.*)((?:\n  .*)*)", chat.text, re.MULTILINE)
    return {"verdicts": [verdict(*claim, chat.evidence) for claim in claims]}
