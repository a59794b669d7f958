"""Evidence as the judge sees it: whose it is, and the part of it that bears on a claim."""

from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.evidence.index import EvidenceIndex

LONGEST_QUESTION = 400  # characters; more would crowd the evidence out of a small context


def shown_evidence(key: str, index: EvidenceIndex, words: Terms, tokens: int) -> str:
    passage = index.passages.get(key)
    if passage is None:
        return f"[{key}] {excerpt(index.text(key), words, tokens)}"
    about = _about(passage)
    return f"[{key}] {about}{excerpt(passage.text, words, max(50, tokens - count_tokens(about)))}"


def _about(passage: Passage) -> str:
    identity = passage.identity
    quarter = f"Q{identity.quarter}" if identity.quarter and identity.form != "10-K" else ""
    year = f"fiscal {identity.fiscal_year}" if identity.fiscal_year else ""
    end = f"to {identity.end}" if identity.end else ""
    known = {
        "document": passage.title[:120],
        "company": identity.company,
        "period": " ".join(filter(None, (quarter, year, end))),
        "published": passage.published,
        "section": passage.heading[-160:],
    }
    said = "; ".join(f"{name}: {value}" for name, value in known.items() if value)
    return f"({safe_line(said)})\n" if said else ""


def excerpt(text: str, words: Terms, tokens: int) -> str:
    """The sentences that share most of `words`, in order, within `tokens`. No line is blank."""
    if count_tokens(text) <= tokens:
        return "\n".join(line for line in text.splitlines() if line.strip())
    pieces = [line[: 2 * tokens] for part in split_sentences(text) for line in part.splitlines()]
    shared = [len(words & terms_of(piece)) for piece in pieces]
    kept = []
    # The opening comes first, since it holds a table's caption and headings.
    for place in sorted(range(len(pieces)), key=lambda p: (p > 2, -shared[p], p)):
        if (size := count_tokens(pieces[place]) + 1) <= tokens:
            kept.append(place)
            tokens -= size
    return "\n".join(pieces[place] for place in sorted(kept))
