"""A reader that sees a dispute where one passage says "approved" and another "rejected"."""

import re


def answer(chat):
    sides = [
        {"key": key, "quote": found[0].strip()}
        for word in ("approved", "rejected")
        for key, text in chat.evidence.items()
        if (found := re.search(rf"[^.\n]*\b{word}\b[^.\n]*\.", text))
    ]
    if (
        len(sides) < 2
        or "approved" not in sides[0]["quote"]
        or "rejected" not in sides[-1]["quote"]
    ):
        return {"disputes": []}
    return {"disputes": [{"subject": "The decision", "first": sides[0], "second": sides[-1]}]}
