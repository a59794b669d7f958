"""How a run's question is read after those before it, by rules or by the model's plan."""

from dataclasses import replace

from deep_inquire.planner.following.parts import Parts
from deep_inquire.planner.following.rules import Unplaced, last_in_full
from deep_inquire.text.words import terms
from deep_inquire.types.plans import Plan
from deep_inquire.types.runs import RunRequest


class Reading:
    def __init__(self, request: RunRequest) -> None:
        self._question = request.question
        self.unplaced: Unplaced | None = None
        asked = [turn.content for turn in request.conversation if turn.role == "user"]
        try:
            self.text = last_in_full([*asked, request.question], request.asked_at.date())
        except Unplaced as error:
            self.text, self.unplaced = request.question, error

    @property
    def stands_alone(self) -> bool:
        return self.text == self._question and not self.unplaced

    def by_rules(self) -> str:
        """Raises `Unplaced` if only a model could tell."""
        if self.unplaced:
            raise self.unplaced
        return self.text

    def objection(self, plan: Plan) -> str:
        """What a model's plan drops of the follow-up, or of what plainly carries over."""
        if self.stands_alone:
            return ""
        own, whole = Parts(self._question), Parts(self.text)
        wanted = [name for name in _companies(own) if name in _companies(whole)] + own.years
        if self._is_for_figures:
            wanted += [*(() if own.owners else whole.owners), *whole.years, *_metrics(own)[:1]]
        if self.unplaced:
            wanted = own.years  # a company may be named to be left out
        left_out = _left_out(wanted, plan)
        return f"it leaves out {', '.join(left_out)}" if left_out else ""

    def of(self, plan: Plan) -> Plan:
        """A model's plan, with the whole question that it answers."""
        if not (self.unplaced or self._is_for_figures) or self.stands_alone:
            return plan  # the writer has the conversation, and should have the user's own words
        whole = Parts(self.text)
        if self._is_for_figures and not _left_out([*whole.owners, *_metrics(whole)], plan):
            return replace(plan, question=self.text)
        looked_up = [step.question for step in plan.sub_questions if not step.depends_on]
        return replace(plan, question=" ".join(f"{one.rstrip('?.')}?" for one in looked_up))

    @property
    def _is_for_figures(self) -> bool:
        whole = Parts(self.text)
        return whole.names_a_line and not (whole.wants_words or self.unplaced)


def _companies(parts: Parts) -> list[str]:
    return [company.text for company in parts.companies]


def _metrics(parts: Parts) -> list[str]:
    return [mention.metric.label for mention in parts.metrics]


def _left_out(wanted: list[str], plan: Plan) -> list[str]:
    steps = Parts(" ".join(step.question for step in plan.sub_questions))
    said = set(terms(" ".join([steps.text, *steps.years, *_metrics(steps)])))
    return [one for one in dict.fromkeys(wanted) if not said.issuperset(terms(one))]
