"""The best excerpts, quoted exactly and cited."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.excerpts import Excerpt, in_context
from deep_inquire.generator.quotes.ranking import Match, names_in
from deep_inquire.generator.quotes.repeats import Gist, Said
from deep_inquire.generator.quotes.setting import quoted_rows, quoted_sentence, words_of
from deep_inquire.text.cues import cue
from deep_inquire.text.words import terms

_MOST_ROWS = 12
_NEAR_BEST = 0.8
_FOR_NAMED_ROWS = 0.35  # of the best score, to open another table
_CANDIDATES = 120


@dataclass
class _Quote:
    """A sentence with the other sources that state it too, or some rows of one table."""

    matches: list[Match]
    also: list[Excerpt] = field(default_factory=list)

    @property
    def first(self) -> Excerpt:
        return self.matches[0].excerpt


def quote_best(
    material: Material,
    matches: Sequence[Match],
    *,
    most: int,
    within: float,
    said: Iterable[str] = (),
    enough: int | None = None,
) -> Prose:
    """At most `most` quotations, each scoring `within` that share of the best, and none `said`.

    After `enough` of them, it takes only those that speak to a new part of the question.
    """
    floor = within * matches[0].score if matches else 0.0
    good = [match for match in matches[:_CANDIDATES] if match.score >= floor or match.named]
    good = [match for match in good if material.is_confident(match.excerpt.passage)]
    said = list(said)
    good = [match for match in good if not any(match.excerpt.text in text for text in said)]
    quotes = _choose(good, most, enough or most, Said(said))
    rows = ([match.excerpt for match in quote.matches] for quote in quotes if quote.first.table)
    tables = joined(*(quoted_rows(material, some) for some in rows))
    # Sentences from one source stay together, and the best quotation's kind comes first.
    urls = [quote.first.passage.url for quote in quotes]
    by_source = sorted(quotes, key=lambda quote: urls.index(quote.first.passage.url))
    sentences, named = Prose(), ""
    for quote in (quote for quote in by_source if not quote.first.table):
        url = quote.first.passage.url
        titled = url != named and _needs_title(material, quote.matches[0])
        named = url if titled or url == named else ""
        sentences = joined(
            sentences, quoted_sentence(material, quote.first, quote.also, titled=titled)
        )
    rows_lead = bool(quotes and quotes[0].first.table)
    return joined(tables, sentences) if rows_lead else joined(sentences, tables)


def with_context(matches: Sequence[Match]) -> list[Match]:
    """The best of them widened, if it is of a user's document that is no filing."""
    passage = matches[0].excerpt.passage if matches else None
    if not passage or passage.origin != "document" or passage.identity.company:
        return list(matches)
    wide = in_context(matches[0].excerpt)
    inside = [m for m in matches if m.excerpt.passage == passage and m.excerpt.text in wide.text]
    own = frozenset().union(*(match.own for match in inside))
    return [
        replace(matches[0], excerpt=wide, own=own),
        *(m for m in matches[1:] if m not in inside),
    ]


def _choose(matches: list[Match], most: int, enough: int, earlier: Said) -> list[_Quote]:
    """A new mix of the question's words is worth more, so that each part gets its turn."""
    quotes: list[_Quote] = []
    top = matches[0].score if matches else 0.0
    while matches and len(quotes) < most:
        best = max(matches, key=lambda match: match.score * (1 if _is_new(match, quotes) else 0.75))
        matches.remove(best)
        shown = next((q for q in quotes if _same_table(q.first, best.excerpt)), None)
        is_strong, is_new = best.score >= _NEAR_BEST * top, _is_new(best, quotes)
        if shown:
            adds = best.named and not any(best.own < row.own for row in shown.matches)
        elif best.excerpt.table:
            adds = is_new and (is_strong or (best.named and best.score >= _FOR_NAMED_ROWS * top))
        elif quotes and quotes[0].matches[0].named and enough < most:
            adds = is_strong  # the rows have answered
        else:
            adds = is_new or enough == most or (is_strong and len(quotes) < enough)
        wanted = not quotes or (best.on_subject and adds)
        if not (wanted and earlier.admit(words_of(best.excerpt))):
            continue
        if shown:
            shown.matches = [*shown.matches, best][:_MOST_ROWS]
        elif best.excerpt.table:
            rows = [match for match in matches if _goes_with(match, best)][: _MOST_ROWS - 1]
            quotes.append(_Quote([best, *(r for r in rows if earlier.admit(r.excerpt.text))]))
        else:
            quotes.append(_Quote([best], _echoes(best.excerpt, matches)))
    return quotes


def _is_new(match: Match, quotes: Sequence[_Quote]) -> bool:
    """A row gives a figure and a sentence explains it, so neither stands in for the other."""
    alike = [
        m for q in quotes for m in q.matches if bool(q.first.table) == bool(match.excerpt.table)
    ]
    if match.excerpt.table:
        return bool(match.own.difference(*(row.own for row in alike)))
    return not any(match.own <= other.own | other.borrowed for other in alike)


def _goes_with(match: Match, row: Match) -> bool:
    """A row as good as the best, and not merely a vaguer one: "Total assets" is not wanted
    beside "Total current assets"."""
    near = match.score >= _NEAR_BEST * row.score and not match.own < row.own
    return near and match.on_subject and _same_table(match.excerpt, row.excerpt)


def _same_table(one: Excerpt, other: Excerpt) -> bool:
    same_place = (one.passage.url, one.passage.page) == (other.passage.url, other.passage.page)
    return one.table is not None and one.table == other.table and same_place


def _echoes(excerpt: Excerpt, matches: Sequence[Match]) -> list[Excerpt]:
    """The same sentence in other sources, but for small words and punctuation."""
    gist, words = Gist.of(excerpt.text), terms(excerpt.text)
    others = (m.excerpt for m in matches if m.excerpt.passage.url != excerpt.passage.url)
    return [
        other for other in others if terms(other.text) == words and Gist.of(other.text) == gist
    ][:3]


def _needs_title(material: Material, match: Match) -> bool:
    """Whether only its source's title says who "it" or "the company" is."""
    excerpt, title = match.excerpt, terms(match.excerpt.passage.title)
    if not title or len({passage.url for passage in material.brief.passages}) == 1:
        return False
    nameless = cue("nameless", excerpt.text) and title[0] not in terms(excerpt.text)
    return nameless or bool(match.borrowed & names_in(material.brief.question) & set(title))
