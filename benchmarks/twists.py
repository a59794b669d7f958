"""Whether code confirms a real sentence with figures after its sense has been twisted.

python -m benchmarks.twists DATA_FOLDER [--held-out] [--show]

Each sentence of a passage is changed in one place, and cites that passage. A few changes leave the
sense alone, as when two names of a list change places. The held-out part is other companies'
filings, and Wikipedia's paragraphs.
"""

import json
import random
import re
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.text.numbers import MONTH, find_quantities
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.stream import Segment

DEVELOPMENT = ("CVSHEALTH_2022_10K", "JPMORGAN_2023Q2_10Q", "NIKE_2023_10K", "PEPSICO_2022_10K")
HELD_OUT = ("3M_2022_10K", "BLOCK_2020_10K", "CORNING_2021_10K", "KRAFTHEINZ_2019_10K")
PAIRS = """increase/decrease increased/decreased higher/lower favorable/unfavorable gain/loss
including/excluding includes/excludes before/after above/below more/less provided/used first/second
short-term/long-term minimum/maximum purchased/sold paid/received"""
OPPOSITES = {a: b for pair in PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
NAME = re.compile(rf"(?<=[a-z,] )(?!{MONTH}|Note|Company)[A-Z][A-Za-z]+(?: [A-Z][a-z]+)*")
LONGEST = 330


def passages(folder, *, held_out):
    for name in HELD_OUT if held_out else DEVELOPMENT:
        document = extract((folder / f"filings/pdfs/{name}.pdf").read_bytes(), url="file:///filing")
        yield from (one for one in split_passages(document, "document") if not one.table)
    if held_out:
        with (folder / "multihop/corpus.jsonl").open(encoding="utf-8") as lines:
            yield from (
                Passage(url="", title=row["title"], text=row["text"])
                for row in map(json.loads, lines)
            )


def twists(sentence, passage):
    """For each kind, the ways to make it: the spans to replace, each with its new text."""
    figures = find_quantities(sentence)

    def are_rivals(one, other):
        return (one.unit, one.currency) == (other.unit, other.currency) and one.value != other.value

    def swaps(matches):
        pairs = ((a, b) for a, b in combinations(matches, 2) if a[0] != b[0])
        return [{a.span(): b[0], b.span(): a[0]} for a, b in pairs if has_figure_between(a, b)]

    def has_figure_between(first, second):
        return any(first.end() < figure.span[0] < second.start() for figure in figures)

    others = [one for one in find_quantities(passage.text) if one.text not in sentence]
    words = (word for word in re.finditer(r"[a-z-]+", sentence) if word[0] in OPPOSITES)
    return {
        "two figures swapped": [
            {a.span: b.text, b.span: a.text}
            for a, b in combinations(figures, 2)
            if are_rivals(a, b)
        ],
        "another sentence's figure": [
            {a.span: b.text} for a in figures for b in others if are_rivals(a, b)
        ],
        "two years swapped": swaps(re.finditer(r"\b(?:19|20)\d\d\b", sentence)),
        "two names swapped": swaps(NAME.finditer(sentence)),
        "a word's opposite": [{word.span(): OPPOSITES[word[0]]} for word in words],
        "a denial dropped": [{no.span(): ""} for no in re.finditer(r"\bnot ", sentence)],
    }


def main(folder, *, held_out, show):
    rng, counts = random.Random(0), Counter()
    for passage in passages(folder, held_out=held_out):
        sentences = (" ".join(one.split()) for one in split_sentences(passage.text))
        sentences = [s for s in sentences if s.endswith(".") and len(s) < LONGEST]
        sentences = [s for s in sentences if find_quantities(s) and " pages " not in s]
        gate = sentences and Gate([replace(passage, key="E1")])
        for sentence in sentences:
            for kind, ways in twists(sentence, passage).items():
                twisted = sentence
                for (start, end), text in sorted(rng.choice(ways or [{}]).items(), reverse=True):
                    twisted = twisted[:start] + text + twisted[end:]
                if ways and (claim := gate.check(Segment(body=f"{twisted} [E1]")).claim):
                    counts.update([(kind, claim.finding), (kind, "all")])
                    if show and claim.finding == "confirmed":
                        print(f"{kind}: {twisted}\n   {sentence}")
    for kind in sorted({kind for kind, _ in counts}):
        found = (f"{name} {counts[kind, name]}" for name in ("confirmed", "open", "contradicted"))
        print(f"{kind} ({counts[kind, 'all']}): {', '.join(found)}")


if __name__ == "__main__":
    is_held_out = "--held-out" in sys.argv
    main(Path(sys.argv[1]), held_out=is_held_out, show="--show" in sys.argv and not is_held_out)
