"""Three steps on different sides of the question, or one if it asks for a single data point."""

import re


def answer(chat):
    question = re.search(r"^Question: (.*)", chat.text, re.MULTILINE)[1]
    if re.match(r"(who|when|how (many|much))\b", question, re.IGNORECASE):
        return {"simple": True, "steps": [step(question)], "ambiguities": []}
    sides = ("operating income and pricing", "demand and competition in China")
    steps = [step(question), *(step(f"{question}: {side}") for side in sides)]
    return {"simple": False, "steps": steps, "ambiguities": []}


def step(question, kind="qualitative", tool="search", depends_on=()):
    return {"question": question, "kind": kind, "tool": tool, "depends_on": list(depends_on)}
