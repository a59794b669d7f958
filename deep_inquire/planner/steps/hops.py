"""The short answer to one step, which a later step needs in order to ask its own question."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from deep_inquire.planner.plans.analyzer import tidy
from deep_inquire.planner.plans.wording import passage_terms
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import evidence_lines
from deep_inquire.text.names import names
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage
from deep_inquire.types.plans import StepResult

_ASKS_FOR_YEAR = re.compile(r"^when\b|\b(?:what|which) (?:year|date)\b", re.I)
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_MONTH = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December)$"
)


class ShortAnswer(BaseModel):
    answer: str


async def short_answer(run: Run, result: StepResult) -> str:
    """A few words, or none if the step's evidence does not answer it."""
    if not result.passages:
        return ""
    evidence = run.adviser.fit(evidence_lines(result, length=1200), 2000)
    prompt = run.adviser.prompt("short_answer", step=result.question, evidence=evidence)
    said = await run.adviser.consult(f"answer-{result.sub_question.number}", prompt, ShortAnswer)
    if said is not None:
        answer = tidy(said.answer)[:100]
        # The model proposes: an answer counts only if its words are in the evidence.
        if set(terms(answer)) <= set[str]().union(*map(passage_terms, result.passages)):
            return answer
    return next(iter(likely_answers(result.question, result.passages)), "")


def likely_answers(question: str, passages: Sequence[Passage]) -> list[str]:
    """The names (or years) that stand closest to the question's words, best first."""
    wanted = set(terms(question))
    scores: dict[str, float] = defaultdict(float)
    for rank, passage in enumerate(passages[:4]):
        subject = set(terms(passage.title))
        prose = "\n".join(line for line in passage.text.splitlines() if not line.startswith("|"))
        for sentence in split_sentences(prose):
            own = wanted & set(terms(sentence))
            # A sentence speaks of its page's subject even where it says only "it".
            fit = (len(own) + len((wanted & subject) - own) / 2) / max(1, len(wanted))
            found = _YEAR.findall(sentence) if _ASKS_FOR_YEAR.search(question) else names(sentence)
            for name in found:
                name_terms = set(terms(name))
                asked = len(name_terms & wanted) * 2 >= len(name_terms)
                # Any word has a capital at the start of a sentence.
                opener = sentence.startswith(name) and name.isalpha() and name not in passage.title
                if asked or opener or _MONTH.match(name):
                    continue
                score = fit**2 * _closeness(name, sentence, wanted - subject) / (1 + rank)
                scores[name] = max(scores[name], score)
    return sorted((name for name in scores if scores[name]), key=lambda name: -scores[name])


def _closeness(name: str, sentence: str, relation: set[str]) -> float:
    """More for a name just after a word of the relation, as in "directed by Ang Lee"."""
    before, _, after = sentence.partition(name)
    if relation & set(terms(" ".join(before.split()[-3:]))):
        return 2.0
    near = " ".join(before.split()[-8:] + after.split()[:4])
    return 1.4 if relation & set(terms(near)) else 1.0
