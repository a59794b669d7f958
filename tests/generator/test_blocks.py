"""A model's text as blocks: what it points at, and the tables and charts that it may ask for."""

from dataclasses import replace
from datetime import date

import pytest

from deep_inquire.blocks.building import lines_of, text_of
from deep_inquire.types.figures import Period
from deep_inquire.types.requests import Answer
from deep_inquire.types.writing import Brief
from tests.generator.briefs import annual_report, growth_figures, web_research, write
from tests.generator.test_with_model import prose_calls, says
from tests.rig import FAST, Reply, Rig

SALES = "Net sales rose 12% to $4.2 billion in 2024 [E1]."


async def written(reply, brief=None):
    brief = brief or annual_report("How did Harbor Tools do in 2024?")
    with Rig(says(reply), profile=FAST) as rig:
        return await write(replace(brief, think_with_model=False), rig)


def traced(run):
    """Each number of the body, with where it is printed."""
    claims = {claim.key: claim for claim in run.claims}
    spans = (s for b in run.blocks if b.part == "body" for line in lines_of(b) for s in line)
    return [
        (s.text, [(spot.printed, spot.row, spot.column) for spot in trace.spots])
        for s in spans
        if s.trace is not None and (trace := claims[s.claim].traces[s.trace])
    ]


async def test_each_number_of_a_sentence_points_at_its_own_cell_or_its_inputs():
    run = await written(
        "Net income was **$812 million** in 2024 and $640 million in 2023 [E2]. "
        "Net income rose by $172 million in 2024 [E2]."
    )

    assert traced(run) == [
        ("$812 million", [("812", 0, 1)]),
        ("$640 million", [("640", 0, 2)]),
        ("$172 million", [("812", 0, 1), ("640", 0, 2)]),
    ]
    assert "Net income was **$812 million** in 2024" in run.markdown


async def test_lists_and_tables_keep_their_shape_and_a_false_row_its_mark():
    run = await written(
        f"1. {SALES}\n2. The company employs 9,400 people [E1].\n\n"
        "| $ millions | 2024 |\n|---|---|\n| Net income | 812 [E2] |\n| Dividends paid | 77 [E2] |"
    )

    assert [(b.kind, b.number) for b in run.blocks[1:4]] == [
        ("item", 1),
        ("item", 2),
        ("table", None),
    ]
    assert (
        "| Net income | 812 [1, p. 44] |\n| Dividends paid | 77 [1, p. 44] [unverified] |"
        in run.markdown
    )


async def test_the_writer_asks_for_rows_and_code_copies_them():
    run = await written(f"{SALES}\n\nTABLE: E2 net income; Dividends paid; Goodwill\n")

    assert "| Net income | 812 | 640 |\n| Dividends paid | (150) | (140) |\n\n" in run.markdown
    assert "TABLE" not in run.markdown and "Goodwill" not in run.markdown
    assert ("(140)", [("(140)", 4, 2)]) in traced(run)


async def test_just_the_rows_that_are_named_are_copied_and_each_once():
    rows = ["Fuel⁽¹⁾ | 70", "Other | 30", "Total | 100", "By rail | 60", "By road | 40"]
    rows += ["Total | 100", "Gross profit | 25", "Gross margin | 20%"]
    text = "| In millions | 2024 |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows)
    brief = annual_report("What did Harbor Tools spend in 2024?")
    brief = replace(brief, passages=(brief.passages[0], replace(brief.passages[1], text=text)))

    run = await written(f"{SALES}\n\nTABLE: [E2] Fuel; Other; Total; gross margin\n", brief)

    assert "| 70 |\n| Other | 30 |\n| Total | 100 |\n| Gross margin | 20% |\n\n" in run.markdown


async def test_the_same_words_about_another_segment_are_no_repeat():
    said = "Pricing and restructuring partly offset those pressures"
    brief = annual_report("How did Harbor Tools do in 2024?")
    passages = tuple(
        replace(passage, text=f"{said} {ending}.", heading=heading)
        for passage, heading, ending in zip(
            brief.passages, ("Saws", "Drills"), ("here", "as well"), strict=True
        )
    )

    def writer(chat):
        is_opening = "executive summary" in chat.text
        return Reply(f"{said} here [E1]." if is_opening else f"{said} as well [E2].")

    with Rig(writer, profile=FAST) as rig:
        asked = {"words": 600, "is_length_asked": True, "think_with_model": False}
        run = await write(replace(brief, passages=passages, **asked), rig)

    assert [claim.evidence for claim in run.claims if said in claim.text][:2] == [("E1",), ("E2",)]


async def test_the_writer_asks_for_a_chart_of_figures_and_gets_it_once():
    figures = [replace(figure, headline=False) for figure in growth_figures(["Apple"])]
    brief = annual_report("How did Harbor Tools do?", figures=tuple(figures))

    run = await written(f"{SALES}\n\nCHART: [F1][F2, F3]\n\nCHART: [F1-F3]", brief)

    [chart] = [block for block in run.blocks if block.kind == "chart"]
    assert [datum.text for datum in chart.data] == [f"$1.{n}0 billion" for n in range(3)]


@pytest.mark.parametrize("asked", ["TABLE: [E9] Net income", "CHART: [E1]", "TABLE: 5 and 7"])
async def test_a_request_for_what_the_evidence_lacks_shows_nothing(asked):
    run = await written(f"{SALES}\n\n{asked}")

    assert [b.kind for b in run.blocks if b.part == "body"] == ["heading", "paragraph"]


async def test_sections_name_themselves_repeat_nothing_and_may_have_nothing_to_add():
    brief = web_research(think_with_model=False)
    opening, detail = (passage.text.split(". ")[0] for passage in brief.passages[:2])

    def writer(chat):
        if chat.title:
            return None
        if "executive summary" in chat.text:
            return Reply(f"{opening} [E1]. Spending reached $7 trillion [E1].")
        is_on_cost = "on: What is changing in battery" in chat.text
        return Reply(
            f"## Cheaper cells\n\n{opening} [E1]. {detail} [E2]." if is_on_cost else "NONE"
        )

    with Rig(writer, profile=FAST) as rig:
        run = await write(brief, rig)

    headings = [text_of(b.line) for b in run.blocks if b.kind == "heading" and b.part == "body"]
    assert headings == ["Executive summary", "Cheaper cells"]
    assert run.ending.status == "complete" and "NONE" not in run.markdown
    said = [claim.text for claim in run.claims]
    assert said.count(f"{opening}.") == 1 and f"{detail}." in said
    *_, implications = prose_calls(rig)
    assert f"opening:\n{opening}." in implications.prompt
    assert "7 trillion" not in implications.prompt


async def test_a_repeated_sentence_stays_if_the_next_one_leans_on_it():
    run = await written(
        "Net income was $812 million in 2024 [E2].\n\n"
        "In 2024, Harbor Tools reported net earnings of $812 million [E2]. That helped [E2]."
    )

    assert run.markdown.count("812") == 2


async def test_figures_are_not_retold_in_other_words():
    run = await written(
        "Net income was $812 million in 2024 [E2].\n\n"
        "In 2024, Harbor Tools reported net earnings of $812 million [E2]."
    )

    assert run.markdown.count("812") == 1


async def test_a_figure_that_was_asked_for_is_given_even_if_the_model_leaves_it_out():
    first, *others = growth_figures(["Apple"], quarters=1)
    answer = Answer(entity="Apple", metric="revenue", value="1000000000", figure=first.key)
    brief = Brief(question="Apple revenue in Q1?", figures=(first, *others), answers=(answer,))

    run = await written("Apple revenue was $1.10 billion in Q2 FY2025 [F2].", brief)

    assert "Apple had revenue of **$1.00 billion** in Q1 FY2025" in run.markdown


async def test_a_fall_that_the_verb_gives_gets_no_minus_sign_as_well():
    def fall(number, segment, amount):
        [figure] = growth_figures(["Apple"], quarters=0)
        names = {"metric": "revenue_change", "metric_label": "change in revenue"}
        value = -figure.value * amount / 1000
        return replace(figure, id=segment, key=f"F{number}", segment=segment, value=value, **names)

    brief = Brief(
        question="Where did it fall?", figures=(fall(1, "Asia", 192), fall(2, "Mac", 136))
    )

    run = await written(
        "Revenue fell by $192 million in Asia and $136 million in Mac [F1][F2].", brief
    )

    assert "$192 million in Asia and $136 million in Mac" in run.markdown


async def test_a_version_that_the_question_names_is_no_figure():
    brief = annual_report("How many people work under Harbor Charter 2.0?")

    run = await written("Under Charter 2.0 the company employs 9,400 people [E1].", brief)

    assert [trace.said for trace in run.claims[0].traces] == ["9,400"]
    assert "2.0" not in run.claims[0].reason


async def test_a_period_written_as_code_names_it_is_no_figure():
    [figure] = growth_figures(["Apple"], quarters=0)
    days = {"start": date(2017, 1, 1), "end": date(2017, 9, 30), "label": "9 months to 2017-09-30"}
    brief = Brief(question="Revenue?", figures=(replace(figure, period=Period(**days)),))

    run = await written(
        "Apple's revenue for the 9 months to 2017-09-30 was $1 billion [F1].", brief
    )

    assert run.claims[0].verdict == "supported"


async def test_a_true_sentence_is_no_repeat_of_one_that_failed_its_check():
    run = await written(
        "Net income was $812 million in 2024, and dividends were $9 billion [E2].\n\n"
        "Net income was $812 million in 2024 [E2]."
    )

    assert [claim.verdict for claim in run.claims] == ["unsupported", "supported"]
