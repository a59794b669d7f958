import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from deep_inquire.memory.contacts import has_contact
from deep_inquire.types.claims import Claim, Conflict, Position
from deep_inquire.types.figures import Figure, Period
from tests.memory.reports import files_holding, lesson, states, topic, topic_names

QUESTION = "How large is Halvorsen Aerotech?"
OLD = "Halvorsen Aerotech had revenue of $40 million in 2024."
NEW = "Halvorsen Aerotech had revenue of $42 million in 2024."
OTHER = "https://b.example/page"


def graph(memory):
    return json.loads((memory.folder / "knowledge_graph.json").read_text())


def test_facts_keep_their_kind_passage_date_and_entities(memory):
    kinds = {
        OLD: "statistic",
        "The firm is bound by the Clean Air Act.": "fact",
        "Halvorsen Aerotech expects to open a second plant.": "prediction",
        "Critics believe that the drone is too loud.": "opinion",
        "“We build them by hand,” said Dr. Ingrid Solberg.": "quotation",
    }
    memory.learn(lesson(QUESTION, *kinds, published=date(2025, 3, 1)))
    facts = topic(memory)["facts"]
    assert {fact["text"]: fact["kind"] for fact in facts} == kinds
    assert {(f["published"], f["quote"] == f["text"]) for f in facts} == {("2025-03-01", True)}
    entities = {entity["name"]: entity["kind"] for entity in graph(memory)["entities"]}
    assert entities == {
        "Halvorsen Aerotech": "name",
        "Clean Air Act": "law",
        "Ingrid Solberg": "person",
        "2024": "date",
        "$40 million": "amount",
    }


def test_only_checked_statements_of_fact_become_knowledge(memory, home):
    claims = [
        Claim(text=text, verdict=verdict, kind=kind, method="judge", evidence=("E1",))
        for text, verdict, kind in [
            (OLD, "corrected", "fact"),
            ("It makes zeppelins.", "unsupported", "fact"),
            ("It sells zeppelins.", "unchecked", "fact"),
            ("So zeppelins may follow.", "supported", "inference"),
        ]
    ]
    memory.learn(lesson(QUESTION, OLD, claims=claims))
    assert states(memory) == {OLD: "current"}
    assert files_holding(home, "zeppelin") == []


@pytest.mark.parametrize(
    "detail",
    ["kari@post.example", "+47 912 34 567", "(415) 555-0134", "020 7946 0958", "14 Elm Street"],
)
def test_contact_details_reach_no_file(memory, home, detail):
    sentence = f"{OLD} Kari can be found at {detail} on weekdays."
    claims = [
        Claim(text=text, verdict="supported", method="quotation", evidence=("E1",))
        for text in (OLD, sentence)
    ]
    memory.learn(lesson(QUESTION, sentence, claims=claims))
    assert states(memory) == {OLD: "current"}
    assert files_holding(home, detail) == []


@pytest.mark.parametrize(
    "text", ["Sales were 391 035 000 kr, +12.5%.", "Filed 2024-11-01 as 0000320193-24-000123."]
)
def test_figures_are_not_taken_for_contact_details(text):
    assert not has_contact(text)


def test_a_table_row_is_kept_with_its_headings():
    table = "In millions\n| | 2024 | 2023 |\n|---|---|---|\n| Revenue | 40 | 31 |"
    row = Claim(text="| Revenue | 40 | 31 |", verdict="supported", method="", evidence=("E1",))
    [fact] = lesson(QUESTION, table, claims=[row]).facts
    assert fact.text == "Revenue (2024: 40; 2023: 31). Notes, In millions"
    assert fact.quote == row.text


def test_a_restated_figure_supersedes_the_first_and_its_ticker_joins_the_topic(memory):
    figure = Figure(
        id="a",
        value=Decimal(40_000_000),
        unit="USD",
        currency="USD",
        entity="Halvorsen Inc.",
        aliases=("HLV",),
        metric="revenue",
        period=Period(end=date(2024, 12, 31), label="FY2024"),
        url="https://filings.example/1",
        filed=date(2025, 2, 1),
    )
    restated = replace(figure, value=Decimal(39_000_000), url=OTHER, filed=date(2026, 2, 1))
    memory.learn(lesson("What was the revenue of Halvorsen?", figures=[figure]))
    memory.learn(lesson("HLV revenue in 2024", figures=[restated]))
    assert len(topic_names(memory)) == 1
    assert list(states(memory).values()) == ["current", "superseded"]
    assert "$39" in next(iter(states(memory)))


@pytest.mark.parametrize(
    ("second", "old", "new"),
    [
        ({}, "superseded", "current"),
        ({"url": OTHER, "published": date(2025, 6, 1)}, "superseded", "current"),
        ({"url": OTHER, "published": date(2025, 1, 1)}, "current", "superseded"),
        ({"url": OTHER}, "current", "current"),
    ],
    ids=["the page changed", "a later source", "an earlier source", "an undated source"],
)
def test_another_value_is_settled_by_date_and_history_is_kept(memory, second, old, new):
    memory.learn(lesson(QUESTION, OLD, published=date(2025, 3, 1)))
    memory.learn(lesson(QUESTION, NEW, **second))
    assert states(memory) == {OLD: old, NEW: new}
    assert [gap["kind"] for gap in topic(memory)["gaps"]] == ["contradiction"] * (old == new)


def test_another_year_a_repeat_and_the_users_own_file_supersede_nothing(memory):
    first = lesson(QUESTION, OLD)
    for one in (first, first, lesson(QUESTION, OLD, NEW.replace("2024", "2025"))):
        memory.learn(one)
    memory.learn(lesson(QUESTION, NEW, url="file:///plan.md", private=True))
    assert list(states(memory).values()) == ["current", "current"]
    assert len(topic(memory)["runs"]) == 2
    assert topic(memory, 2)["private"] and topic(memory, 2)["facts"][0]["own"]


def test_topics_merge_by_subject_and_link_by_what_they_name(memory):
    asked = "What drives the cost of making the {} drone in volume?"
    memory.learn(lesson(asked.format("Kestrel"), "It is made by Fjord Works (FW) in Bergen."))
    memory.learn(lesson("Cost of making the Kestrel drone", "It takes a week to make."))
    memory.learn(lesson(asked.format("Osprey"), "Its wings come from FW."))
    assert topic_names(memory) == [asked.format("Kestrel"), asked.format("Osprey")]
    assert f"- [[{asked.format('Osprey')}]]\n" in (memory.folder / "MEMORY.md").read_text()
    assert [other["id"] for other in topic(memory, 2)["related"]] == [1]
    assert ["Fjord Works", "FW"] in [entity["aliases"] for entity in graph(memory)["entities"]]


@pytest.mark.parametrize("private", [False, True])
def test_memory_suggests_research_but_never_from_what_is_private(memory, private):
    def learn(*args, **more):
        memory.learn(lesson(*args, private=private, **more))

    sides = (Position(statement=OLD), Position(statement=NEW))
    learn("Who sells moon cheese?", status="no_evidence")
    learn("History of kayaks", "Kayaks are old.", days_ago=40)
    for _ in range(3):
        conflict = Conflict(subject="revenue", positions=sides)
        learn(QUESTION, OLD, gaps=("Its staff",), conflicts=[conflict])
    for question in ("Salmon farming", "Wind turbines", "Rail freight"):
        more = ["It ships by Nord Line."] * (question != "Rail freight")
        learn(question, f"{question} is taxed in Norway.", *more)
    learn("Glacier tours", "Tours are run by Ice Guides.", "Boots are lent by Ice Guides.")
    signals = memory.signals(now := datetime.now(UTC))
    expected = "unknown_topic outdated_info contradiction_detected memory_gap trending_topic"
    expected += " interest_trend unexpected_link graph_gap"
    assert sorted(s.kind for s in signals) == sorted([] if private else expected.split())
    assert signals == memory.signals(now + timedelta(microseconds=1))
