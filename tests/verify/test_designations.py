"""Sections, versions and identifiers are no figures, and still must be the right ones."""

from dataclasses import replace

import pytest

from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.types.documents import Identity
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.judge.workings import Working, redo
from tests.verify.evidence import claim
from tests.verify.test_conflicts import find_conflicts, sources


@pytest.mark.parametrize(
    ("sentence", "figures"),
    [
        ("Under section 8.1 or 8.2, rights end after 30 days.", ["30 days"]),
        ("See Sections 1, 2 and 3(b) through 9, and §5.2(a).", []),
        ("8.1. This License will terminate.", []),
        ("GPL 3 cites RFC 2616 and ISO 9001.", []),
        ("Python 3.11 is 25% faster than Python 3.10.", ["25%"]),
        ("CVE-2021-44228 affects v2.14 on x86-64 with C++11.", []),
        ("It is at doi:10.1038/nature12373 and arXiv:2411.05764.", []),
        ("It is under v. 2.0 from 1.17.x on.", []),
        ("Margins rose in PBNA 11.0 points.", ["11.0"]),
        ("GCC 12 has 40 new warnings.", ["40"]),
        ("Under Section 382, 40 companies lost out.", ["40"]),
        ("Readers gave the article 5 stars.", ["5"]),
        ("It was in this version 2.5% faster.", ["2.5%"]),
        ("Chile scored 2.1, and Peru 3.4.", ["2.1", "3.4"]),
        ("It wrote to the FDA 12 times.", ["12 times"]),
        ("Diluted EPS 1.46 beat forecasts.", ["1.46"]),
        ("Mortality was lower (HR 0.75).", ["0.75"]),
        ("About 3.5 million came, and Europe 2.4 1.9", ["3.5 million", "2.4", "1.9"]),
    ],
)
def test_only_what_measures_something_is_a_figure(sentence, figures):
    assert [mention.quantity.text for mention in read_mentions(sentence)] == figures


NOTES = "Quill 3.11 is 25% faster. Quill 3.12 is 5% faster. It fixes CVE-2021-44228."
TERMS = Passage(
    key="E2",
    url="file:///terms",
    title="Harbour Licence",
    heading="8. Termination › 8.1 Breach",
    identity=Identity(version="2.0"),
    text="The cure period is 30 days.",
)
GATE = Gate(
    [
        Passage(key="E1", url="file:///notes", text=NOTES),
        TERMS,
        replace(TERMS, key="E3", heading="5.1 Grants", text="Version 1.1 had no grant."),
    ],
    question="Is Quill 4.0 faster?",
)


@pytest.mark.parametrize(
    ("sentence", "verdict", "finding"),
    [
        ("Quill 3.11 was 25% faster [E1].", "supported", "confirmed"),
        ("Quill 3.12 was 25% faster [E1].", "unsupported", "contradicted"),
        ("Quill 3.13 was 25% faster [E1].", "unsupported", "open"),
        ("Quill 11.3 was 25% faster [E1].", "unsupported", "open"),
        ("Quill 4.0 has a new parser [E1].", "unchecked", "open"),
        ("A patch closed CVE-2021-44228 [E1].", "unchecked", "open"),
        ("A patch closed CVE-2021-44229 [E1].", "unsupported", "open"),
        ("Section 5.1 has a cure period of 30 days [E2].", "supported", "open"),
        ("Section 1.8 has a cure period of 30 days [E2].", "unsupported", "open"),
        ("Version 1.1 has a cure period of 30 days [E2].", "supported", "open"),
        ("It changed in FY2023-24, Q1-2024 and on Jan-31-2024 [E2].", "unchecked", "open"),
        ("“Termination 8.1 Breach” gives time [E2].", "supported", "open"),
        ("Version 2 lets a breach be cured [E2].", "unchecked", "open"),
        ("| Topic | Section |\n|---|---|\n| Breach [E2] | 8.1 |", "unchecked", "open"),
        ("| Topic | Section |\n|---|---|\n| Breach [E2] | 8.4 |", "unsupported", "open"),
    ],
)
def test_a_claim_about_the_wrong_one_is_not_confirmed(sentence, verdict, finding):
    found = claim(sentence, GATE)
    assert (found.verdict, found.finding) == (verdict, finding)


@pytest.mark.parametrize(
    "sentence",
    [
        "The Mozilla grant ends as {} above provides.",
        "{}. The Mozilla rights will terminate automatically.",
        "Mozilla licences survive termination under Sections 2.1 or {} above.",
    ],
)
def test_two_section_numbers_are_no_conflict(sentence):
    assert not find_conflicts(sources(sentence.format("8.1"), sentence.format("5.1")))


def test_two_versions_of_a_text_may_differ():
    one, other = sources(*(f"Mozilla's cure period is {n} days." for n in (30, 60)))
    assert find_conflicts([one, other])
    old, new = Identity(version="1.1"), Identity(version="2.0")
    assert not find_conflicts([replace(one, identity=old), replace(other, identity=new)])


def test_a_judge_may_name_a_figure_that_looked_like_a_version():
    index = Gate([replace(TERMS, text="Patients with BMI 27.5 were enrolled.")]).index
    working = Working(figure=1, facts=[{"key": "E2", "printed": "27.5"}])
    [figure] = read_mentions("Their index was 27.5.")
    assert redo(figure, working, ["E2"], index).finding == "confirmed"
