"""Evidence as the judge sees it: whose it is, and the part of it that bears on a claim."""

from collections.abc import Sequence

from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.evidence.index import EvidenceIndex

LONGEST_QUESTION = 400  # characters; more would crowd the evidence out of a small context
_TOKENS_A_PASSAGE = 2000
_TOKENS_OF_FEW = 8000  # one or two long sources are shown whole up to this
_FURTHER_TOKENS = 2500
_HEADING_LINES = 4  # a table's caption, and its first rows


def shown_within(
    needed: Sequence[str], further: Sequence[str], index: EvidenceIndex, words: Terms, room: int
) -> dict[str, str]:
    """All that is needed, cut to share `room`, and then what fits whole of the further evidence."""
    count = max(1, len(needed))
    size = max(50, min(room // count, max(_TOKENS_A_PASSAGE, _TOKENS_OF_FEW // count)))
    shown = {key: shown_evidence(key, index, words, size) for key in needed}
    left = min(_FURTHER_TOKENS, room - sum(map(count_tokens, shown.values())))
    for key in (key for key in further if key not in shown):
        text = shown_evidence(key, index, words, _TOKENS_A_PASSAGE)
        if (tokens := count_tokens(text)) <= left:
            shown[key] = text
            left -= tokens
    return shown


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
        "version": identity.version,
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
    heads, kept = _heads(pieces), set[int]()
    # The opening comes first, since it says what the rest is about.
    for place in sorted(range(len(pieces)), key=lambda p: (p > 2, -shared[p], p)):
        wanted = {place, *heads[place]} - kept
        if (size := sum(count_tokens(pieces[one]) + 1 for one in wanted)) <= tokens:
            kept |= wanted
            tokens -= size
    return "\n".join(pieces[place] for place in sorted(kept))


def _heads(pieces: Sequence[str]) -> list[range]:
    """For each row of a table, the lines above it without which its columns mean nothing."""
    heads, start = [], 0
    for place, piece in enumerate(pieces):
        if not piece.startswith("|"):
            start = place
        heads.append(range(start, min(place, start + _HEADING_LINES)))
    return heads
