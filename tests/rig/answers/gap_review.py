"""Always two more follow-ups, so that a run takes every round that its depth allows."""

import re

THEMES = (
    "cloud revenue and datacenters",
    "services revenue and subscriptions",
    "free cash flow and buybacks",
    "hardware sales and tariffs",
    "capital spending and supply",
    "backlog and enterprise licensing",
    "gross profit and currency",
    "advertising and regulation in Europe",
)


def answer(chat):
    asked = " ".join(re.findall(r"^Branch \d+: .*", chat.text, re.MULTILINE))
    new = [theme for theme in THEMES if theme not in asked][:2]
    follow_ups = [
        {"parent": parent, "question": f"Apple and Microsoft {theme}", "tool": "search"}
        for parent, theme in enumerate(new, 1)
    ]
    return {"follow_ups": follow_ups, "open_gaps": []}
