from datetime import date

import pytest

from deep_inquire.facts.conflicts import MOST_CONFLICTS, compare_sources
from deep_inquire.types.documents import Identity
from deep_inquire.types.evidence import Passage
from tests.verify.evidence import FIGURES

FIRST = "Contoso's revenue was $65.6 billion in 2024."


def find_conflicts(passages, figures=(), tolerance=0.01):
    return compare_sources(passages, figures, tolerance).conflicts


def sources(first, second, **details):
    return [
        Passage(key="E1", url="https://a.example/", text=first, published=date(2025, 1, 5)),
        Passage(key="E2", url="https://b.example/", text=second, **details),
    ]


@pytest.mark.parametrize(
    ("details", "resolution", "preferred"),
    [
        ({"tier": 1}, "tier", "E2"),
        ({"published": date(2025, 6, 1)}, "date", "E2"),
        ({}, "open", None),
    ],
)
def test_a_disagreement_is_settled_with_a_reason(details, resolution, preferred):
    second = "In 2024, Contoso reported sales of $61 billion."
    [conflict] = find_conflicts(sources(FIRST, second, **details))
    assert (conflict.subject, conflict.resolution) in [
        ("Contoso's revenue 2024", resolution),
        ("Contoso sales 2024", resolution),
    ]
    assert {position.statement for position in conflict.positions} == {FIRST, second}
    chosen = conflict.preferred
    assert (None if chosen is None else conflict.positions[chosen].key) == preferred


def test_both_can_be_true_and_structured_data_decides():
    adjusted = sources(FIRST, "Contoso's adjusted revenue was $68 billion in 2024.")
    assert [conflict.resolution for conflict in find_conflicts(adjusted)] == ["context"]
    says = "Tailspin's revenue was ${} billion in Q4 FY2025."
    *_, conflict = find_conflicts(sources(says.format(99), says.format(102.5)), FIGURES)
    assert (conflict.resolution, conflict.preferred) == ("tier", 1)


@pytest.mark.parametrize(
    "second",
    [
        "Contoso's revenue was $66 billion in 2024.",
        "Contoso's revenue was $56.5 billion in 2023.",
        "Contoso's revenue was $17 billion in Q4 2024.",
        "Contoso's cloud revenue was $20 billion in 2024.",
        "Contoso's net income was $20 billion in 2024.",
        "Contoso's revenue rose by $9 billion in 2024.",
        "Contoso's revenue was €60 billion in 2024.",
        "Fabrikam's revenue was $12 billion in 2024.",
    ],
)
def test_rounding_and_other_subjects_are_no_conflict(second):
    assert find_conflicts(sources(FIRST, second)) == []


def test_the_number_of_conflicts_is_bounded():
    one, other = (
        " ".join(f"Contoso's revenue was ${value} billion in {year}." for year in range(1990, 2020))
        for value in (5, 9)
    )
    assert len(find_conflicts(sources(one, other))) == MOST_CONFLICTS


def test_the_tolerance_decides_what_is_a_conflict():
    says = "Acme's revenue was ${} million in 2024."
    passages = sources(says.format("1,000"), says.format("1,030"))
    assert len(find_conflicts(passages, tolerance=0.01)) == 1
    assert find_conflicts(passages, tolerance=0.05) == []


@pytest.mark.parametrize(("form", "conflicts"), [("10-K", 0), ("", 1)])
def test_a_line_in_a_filing_s_note_is_not_the_company_s(form, conflicts):
    table = "(In millions)\n| | 2024 | 2023 |\n|---|---|---|\n| Revenue | $71 | $40 |"
    identity = Identity(company="Contoso", form=form)
    passages = sources(FIRST, table, identity=identity)
    assert len(find_conflicts(passages)) == conflicts
