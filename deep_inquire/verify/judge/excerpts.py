"""The part of a long text that bears on a claim."""

from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens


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
