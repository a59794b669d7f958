"""The last name in the first sentence of the best evidence."""

import re


def answer(chat):
    first = next(iter(chat.evidence.values()), "").split(". ")[0]
    return {"answer": (re.findall(r"[A-Z]\w+(?: [A-Z]\w+)*", first) or [""])[-1]}
