"""Ties a sentence or a table's row to its claim, and each of its numbers to that number's facts."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deep_inquire.types.blocks import Line, Span
from deep_inquire.types.claims import Claim, Position


def keyed(claim: Claim) -> Claim:
    """The key comes from what it says, so sections that are written at once need no counter."""
    said = repr((claim.text, claim.evidence, claim.verdict, claim.reason))
    return replace(claim, key="C" + hashlib.sha256(said.encode()).hexdigest()[:10])


def side_key(side: Position) -> str:
    """By which the citation of one side of a conflict points at it."""
    return "S" + hashlib.sha256(repr((side.statement, side.url)).encode()).hexdigest()[:10]


def tied(cells: Sequence[Line], claim: Claim) -> list[Line]:
    """`cells` are a row's, or else one sentence. `claim` has its key."""
    # Of a claim that failed, it is not known which of two equal numbers was the one found.
    waiting = {} if claim.verdict == "unsupported" else dict(enumerate(claim.traces))
    printed = sorted({trace.said for trace in waiting.values() if trace.said}, key=len)
    number = re.compile(
        rf"(?<!\d)(?<!\d[.,])({'|'.join(map(re.escape, printed[::-1]))})(?![.,]?\d)"
    )
    # Nor is it known where a number is printed more often than it was traced.
    spans = (span for cell in cells for span in cell if printed and not span.keys)
    spare = Counter(found for span in spans for found in number.findall(span.text))
    spare -= Counter(trace.said for trace in waiting.values())
    waiting = {n: trace for n, trace in waiting.items() if trace.said not in spare}

    def split(span: Span) -> Iterator[Span]:
        span = replace(span, claim=claim.key)
        if not (printed and span.text) or span.keys:
            yield span
            return
        for place, text in enumerate(number.split(span.text)):
            found = (n for n, trace in waiting.items() if place % 2 and trace.said == text)
            if (trace := next(found, None)) is not None:
                del waiting[trace]
            if text:
                yield replace(span, text=text, trace=trace)

    return [tuple(piece for span in cell for piece in split(span)) for cell in cells]
