"""With no model, the report is the evidence itself: quoted, cited, and best first."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from deep_inquire.blocks.building import paragraph
from deep_inquire.blocks.markdown import markdown
from deep_inquire.types.claims import Conflict, Position
from deep_inquire.types.evidence import Passage
from deep_inquire.types.outcome import Problem, Usage
from deep_inquire.types.writing import Brief, Written
from tests.generator.briefs import annual_report, keyed, web_research, write

STAGES = [
    ("thinking", "Context Extraction"),
    ("thinking", "Intent Analysis"),
    ("thinking", "Source Evaluation"),
    ("thinking", "Contradiction Check"),
    ("thinking", "Preliminary Synthesis"),
    ("thinking", "Think Summary"),
    ("content", "Trends and Insights"),
    ("content", "Key Findings"),
    ("content", "Gaps"),
    ("completion", "Completion"),
]
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def page(text, site="a", **fields):
    return Passage(text=text, url=f"https://{site}.example/", title=f"Page {site}", **fields)


async def test_ten_stages_leave_in_order_and_only_the_last_chunk_ends_the_run():
    run = await write(web_research())

    firsts = [chunk for chunk in run.chunks if chunk.id.endswith("-0")]
    assert [(chunk.type, chunk.metadata.stage) for chunk in firsts] == STAGES
    ids = [tuple(map(int, chunk.id.split("-"))) for chunk in run.chunks]
    assert ids == sorted(set(ids))
    assert [chunk for chunk in run.chunks if chunk.articles] == firsts
    assert {chunk.metadata.run_id for chunk in run.chunks} == {"run-1"}
    assert (run.ending.status, run.ending.reason, run.ending.usage) == ("complete", None, Usage())


async def test_the_answer_comes_first_and_a_note_says_that_no_model_was_used_and_how_to_set_one():
    run = await write(annual_report("How many people does Harbor Tools employ?"))

    assert run.markdown.startswith("## Answer\n\n- “The company employs 9,400 people.” [1, p. 21]")
    assert re.search(r"(?m)^> .*No model was used.*LLM_API_KEY", run.markdown)


async def test_the_sentence_that_answers_comes_first_with_its_reason_and_its_page():
    run = await write(annual_report("Why did Harbor Tools' revenue rise in 2024?"))

    assert run.section("Answer").startswith(
        "- “Net sales rose 12% to $4.2 billion in 2024. "
        "The increase was due to higher prices in Europe.” [1, p. 21]"
    )
    assert run.section("Sources") == "1. Harbor Tools 10-K, p. 21 · harbor.pdf\n"
    assert "table below" not in run.markdown


async def test_a_row_is_quoted_with_its_caption_unit_and_columns():
    run = await write(annual_report("How much were purchases of equipment in 2024?"))

    answer = run.section("Answer")
    assert "Cash Flows · (In millions)** [1, p. 44]" in answer
    assert "|  | 2024 | 2023 |\n| --- | --- | --- |\n| Purchases of equipment | (233) |" in answer
    assert "Dividends" not in run.markdown
    assert ", p. 44" in run.section("Sources")


async def test_every_quotation_is_a_recorded_claim_found_in_the_passage_that_it_cites():
    run = await write(web_research())

    passages = {passage.key: passage.text for passage in run.brief.passages}
    cited = {citation.number: citation.keys for citation in run.citations}
    quoted = re.findall(r"^- “(.*)” \[(\d+)\]", run.markdown, re.MULTILINE)
    assert len(quoted) > 10
    assert [text for text, _ in quoted] == [claim.text for claim in run.claims]
    assert len(set(quoted)) == len(quoted)
    for (text, number), claim in zip(quoted, run.claims, strict=True):
        assert (claim.verdict, claim.method) == ("supported", "quotation")
        assert text in passages[claim.evidence[0]]
        assert claim.evidence[0] in cited[int(number)]
    listed = re.findall(r"^(\d+)\. \[", run.section("Sources"), re.MULTILINE)
    assert list(map(int, listed)) == list(cited) == list(range(1, len(cited) + 1))


async def test_each_part_of_the_question_is_answered_and_no_section_is_empty():
    run = await write(web_research())

    for topic in ("battery cost", "charging network", "grid demand"):
        assert topic in run.section("Answer")
        assert topic in run.section(f"What is changing in {topic}?")
        assert f"“{topic} news”" in run.section("Plan and evidence chain")
    assert not re.search(r"^(#+) .*\n\n\1 ", run.markdown, re.MULTILINE)


async def test_a_sentence_that_two_sites_state_is_quoted_once_and_cites_both():
    sentence = "The bridge opened to traffic in 1932."
    brief = Brief(
        question="When did the bridge open?", passages=keyed(page(sentence), page(sentence, "b"))
    )

    run = await write(brief)

    assert run.markdown.count(sentence) == 1
    assert f"{sentence}” [1] (also [2])" in run.markdown
    assert run.claims[0].confidence == "medium"  # code cannot tell that it is what was asked


async def test_quoted_text_cannot_become_markup_or_a_citation():
    hostile = (
        "Widget prices rose 5% [2] [unverified] ![x](http://evil.example/a.png) "
        "[here](http://evil.example/b) <img src=x> $$x$$ at http://evil.example/c this year."
    )
    passage = replace(page(hostile), title="Widget](http://evil.example/d)\n# prices")
    brief = Brief(question="What happened to widget prices?", passages=keyed(passage))

    run = await write(brief)

    html = PARSER.render(run.everything)
    assert "Widget prices rose 5%" in html
    assert re.findall(r'href="([^"]*)"', html) == ["https://a.example/"]
    for forbidden in ("<img", "<h1", "evil.example", "[2]", "[unverified]"):
        assert forbidden not in html
    assert "$$" not in run.everything


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"[]()!<>#*_`|\\$&~:-=1. \na", "http://", "<b>", "&#91;"])))
def test_any_text_stays_plain_text(pieces):
    line = markdown([paragraph("".join(pieces))])

    tokens = PARSER.parse(line)
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    inline = [child for token in tokens for child in token.children or ()]
    assert all(child.type == "text" and "[" not in child.content for child in inline)


async def test_skipped_files_open_gaps_and_names_that_no_source_has_are_listed():
    brief = annual_report(
        "What were net sales at Harbor Tools and Makita in 2021?",
        problems=(Problem(message="Skipped scan.pdf: it has no text."),),
        gaps=("Sales by region",),
    )

    run = await write(brief)

    assert run.ending.status == "complete"
    assert "scan.pdf" in run.section("Problems in this run")
    assert "Sales by region" in run.section("Gaps and next actions")
    assert "never mentions: Makita, 2021." in run.section("Gaps and next actions")


async def test_a_disagreement_shows_both_sides_and_how_it_was_settled():
    sides = (
        Position(statement="4,000 staff", key="E1"),
        Position(statement="5,200 staff", key="E2"),
    )
    conflict = Conflict(
        subject="Acme staff", positions=sides, resolution="date", preferred=1, reason="It is newer."
    )
    passages = keyed(page("Acme has a big staff."), page("Acme hired more staff.", "b"))

    run = await write(Brief(question="Acme staff?", passages=passages, conflicts=(conflict,)))

    section = run.section("Where sources differ")
    assert "Settled by date: It is newer." in section
    assert re.search(r"- 4,000 staff \[\d\]\n- 5,200 staff \[\d\], preferred", section)
    assert "Acme staff" in run.stage("Contradiction Check")
    assert [c for step in run.steps for c in step.conflicts] == [conflict]


async def test_min_confidence_leaves_out_weak_sources():
    passages = keyed(
        page("A forum says the bridge opened in 1931.", "forum", tier=4),
        page("The bridge opened to traffic in March.", "archive", tier=1),
    )

    run = await write(
        Brief(question="When did the bridge open?", passages=passages, min_confidence="high")
    )

    assert "March" in run.markdown and "forum says" not in run.markdown


FAULT = Problem(message="The search key was refused.", fault=True)


@pytest.mark.parametrize(
    ("has_evidence", "problems", "status"),
    [(False, (), "no_evidence"), (False, (FAULT,), "failed"), (True, (FAULT,), "partial")],
)
async def test_the_status_is_true(has_evidence, problems, status):
    brief = annual_report("What were net sales?", problems=problems)

    run = await write(brief if has_evidence else replace(brief, passages=()))

    assert run.ending.status == status
    assert (FAULT.message if problems else "Nothing relevant") in run.ending.reason
    assert ("## Answer" in run.markdown) == has_evidence


async def test_usage_spent_before_the_writing_is_in_the_total():
    before = Written(usage=Usage(searches=3, pages=5))

    run = await write(annual_report("What were net sales?", written=(before,)))

    assert run.ending.usage == before.usage
    assert run.chunks[0].id == "0-0"


async def test_a_comparison_quotes_every_source_and_says_whose_each_sentence_is():
    passages = keyed(
        replace(page("The company spent $33 million on buybacks."), title="Acme"),
        replace(
            page("The company spent $90 million on buybacks and $4 million on vans.", "b"),
            title="Bolt",
        ),
    )

    run = await write(Brief(question="Which spent the most on buybacks?", passages=passages))

    assert "**Acme:** “The company spent $33" in run.section("Answer")
    assert "**Bolt:** “The company spent $90" in run.section("Answer")
