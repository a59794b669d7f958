"""Groups answers by the numbers in them, or by their words if they have none."""

import re


def answer(chat):
    groups = {}
    for number, text in re.findall(r"^Answer (\d+): (.*)", chat.text, re.MULTILINE):
        meaning = re.findall(r"\d+(?:[.,]\d+)*", text) or re.findall(r"\w{4,}", text.lower())
        groups.setdefault(frozenset(meaning), []).append(int(number))
    return {"groups": list(groups.values())}
