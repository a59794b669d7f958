"""Research outside finance: the thing and version asked for, comparisons, and the user's form."""

import re
from pathlib import Path

import pytest

from deep_inquire import UsageError, research
from deep_inquire.facts.identity import read_cover
from deep_inquire.facts.things import find_things
from deep_inquire.planner.plans.comparisons import comparison_asked
from tests.rig.answers.research_plan import step

FILLER = "Nothing in this section limits the rights that the other sections give to you. " * 3


def licence(title, version, days, patents=""):
    clauses = [
        "1. Definitions.",
        f"The Work is whatever is given out under this License. {FILLER}",
        f"2. Termination. You may cure a breach within {days} days of notice. {FILLER}",
        f"3. Warranty. The Work comes with no warranty, under {title} {version}. {FILLER}",
        *([f"4. Patents. {patents}"] if patents else []),
    ]
    return "\n\n".join([f"      {title}\n        Version {version}, May 2007", *clauses])


@pytest.fixture
def licences():
    (folder := Path("licences")).mkdir()
    texts = {
        "a": licence("Harbor Open License", "2", 60),
        "b": licence("Harbor Open License", "3", 30, "Each author grants a patent license."),
        "c": licence("Harbor Lesser Open License", "3", 45),
        "d": licence("Quill Software License", "1.1", 10, "Suing over a patent ends your rights."),
    }
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text)
    return folder


def ask(question, folder, **options):
    return research(question, docs=folder, no_web=True, no_memory=True, **options)


def cited(report):
    keys = {key for claim in report.claims for key in claim.evidence}
    return {passage.url[-5] for passage in report.evidence if passage.key in keys}


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("Is GPLv2 older than version 3 of the GPL?", ["GPL 2", "GPL 3"]),
        ("Read the Apache licence 2.0, then bzip2 1.0.8.", ["Apache 2.0", "bzip2 1.0.8"]),
        ("Does Valgrind run 64-bit code in 2024 at 5% cost?", ["Valgrind"]),
        ("How certain is it? (Europa)", ["Europa"]),
    ],
)
def test_a_name_keeps_its_version(text, things):
    assert [str(thing) for thing in find_things(text) if thing.is_proper] == things


@pytest.mark.parametrize(
    ("name", "file", "days"),
    [("HOL 2.0", "a", 60), ("version 3 of the Harbor Open License", "b", 30), ("HLOL 3", "c", 45)],
)
def test_only_the_text_and_version_asked_for_answers(licences, name, file, days):
    report = ask(f"How many days do I have to cure a breach under {name}?", licences)
    assert f"within {days} days" in report.markdown.split("\n")[2]
    assert cited(report) == {file}
    assert report.evidence[0].heading.endswith("2. Termination")


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What does HOL 4 say about patents?", "None of your documents is version 4 of HOL"),
        ("What does HOL 2 say about patents?", "Nothing relevant"),
        ("What does the Eclipse Open License say about patents?", "never mentions: Eclipse"),
        ("Is a warranty required on Venus, and how certain is it?", "Nothing relevant"),
    ],
)
def test_what_is_not_there_is_not_answered_from_its_neighbour(licences, question, said):
    report = ask(question, licences)
    assert (report.status, report.claims) == ("no_evidence", ())
    assert said in report.markdown


@pytest.mark.parametrize(("version", "files"), [("3.0", {"0"}), ("2.5", set())])
def test_a_version_may_stand_only_in_a_files_name(version, files):
    for own, rule in (("3.0", "keep all notices"), ("4.1", "link to the source")):
        text = f"Legal Code\n\nAs attribution you must {rule}.\n\n{FILLER}"
        Path(f"CC-BY-{own}.txt").write_text(text)
    assert cited(ask(f"What must attribution be under CC BY {version}?", ".")) == files


def test_a_word_that_opens_a_title_does_not_shut_out_the_other_documents():
    Path("league.md").write_text("# American Basketball League\n\nIt was founded in 1996.")
    Path("killer.md").write_text("# Kuklinski\n\nThis American contract killer died in Trenton.")
    assert "Trenton" in ask("Where did the American contract killer die?", ".").markdown


def test_the_version_of_the_tool_that_made_a_file_is_not_its_own():
    assert read_cover(["This is wget.info, produced by makeinfo version 6.8."]).version == ""


def test_a_definition_comes_first_and_with_the_sentence_after_it():
    mention = "## Notices\n\nName each Secondary License and Secondary License holder."
    meaning = '"Secondary License" means one of two texts. They are the GPL and the LGPL.'
    Path("t.md").write_text(f"# Terms\n\n{mention}\n\n## Words\n\n{meaning}")
    report = ask("What is a Secondary License?", "t.md")
    assert report.claims[0].text == meaning
    assert "may not answer it" in report.markdown


def test_a_chapters_subject_holds_for_its_sections_and_no_others():
    sections = {
        "1. Quickscan": "It finds leaks.",
        "1.1. Overview": "It is started from the shell.",
        "1.2. Cost": "It slows a program by a factor of 40.",
        "2. Racefind": "It finds races.",
        "2.1. Overview": "It follows each thread.",
        "2.2. Cost": "A program runs 20 times slower.",
    }
    text = "".join(f"## {heading}\n\n{body}\n\n" for heading, body in sections.items())
    Path("manual.md").write_text(f"# Tools\n\n{FILLER}\n\n## About\n\nSome tools.\n\n{text}")
    report = ask("How much does Racefind slow a program?", "manual.md")
    assert [claim.text for claim in report.claims] == [sections["2.2. Cost"]]
    assert report.answers == ()


def test_a_report_that_names_its_subject_only_at_the_start_still_answers():
    parts = ["# Review\n\nThis is the yearly review of Norvik.", *[f"## Part\n\n{FILLER}"] * 4]
    Path("r.md").write_text("\n\n".join([*parts, "## Fleet\n\nOur ferries burn methanol."]))
    assert "burn methanol" in ask("What fuel do Norvik's ferries burn?", "r.md").markdown


@pytest.mark.parametrize(
    ("question", "things", "points"),
    [
        ("How do MPL 2.0 and GPL 3 differ on patents?", "MPL 2.0|GPL 3", "patents"),
        ("gzip vs xz on speed, memory and ratio", "gzip|xz", "speed|memory|ratio"),
        ("How does Rust differ from Go in terms of safety?", "Rust|Go", "safety"),
        ("How does xpcall differ between Lua 5.1 and Lua 5.2?", "Lua 5.1|Lua 5.2", "xpcall"),
        ("How much do Acme and Zeta pollute?", "Acme|Zeta", "How much do they pollute"),
    ],
)
def test_rules_read_a_comparison(question, things, points):
    read = comparison_asked(question)
    assert ("|".join(read.things), "|".join(read.points)) == (things, points)


def test_a_comparison_has_each_things_own_citation_or_not_found(licences):
    report = ask("Compare HOL 2 and Quill Software License 1.1 on patents and notice", licences)
    harbor, quill = (row for row in report.markdown.splitlines() if re.match(r"\| [HQ]", row))
    assert re.fullmatch(r"\| HOL 2 \| not found \| “.*60 days.*” \[1\] \|", harbor)
    assert re.fullmatch(r".*1\.1 \| “Suing.*” \[2\] \| “.*10 days.*” \[2\] \|", quill)
    assert cited(report) == {"a", "d"}


def test_a_models_comparison_is_checked_cell_by_cell(rig, licences):
    def cell(chat):
        key = next(key for key, text in chat.evidence.items() if "cure" in text)
        return {"found": True, "answer": "You may cure a breach within 30 days.", "keys": [key]}

    rig.says["CellAnswer"] = cell
    rig.says["ResearchPlan"] = {
        "steps": [step("HOL 2 cure period"), step("HOL 3 breach notice")],
        "comparison": {"things": ["HOL 2", "HOL 3"], "points": ["time to cure a breach"]},
    }
    report = ask("What changed for breaches in HOL?", licences, depth="surface")
    assert "| HOL 2 | not found |" in report.markdown
    assert "| HOL 3 | You may cure a breach within 30 days. [" in report.markdown
    prompts = "".join(record.prompt for record in rig.log if record.kind == "llm")
    assert re.search(r"From: Harbor Open License, version 2 · 2\. Termination", prompts)


def test_the_writer_is_told_what_no_source_mentions(rig, licences):
    rig.says["ResearchPlan"] = {"steps": [step("HOL 3 warranty")]}
    ask("Does the warranty of HOL 3 hold for a GPU?", licences, depth="surface")
    assert any("No source mentions: GPU." in r.prompt for r in rig.log if r.kind == "llm")


def test_a_question_for_each_document_has_a_row_for_each(licences):
    cells = ask("For each licence there, is there a patent clause?", licences).cells
    assert [(cell.row, bool(cell.text)) for cell in cells] == [
        ("a.txt", False), ("b.txt", True), ("c.txt", False), ("d.txt", True),
    ]  # fmt: skip


def test_with_no_model_the_outline_is_followed_and_an_empty_section_says_so(licences):
    outline = "1. Patents\n2. Export controls; - Warranty"
    report = ask("What does HOL 3 say?", licences, outline=outline, audience="children")
    sections = dict(re.findall(r"## (.*)\n\n(.*)", report.markdown))
    assert list(sections)[:3] == ["Patents", "Export controls", "Warranty"]
    assert "grants a patent" in sections["Patents"] and "no warranty" in sections["Warranty"]
    assert sections["Export controls"] == "No passage was found for this."
    assert "cannot be reworded for an audience" in report.markdown


def test_the_model_is_given_the_outline_the_length_and_the_audience(rig, licences):
    rig.says["ResearchPlan"] = {"steps": [step("HOL 3 patents and warranty")]}
    options = {"outline": ["Patents", "Warranty"], "words": 120, "audience": "a new engineer"}
    report = ask("What does HOL 3 say?", licences, depth="surface", **options)
    assert re.findall(r"^## (.*)", report.markdown, re.MULTILINE)[:2] == options["outline"]
    plan, *others = (record.prompt for record in rig.log if record.kind == "llm")
    assert "Patents; Warranty" in plan
    asked = [prompt for prompt in others if "Write only this one" in prompt]
    assert len(asked) == 2
    assert all("about 60 words" in p and "Write for a new engineer" in p for p in asked)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"words": 5}, "from 30 to 10,000"), ({"outline": list("abcdefghijklm")}, "13 headings")],
)
def test_a_form_that_cannot_be_followed_is_refused(licences, options, cause):
    with pytest.raises(UsageError, match=cause):
        ask("What does HOL 3 say?", licences, **options)
