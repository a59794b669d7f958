"""A judge that supports a claim when one piece of evidence has its words, numbers and denials."""

import re

DENIALS = {"not", "no", "never"}


def words(text):
    found = re.findall(r"\d+(?:[.,]\d+)*|[a-z]+|[\u4e00-\u9fff]", text.lower())
    return {
        word[:5] if word.isalpha() else word
        for word in found
        if len(word) > 3 or word in DENIALS or not (word.isascii() and word.isalpha())
    }


def verdict(number, claim, evidence):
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
        "reason": "The passage says so." if holds else "The passage does not say this.",
        "verdict": "supported" if holds else "unsupported",
    }


def answer(chat):
    claims = re.findall(r"^Claim (\d+) \(cites [^)]*\): (.*)", chat.text, re.MULTILINE)
    return {"verdicts": [verdict(number, claim, chat.evidence) for number, claim in claims]}
