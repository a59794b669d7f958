"""Which of a run's evidence the judge reads for a paragraph."""

from collections.abc import Iterator, Sequence

from deep_inquire.facts.values import same_size
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.types.claims import Claim
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.matching import named_facts

_CANDIDATES = 1  # passages shown beside the cited ones, in case the key is wrong or missing
_CANDIDATES_UNCITED = 5  # it may say that the evidence lacks something
_PLACES_A_FIGURE = 2
_MOST_ANSWERS = 12


def needed_keys(claims: Sequence[Claim], index: EvidenceIndex) -> list[str]:
    """What the claims cite, and what shares most of their words."""
    keys: list[str] = []
    for claim in claims:
        count = _CANDIDATES if claim.evidence else _CANDIDATES_UNCITED
        keys += [*claim.evidence, *index.closest(terms_of(claim.text), count)]
    # If nothing shares a word with them, they are still read.
    return list(dict.fromkeys(keys)) or list(index.facts)[:_CANDIDATES_UNCITED]


def further_keys(paragraph: Sequence[Checked], index: EvidenceIndex) -> list[str]:
    """What a writer may have drawn on without citing it, the likeliest first."""
    claims = [checked.claim for checked in paragraph if checked.claim]
    cited = [key for claim in claims for key in claim.evidence]
    words = frozenset[str]().union(*(terms_of(claim.text) for claim in claims))
    answers = [key for key, figure in index.figures.items() if figure.headline]
    answers.sort(key=lambda key: -len(words & index.terms[key]))
    found = [
        *(key for checked in paragraph for key in _with_its_figures(checked, index)),
        *(key for one in cited for key in _inputs(one, index)),
        *answers[:_MOST_ANSWERS],
        *cited,
        *(
            key
            for one in cited
            if _is_partial(one, paragraph, index)
            for key in _of_its_section(one, index)
        ),
    ]
    return list(dict.fromkeys(found))


def _with_its_figures(checked: Checked, index: EvidenceIndex) -> Iterator[str]:
    """Where a figure that code could not place is printed, or the lines that it names are."""
    cited = checked.claim.evidence if checked.claim else ()
    for figure in checked.unaccounted:
        near = (fact for fact in index.near(figure) if same_size(figure, fact))
        printed = [fact.key for fact in near if figure.words & (fact.labels | fact.context)]
        named = sorted(named_facts(figure, cited, index), key=lambda fit: fit.rank)
        for keys in (printed, [fit.fact.key for fit in named]):
            yield from list(dict.fromkeys(keys))[:_PLACES_A_FIGURE]


def _inputs(key: str, index: EvidenceIndex) -> list[str]:
    names = index.figures[key].inputs if key in index.figures else ()
    return [index.figures_by_id[name].key for name in names if name in index.figures_by_id]


def _is_partial(key: str, paragraph: Sequence[Checked], index: EvidenceIndex) -> bool:
    """Running prose is whole without its neighbours, which would double the cost of judging."""
    passage = index.passages.get(key)
    in_doubt = (one.claim for one in paragraph if one.unaccounted)
    is_a_part = passage and (passage.table or passage.text.startswith(("- ", "•", "|", "(")))
    return bool(is_a_part) or any(claim and key in claim.evidence for claim in in_doubt)


def _of_its_section(key: str, index: EvidenceIndex) -> list[str]:
    """A table's notes, or a list's opening words, may have been cut into the next passage."""
    own = index.passages.get(key)
    if not (own and (own.heading or own.page)):
        return []
    return [
        other.key
        for other in index.passages.values()
        if (other.url, other.heading) == (own.url, own.heading)
        and abs((other.page or 0) - (own.page or 0)) <= 1
    ]
