"""What must hold of each parser, whatever it is given. Each raises if it does not."""

import json
import random
import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import partial

import pyarrow as pa
from markdown_it import MarkdownIt

from deep_inquire.blocks.building import paragraph
from deep_inquire.blocks.markdown import markdown
from deep_inquire.errors import DeepInquireError, UsageError
from deep_inquire.facts.periods.naming import find_periods
from deep_inquire.facts.periods.ranges import read_when, window_of
from deep_inquire.facts.worded import facts_in
from deep_inquire.finance.compute.calc import calculate
from deep_inquire.flow import messages
from deep_inquire.flow.nodes import generator, processor
from deep_inquire.flow.plain.envelopes import plain_text
from deep_inquire.llm.reply import Reply, ThoughtFilter
from deep_inquire.planner.plans.analyzer import _steps
from deep_inquire.settings import Settings
from deep_inquire.text.cleaning import clean
from deep_inquire.text.keys import KEY
from deep_inquire.text.numbers import find_quantities, format_value, parse_quantity
from deep_inquire.text.safety import defuse
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.verify.audit.links import read_report
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.marks import marked
from deep_inquire.verify.gate.stream import SentenceStream, segments_of
from tests.fuzz import inputs

MARKDOWN = MarkdownIt("commonmark").enable("table")
TODAY = date(2025, 6, 30)
KNOWN = ("E1", "E2", "F1")
SAID = Passage(key="E1", url="", text="Acme's revenue rose 5% to $94.9 billion in 2024.")
FIGURE = Figure(id="r", key="F1", value=Decimal(94930), unit="USD", entity="Acme", metric="revenue")


def numbers(text):
    position = 0
    for quantity in find_quantities(text, counts_in_words=True):
        start, end = quantity.span
        assert position <= start < end and text[start:end] == quantity.text
        assert format_value(quantity.value, quantity.unit, quantity.currency)
        position = end
    assert (whole := parse_quantity(text)) is None or whole.value.is_finite()
    for named in find_periods(text):
        assert 0 <= named.start < named.end <= len(text)
        assert 0 <= named.when.month <= 12 and 0 <= named.when.part <= 4
    with suppress(UsageError):
        assert calculate(text).value.is_finite()
    with suppress(UsageError):
        window_of(read_when(text, TODAY), TODAY)


def citations(text):
    cleaned, _ = clean(text, KNOWN)
    assert set(KEY.findall(cleaned)) <= set(KNOWN)
    assert not set("[]") & set(KEY.sub("", cleaned))
    assert not KEY.search(defuse(text))
    for safe in (cleaned, markdown([paragraph(text)])):
        assert_no_markup(safe)
    assert all(url.startswith(("http", "file")) for one in read_report(text) for url in one.urls)


def streams(text):
    rng = random.Random(len(text))
    cuts = sorted(rng.choices(range(len(text) + 1), k=rng.choice((2, min(len(text), 200)))))
    pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    stream, whole = SentenceStream(), SentenceStream()
    segments = [segment for piece in pieces for segment in stream.feed(piece)] + stream.flush()
    assert segments == whole.feed(text) + whole.flush()
    assert "".join(segment.raw for segment in segments) == text
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
    cut, uncut = ThoughtFilter(), ThoughtFilter()
    assert "".join(map(cut.feed, pieces)) + cut.flush() == uncut.feed(text) + uncut.flush()


def gate(text):
    """The text is both a page and what the model says."""
    page = Passage(key="E2", url="https://a.com", text=defuse(text))
    checks = Gate([SAID, page], [FIGURE])
    assert_no_markup("".join(marked(checks.check(segment)) for segment in segments_of(text)))
    assert all(fact.value is None or fact.value.is_finite() for fact in facts_in(page))


def envelopes(given):
    """A refusal must name its cause, and whatever is taken must be able to travel on."""
    array = pa.array([json.dumps({"node_results": json.dumps(given)})])
    for read in (generator.read, partial(processor.read, Settings())):
        with suppress(DeepInquireError):
            body = read(plain_text(array), "run")
            sent = messages.encode(messages.Message("run", "request", messages.Kind.LAST, 0, body))
            assert isinstance(messages.decode(sent, type(body)).body, type(body))
    if isinstance(given, dict):
        (reply := Reply(opens_in_thought=False)).read(given)
        assert isinstance(reply.release(ended=True), str)
        assert all(
            n < step.number for step in _steps(given, 5, date(2025, 1, 1)) for n in step.depends_on
        )


def assert_no_markup(markdown):
    assert not re.search(r"<(?:a|img|b)\b|<!--", MARKDOWN.render(markdown))


TARGETS = {
    "numbers": (inputs.numbers, numbers),
    "citations": (inputs.prose, citations),
    "streams": (inputs.prose, streams),
    "gate": (inputs.prose, gate),
    "envelopes": (inputs.message, envelopes),
}
