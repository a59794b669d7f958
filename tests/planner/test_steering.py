import pytest

from deep_inquire.planner.plans.editing import edited, without_step
from deep_inquire.planner.plans.splitting import routed
from deep_inquire.types.plans import Plan, SubQuestion
from deep_inquire.types.runs import Command
from tests.planner.steering import Steered
from tests.rig import QUESTION
from tests.rig.answers.research_plan import step

CANCEL = ("cancel", "")
THREE = {"steps": [step("Apple pricing"), step("Microsoft hiring"), step("Apple tariffs")]}


@pytest.mark.parametrize("moment", ["tool_2_1", "gaps_1"])  # under way, and already finished
async def test_a_stopped_branch_gets_no_more_steps_even_after_a_resume(terse, moment):
    terse.says["ResearchPlan"] = THREE
    run = Steered(QUESTION)
    await run.attempt(**{moment: [("stop", "step-2"), ("deepen", "step-2"), CANCEL]})
    report = await run.attempt()
    assert report.status == "complete"
    assert run.steps_under("step-1") and not run.steps_under("step-2")
    assert run.node("step-2").status == ("complete" if moment == "gaps_1" else "cancelled")
    assert "You stopped the research on “Microsoft hiring”" in report.markdown
    assert run.outcomes == [("stop", "step-2", "done"), ("deepen", "step-2", "refused")]


async def test_every_branch_that_was_to_go_deeper_does_after_a_resume(terse):
    terse.says["ResearchPlan"] = THREE
    run, steps = Steered(QUESTION, depth="shallow"), ["step-1", "step-2", "step-3"]
    await run.attempt(tool_3_1=[*(("deepen", one) for one in steps), CANCEL])
    await run.attempt(report=[("deepen", "step-1")])
    assert all(run.steps_under(one) for one in steps)
    assert [state for _, _, state in run.outcomes] == ["done", "done", "done", "refused"]


async def test_a_branch_deepened_while_gaps_are_sought_is_not_missed(terse):
    terse.says |= {"ResearchPlan": THREE, "GapReview": {"follow_ups": []}}
    run = Steered(QUESTION)
    await run.attempt(gaps_1=[("deepen", "step-3")])
    assert run.steps_under("step-3") and not run.steps_under("step-1")


async def test_the_report_says_why_a_branch_could_not_go_deeper(tmp_path):
    (notes := tmp_path / "tides.md").write_text("the tides are caused by the pull of the moon.")
    run = Steered("what causes the tides?", docs=(str(notes),), no_web=True)
    report = await run.attempt(tool_1_1=[("deepen", "step-1")])
    assert run.outcomes == [("deepen", "step-1", "dropped")]
    assert "could not go deeper: it found no further page or name" in report.markdown


async def test_a_step_that_needs_a_stopped_one_is_not_searched_with_a_hole_in_it(terse):
    hops = [step("Apple pricing"), step("Apple's supplier"), step("Who heads #2?", depends_on=[2])]
    terse.says["ResearchPlan"] = {"steps": hops}
    run = Steered(QUESTION, depth="shallow")
    report = await run.attempt(plan=[("stop", "step-2")])
    assert not any("heads" in search.note for search in terse.requests("search"))
    assert "needs the answer to a step that was stopped" in report.markdown


STEPS = ["Tides at Dover", "Who makes the Kestrel?", "Who heads #2?"]


@pytest.mark.parametrize(
    ("given", "renumbered", "last", "needs"),
    [
        (STEPS[1:], False, "Who heads #1?", (1,)),
        (without_step(STEPS, 1), True, "Who heads #1?", (1,)),
        ([STEPS[0], STEPS[2]], False, "Who heads (Who makes the Kestrel)?", ()),
        (without_step(STEPS, 2), True, "Who heads (Who makes the Kestrel)?", ()),
        ([STEPS[0], "Who makes the Osprey?", STEPS[2]], False, "Who heads #2?", (2,)),
        ([STEPS[1], "Who makes the Osprey?", STEPS[2]], True, "Who heads #2?", (2,)),
        (["Ferries", *STEPS], False, "Who heads #3?", (3,)),
    ],
)
def test_a_reference_follows_its_step_when_a_plan_is_edited(given, renumbered, last, needs):
    plan = Plan(question="", sub_questions=tuple(routed(n, q) for n, q in enumerate(STEPS, 1)))
    command = Command(run_id="", action="approve", sub_questions=given, renumbered=renumbered)
    final = edited(plan, command).sub_questions[-1]
    assert (final.question, final.depends_on) == (last, needs)


def test_a_sum_over_earlier_steps_stays_one_when_they_are_renumbered():
    total = SubQuestion(number=3, question="Double #2", kind="analytical", depends_on=(2,))
    plan = Plan(question="", sub_questions=(routed(1, STEPS[0]), routed(2, STEPS[1]), total))
    given = (STEPS[1], "Double #1")
    command = Command(run_id="", action="approve", sub_questions=given, renumbered=True)
    final = edited(plan, command).sub_questions[-1]
    assert (final.kind, final.depends_on) == ("analytical", (1,))
