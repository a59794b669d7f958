"""Whether code finds a source for a rate that was only guessed.

python -m benchmarks.guesses DATA_FOLDER [--held-out] [--show]

A 10-K's own tags give each line's value in two years, and are then taken out. Each whole number up
to 30 is put into "<Line> rose <N>% in fiscal <year>", with and without "to <its true amount>", and
into "<Line> was <N>% of revenue". It cites the three passages that speak most of the line, and
the gate has the whole filing. A rate is "placed" if code gives it a source and leaves only the
sentence's words to the judge. A third of the companies are held out.
"""

import argparse
import gzip
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.cells import without_tags
from benchmarks.mix_ups import tagged_lines, ten_ks
from deep_inquire.facts.vocabulary import metric_term
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.stream import Segment

LARGEST = 30
LINES = 10  # of each filing


def sentences(line, pairs, revenues, year):
    """Each with its guess, and whether that is right."""
    growths = [100 * (new / old - 1) for new, old in pairs]
    shares = [100 * new / revenue for new, _ in pairs for revenue, _ in revenues]
    name, verb = line.label[0].upper() + line.label[1:], "rose" if growths[0] > 0 else "fell"
    amount = f"${pairs[0][0] / 10**6:,.0f} million"
    for guess in range(1, LARGEST + 1):
        is_growth, is_share = (
            any(abs(guess - abs(rate)) <= 0.5 for rate in rates) for rates in (growths, shares)
        )
        yield f"{name} {verb} {guess}% in fiscal {year}", guess, is_growth
        yield f"{name} {verb} {guess}% to {amount} in fiscal {year}", guess, is_growth
        if line.name != "revenue":
            yield f"{name} was {guess}% of revenue in fiscal {year}", guess, is_share


def trials(page):
    year, lines = tagged_lines(page)
    found = split_passages(extract(without_tags(page), url="file:///filing"), "document")
    gate = Gate([replace(passage, key=f"E{n}") for n, passage in enumerate(found, 1)])
    revenues = next((pairs for line, pairs in lines.items() if line.name == "revenue"), [])
    flows = [
        (line, pairs) for line, pairs in lines.items() if line.kind == "flow" and not line.unit
    ]
    for line, pairs in flows[:LINES]:
        term = metric_term(line.name)
        speaking = Counter(
            {key: sum(term <= f.labels for f in facts) for key, facts in gate.index.facts.items()}
        )
        cited = "".join(f"[{key}]" for key, _ in speaking.most_common(3))
        for sentence, guess, is_true in sentences(line, pairs, revenues, year):
            claim = gate.check(Segment(body=f"{sentence} {cited}.")).claim
            is_placed = any(trace.said == f"{guess}%" for trace in claim.traces)
            outcome = "placed" if claim.finding == "open" and is_placed else claim.finding
            yield is_true, outcome, claim


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    counts = defaultdict(Counter)
    for company, path in ten_ks(given.data, held_out=given.held_out).items():
        for is_true, outcome, claim in trials(gzip.decompress(path.read_bytes())):
            counts["true" if is_true else "false"][outcome] += 1
            is_wrong = outcome in (("contradicted",) if is_true else ("confirmed", "placed"))
            if is_wrong and given.show and not given.held_out:
                print(f"{company} {outcome}: {claim.text}\n   {claim.place[-150:]} {claim.reason}")
    for truth, findings in sorted(counts.items()):
        print(f"{findings.total()} {truth} sentences: {dict(sorted(findings.items()))}")


if __name__ == "__main__":
    main()
