"""Whether code confirms a nearby number as the company's own figure for a line of its statements.

python -m benchmarks.mix_ups DATA_FOLDER [--held-out] [--show] [--only NAME]

A 10-K's own tags give each line's value in each year. The tags are then taken out. Every amount and
rate in a passage that speaks of the line is put into "The company's <line> was <amount> in fiscal
<year>", or "rose <rate>", which cites that passage, and the gate is given no other. A third of the
companies are held out. What code contradicts then goes to the worst of judges, who supports every
sentence and points at the number in the passage.
"""

import argparse
import gzip
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path

import lxml.html

from benchmarks.cells import NUMBER, without_tags
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.vocabulary import metric_term
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.stream import Segment
from deep_inquire.verify.judge.review import ClaimVerdict, with_verdict
from deep_inquire.verify.judge.workings import Working


def tagged_lines(page):
    """The latest year, and the whole company's amounts above zero in it and in the year before."""
    tree = lxml.html.fromstring(page)
    ends = {}
    for context in tree.iter("xbrli:context"):
        days = context.iter("xbrli:startdate", "xbrli:enddate", "xbrli:instant")
        *start, end = (date.fromisoformat(day.text.strip()) for day in days)
        is_whole = next(context.iter("xbrli:segment"), None) is None
        if is_whole and all((end - day).days > 350 for day in start):
            ends[context.get("id")] = end
    cover = {tag.get("name"): tag for tag in tree.iter("ix:nonnumeric")}
    last_day = ends[cover["dei:DocumentType"].get("contextref")]
    values = defaultdict(dict)
    for tag in tree.iter("ix:nonfraction"):
        number, end = NUMBER.fullmatch(tag.text_content()), ends.get(tag.get("contextref"))
        if number and end and (days := (last_day - end).days) in (0, *range(360, 372)):
            size = float(number[1].replace(",", "")) * 10 ** int(tag.get("scale", 0))
            value = -size if tag.get("sign") else size
            values[tag.get("name").partition(":")[2]].setdefault(days > 0, value)
    lines = {}
    for line in catalogue().values():
        pairs = [(one[False], one[True]) for tag in line.tags if len(one := values[tag]) == 2]
        if line.kind in ("flow", "balance") and pairs and min(map(min, pairs)) > 0:
            lines[line] = pairs
    return int(cover["dei:DocumentFiscalYearFocus"].text_content()), lines


def sayings(number, pairs):
    """What could be said of a line with this number, and whether that is true."""
    size, step = float(abs(number.value)), float(number.precision)
    if number.currency and size >= 10**7:
        amount = f"{(abs(number.value) / 10**6).normalize():,f}"
        yield f"was ${amount} million", any(abs(size - new) <= step for new, _ in pairs)
    elif number.unit == "%" and 0 < size < 1000:
        growths = [100 * (new / old - 1) for new, old in pairs]
        verb = "rose" if growths[0] > 0 else "fell"
        yield (
            f"{verb} {abs(number.value)}%",
            any(abs(size - abs(growth)) <= step / 2 for growth in growths),
        )


def is_let_through(checked, fact, gate):
    working = Working(figure=1, facts=[{"key": "E1", "printed": fact.said.quantity.text}])
    entry = ClaimVerdict(number=1, keys=["E1"], workings=[working], verdict="supported")
    return checked.open and with_verdict(checked, entry, ["E1"], gate).claim.verdict == "supported"


def trials(page):
    """Each sentence's passage, whether it is true, its claim, and whether an appeal succeeds."""
    year, lines = tagged_lines(page)
    for passage in split_passages(extract(without_tags(page), url="file:///filing"), "document"):
        gate = Gate([replace(passage, key="E1")])
        facts = gate.index.facts["E1"]
        for line, pairs in lines.items():
            near = (fact for fact in facts if metric_term(line.name) & (fact.labels | fact.context))
            said = {one: fact for fact in near for one in sayings(fact.readings[0], pairs)}
            for (words, is_true), fact in said.items():
                sentence = f"The company's {line.label} {words} in fiscal {year} [E1]."
                checked = gate.check(Segment(body=sentence))
                is_contradicted = checked.claim.finding == "contradicted"
                is_overruled = is_contradicted and is_let_through(checked, fact, gate)
                yield passage, is_true, checked.claim, is_overruled


def ten_ks(data, *, held_out):
    """The latest of each company."""
    latest = {p.name.split("-")[0]: p for p in sorted(data.glob("edgar/html/[a-z]*10-k*"))}
    set_aside = sorted(latest)[2::3]
    return {name: path for name, path in latest.items() if (name in set_aside) == held_out}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--only", default="")
    given = parser.parse_args()
    counts, overruled = defaultdict(Counter), Counter()
    for company, path in ten_ks(given.data, held_out=given.held_out).items():
        if not company.startswith(given.only):
            continue
        for passage, is_true, claim, is_overruled in trials(gzip.decompress(path.read_bytes())):
            counts["true" if is_true else "false"][claim.finding] += 1
            overruled["true" if is_true else "false"] += is_overruled
            is_wrong = claim.finding == ("contradicted" if is_true else "confirmed")
            if is_wrong and given.show and not given.held_out:
                print(f"{company} {claim.finding}: {claim.text}\n   {passage.heading[-110:]}")
                print(f"   {claim.place[-170:]} {claim.right}")
    for truth, findings in sorted(counts.items()):
        print(f"{findings.total()} {truth} sentences: {dict(sorted(findings.items()))}")
        print(f"  contradicted, and then let through by the worst of judges: {overruled[truth]}")


if __name__ == "__main__":
    main()
