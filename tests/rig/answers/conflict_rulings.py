"""An arbiter that prefers the statement which calls itself restated or revised."""

import re


def answer(chat):
    rulings = []
    for number, point in re.findall(r"^Point (\d+): .*((?:\nStatement .*)+)", chat.text, re.M):
        later = re.search(r"Statement (\d+) .*\b(?:restated|revised)", point)
        rulings.append(
            {
                "number": int(number),
                "reason": "It corrects the other." if later else "Nothing tells them apart.",
                "outcome": "prefer" if later else "open",
                "statement": int(later[1]) if later else None,
            }
        )
    return {"rulings": rulings}
