"""What the report has said: in nearly the same words, or as the same figures and no more."""

from collections.abc import Sequence

from deep_inquire.generator.material import Material
from deep_inquire.generator.quotes.repeats import Gist
from deep_inquire.text.cues import cue
from deep_inquire.types.claims import Claim, Trace
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.checking import Checked


class Told:
    def __init__(self, claims: Sequence[Claim], material: Material) -> None:
        self._said = [(claim, Gist.of(claim.text)) for claim in claims]
        sound = (claim for claim in claims if claim.verdict != "unsupported")
        self._facts = {_facts(trace) for claim in sound for trace in claim.traces}
        self._evidence = material.evidence

    def __contains__(self, claim: Claim) -> bool:
        is_only_figures = claim.finding == "confirmed" and claim.method == "figure" and claim.traces
        retells = is_only_figures and self._facts.issuperset(map(_facts, claim.traces))
        gist = Gist.of(claim.text)
        alike = (earlier for earlier, its in self._said if gist.adds_nothing_to(its))
        return bool(retells) or any(self._may_stand_for(earlier, claim) for earlier in alike)

    def is_needed_by(self, following: Checked) -> bool:
        """Whether the next sentence is new, and would hang in the air without the one before."""
        leans = cue("refers_back", following.body) or cue("leans_back", following.body)
        return bool(following.claim and leans and following.claim not in self)

    def _may_stand_for(self, earlier: Claim, claim: Claim) -> bool:
        if earlier.verdict == "unsupported" != claim.verdict:
            return False
        if claim.traces or not set(earlier.evidence).isdisjoint(claim.evidence):
            return True
        # A filing says the same of several segments, and only its headings tell them apart.
        mine, theirs = self._sections(claim), self._sections(earlier)
        return bool(mine & theirs) or dict(mine).keys().isdisjoint(dict(theirs))

    def _sections(self, claim: Claim) -> set[tuple[str, str]]:
        cited = map(self._evidence.get, claim.evidence)
        return {(one.url, one.heading) for one in cited if isinstance(one, Passage)}


def _facts(trace: Trace) -> object:
    return trace.figures, trace.spots, trace.formula
