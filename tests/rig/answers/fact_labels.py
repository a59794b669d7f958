"""Every name inside a sentence is an organisation, and "X is led by Y" is a relation."""

import re

NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)*"


def answer(chat):
    sentences = re.findall(r"^(\d+)\. (.*)", chat.text, re.MULTILINE)
    names = dict.fromkeys(n for _, text in sentences for n in re.findall(f" ({NAME})", text))
    return {
        "entities": [{"name": name, "kind": "organisation", "aliases": []} for name in names][:12],
        "relations": [
            {"sentence": int(n), "subject": a, "predicate": verb, "object": b, "exclusive": True}
            for n, text in sentences
            for a, verb, b in re.findall(f"({NAME}) (is led by) ({NAME})", text)
        ],
    }
