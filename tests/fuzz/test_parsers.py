import random

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.flow import messages
from deep_inquire.types.evidence import Query
from tests.fuzz.inputs import PAGE
from tests.fuzz.targets import TARGETS

FOUND = [
    ("numbers", "fırſt quarter"),
    ("numbers", "ſİx month end"),
    ("numbers", "twenty point ſix"),
    ("numbers", "-" + "2" * 300),
    ("gate", "ın mıllıonſ)\ne"),
    ("gate", "0dollarſ|0|"),
    ("gate", '9n m。"(5)'),
    ("citations", "&lt;&amp<k>&#1@1>"),
    ("citations", "<1@a>"),
    ("citations", "So." + "\n" * 20_000 + "So."),  # cubic time would never end
    ("envelopes", {"articles": 0, "user_query": "Why?"}),
    ("envelopes", {"steps": [{"question": "Who?"}, {"question": "#" + "9" * 5000}]}),
    ("envelopes", {"organic": [PAGE | {"position": True, "citedBy": 10**30}]}),
    ("envelopes", {"articles": [PAGE | {"relevance": 10**30}], "user_query": "Why?"}),
]


@pytest.mark.parametrize(("parser", "given"), FOUND, ids=range(len(FOUND)))
def test_what_once_broke_a_parser(parser, given):
    TARGETS[parser][1](given)


@pytest.mark.parametrize("parser", TARGETS)
def test_a_parser_keeps_its_promises_on_random_input(parser):
    make, check = TARGETS[parser]
    rng = random.Random(7)
    for _ in range(400):
        check(make(rng))


def test_a_number_too_large_for_an_edge_is_refused_by_name():
    query = Query(question="Why?", token_budget=10**30)
    with pytest.raises(UsageError, match="too large"):
        messages.encode(messages.Message("run", "request", messages.Kind.LAST, body=query))
