"""What a watch reports of saved web pages in which changes are planted.

Usage: python -m benchmarks.changes DATA_FOLDER [--half tuned|unseen] [--seed N] [--show]

Changes are planted in each page's extracted text. The question is made of three or four words of
one of the page's own sentences, or is about a sentence that is put into both versions.
"""

import argparse
import gzip
import hashlib
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.finding import read_lines
from deep_inquire.planner.changes.findings import edits_in
from deep_inquire.planner.changes.relevance import Topic
from deep_inquire.processor.extract import Document, extract
from deep_inquire.types.readings import Part, Reading

# Not the product's own readers, which would pick only what they can read.
SENTENCE = re.compile(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])")
FIGURE = re.compile(r"(?<![\w.,:/-])(?!(?:19|20)\d\d\b)[1-9]\d*(?:[.,]\d+)*(?![\w:/-])")
WORD = re.compile(r"[^\W\d_]{5,}")
PLANTED = [
    (
        "What is the mooring fee?",
        "The mooring fee is $410 a night.",
        "The mooring fee is $455 a night.",
    ),
    (
        "Is the Skiff dinghy available?",
        "The Skiff dinghy is out of stock.",
        "The Skiff dinghy is in stock.",
    ),
    (
        "When does the ferry season open?",
        "The ferry season opens on 3 May 2027.",
        "The ferry season opens on 17 May 2027.",
    ),
    ("Are dogs allowed on the ferry?", "Dogs are allowed on the upper deck of the ferry.", ""),
]
NOISE = [
    ("This page has been viewed 1,204 times.", "This page has been viewed 1,377 times."),
    ("Last updated 28 December 2026 at 07:15.", "Last updated 29 December 2026 at 08:40."),
    ("Visitors today: 88", "Visitors today: 131"),
    ("Stand: 28.12.2026", "Stand: 29.12.2026"),
    ("Our canteen sells soup for $4.", "Our canteen sells soup for $5."),
    ("Weather in town: 11 degrees and cloudy.", "Weather in town: 14 degrees and sunny."),
]

Parts = list[Part]


@dataclass(frozen=True)
class Trial:
    kind: str
    question: str
    old: Parts
    new: Parts
    shown: tuple[str, ...] = ()  # what the one line must hold; none if there must be no line


def with_sentence(parts: Parts, place: int, old: str, new: str) -> Parts:
    text = parts[place].text.replace(old, new, 1).strip()
    return [*parts[:place], *[replace(parts[place], text=text)] * bool(text), *parts[place + 1 :]]


def with_other_figure(sentence: str, chance: random.Random) -> tuple[str, str, str]:
    figure = chance.choice(list(FIGURE.finditer(sentence)))
    other = f"{figure[0][:-1]}{int(figure[0][-1]) % 8 + 1}"
    return f"{sentence[: figure.start()]}{other}{sentence[figure.end() :]}", figure[0], other


def with_noise(old: Parts, new: Parts, chance: random.Random) -> tuple[Parts, Parts]:
    """Three lines that change each day, and two sections or paragraphs that swap places."""
    old, new = list(old), list(new)
    starts = [n for n, part in enumerate(new) if part.level][1:]
    levels = [new[n].level for n in starts]
    alike = [i for i in range(len(starts) - 2) if levels[i] == levels[i + 1] >= levels[i + 2]]
    if alike:
        a, b, c = starts[(first := chance.choice(alike)) : first + 3]
        new[a:c] = new[b:c] + new[a:b]
    elif plain := [n for n in range(len(new) - 1) if all(len(p.text) > 80 for p in new[n : n + 2])]:
        n = chance.choice(plain)
        new[n : n + 2] = new[n + 1], new[n]
    for before, after in chance.sample(NOISE, 3):
        old.append(Part(text=before))
        new.append(Part(text=after))
    return old, new


def trials(parts: Parts, chance: random.Random) -> Iterator[Trial]:
    prose = [n for n, part in enumerate(parts) if part.text and not part.level]
    sentences = [(n, s) for n in prose for s in SENTENCE.split(parts[n].text)]
    once = Counter(sentence for _, sentence in sentences)
    usable = [(n, s) for n, s in sentences if once[s] == 1 and len(set(WORD.findall(s))) >= 4]
    figures = [(n, s) for n, s in usable if FIGURE.search(s)]

    def off_topic(new: Parts, question: str, spared: str) -> Parts:
        """Another figure changes, in a sentence that shares at most one word with the question."""
        words = {word.lower() for word in WORD.findall(question)}
        others = [s for _, s in figures if s != spared and sum(w in s.lower() for w in words) < 2]
        if not others:
            return new
        sentence = chance.choice(others)
        place = next(n for n, part in enumerate(new) if sentence in part.text)
        return with_sentence(new, place, sentence, with_other_figure(sentence, chance)[0])

    def both(kind: str, question: str, old: Parts, new: Parts, spared: str, *shown: str):
        yield Trial(kind, question, *with_noise(old, new, chance), shown)
        unrelated = off_topic(old, question, spared)
        yield Trial("unrelated", question, *with_noise(old, unrelated, chance))

    def question_on(sentence: str) -> str:
        words = list(dict.fromkeys(WORD.findall(sentence)))
        chosen = chance.sample(words, chance.choice((3, 4)))
        return f"What about {' '.join(word for word in words if word in chosen)}?"

    for place, sentence in chance.sample(figures, min(2, len(figures))):
        edited, was, now = with_other_figure(sentence, chance)
        new = with_sentence(parts, place, sentence, edited)
        yield from both("own figure", question_on(sentence), parts, new, sentence, was, now)
    for place, sentence in chance.sample(usable, min(1, len(usable))):
        new = with_sentence(parts, place, sentence, "")
        yield from both("own sentence gone", question_on(sentence), parts, new, sentence, "Gone")
    for question, before, after in chance.sample(PLANTED, 2 * bool(prose)):
        place = chance.choice(prose) + 1
        old = [*parts[:place], Part(text=before), *parts[place:]]
        new = with_sentence(old, place, before, after)
        yield from both("planted sentence", question, old, new, before, after or "Gone")


def outcome(trial: Trial, lines: list[str]) -> str:
    if not trial.shown:
        return "false alert" if lines else "quiet"
    right = [line for line in lines if all(text in line for text in trial.shown)]
    if not right:
        return "wrong" if lines else "missed"
    return "once" if len(lines) == 1 else "with other lines"


def invents_a_move(trial: Trial, lines: list[str]) -> bool:
    """A Moved line whose sentence is not in the old page with its old values put back."""
    old = " ".join(" ".join(part.block.markdown for part in trial.old).split())
    for line in lines:
        if found := re.fullmatch(r"Moved: (?:.*?: )??“…?(.*[^…])…?”: (.*) → (.*)", line):
            quote, was, now = found.groups()
            ends = [m.start() for m in re.finditer(re.escape(now), quote)]
            restored = (quote[max(0, n - 25) : n] + was for n in ends)
            if not any(text.rpartition(": ")[2].lstrip("“") in old for text in restored):
                return True
    return False


def documents(data: Path, half: str) -> Iterator[Document]:
    for page in read_lines(data / "pages" / "pages.jsonl"):
        is_unseen = hashlib.sha256(page["url"].encode()).digest()[0] % 2
        if is_unseen == (half == "unseen"):
            saved = gzip.decompress((data / "pages" / page["file"]).read_bytes())
            yield extract(saved, url=page["url"], content_type="text/html")


def measure(pages: Iterator[Document], seed: int, *, show: bool) -> None:
    count, slowest = Counter[str](), 0.0
    for page in pages:
        count["pages"] += 1
        for trial in trials(list(map(Part.of, page.blocks)), random.Random(f"{seed}{page.url}")):
            old, new = (
                Reading(url=page.url, title=page.title, parts=tuple(parts))
                for parts in (trial.old, trial.new)
            )
            started = time.process_time()
            found = edits_in(old, new, Topic(trial.question), is_named=True)
            slowest = max(slowest, time.process_time() - started)
            lines = [one.text for one in found if one.is_asked]
            result = outcome(trial, lines)
            count[f"{trial.kind}: {result}"] += 1
            count["invented moves"] += (invents := invents_a_move(trial, lines))
            if show and (invents or result not in ("once", "quiet")):
                aside = [f"(set aside) {one.text}" for one in found if not one.is_asked]
                print(result, page.url, trial.question, trial.shown, *lines, *aside, sep="\n  ")
    for name in sorted(count):
        print(f"{count[name]:5} {name}")
    print(f"slowest comparison: {slowest * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=("tuned", "unseen"), default="unseen")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    measure(documents(given.data, given.half), given.seed, show=given.show)
