"""What one figure's clause leaves to be understood from the sentence's other clauses."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.moves import (
    TO,
    last_move,
)
from deep_inquire.facts.vocabulary import (
    METRICS,
    PHRASING,
    QUALIFIERS,
    pattern_of,
    terms_of,
)
from deep_inquire.types.facts import When

# The last figure again, as a share: "$5 million, roughly 4% of sales".
_SHARE = re.compile(rf"\W*(?:or )?(?:{pattern_of('about')} )? +of ")
_GOES_ON = re.compile(r"(?:,|\band)(?: by)? $")
_COMPARING = re.compile(r"(?:(?!  ).)*\b(?:than (?:\w+ ){0,3}the|after an?|unlike)\b")
_RESTATES = re.compile(r"\W*(?:or\b|$)")
# The verb is left out: "revenue grew 9% but profit only 3%".
_NO_VERB = re.compile(r"\W*(?:and|but|while|whereas)(?: (?!(?:was|were|is|are|of|at|to)\b)\w+)+  ")


def in_context(mentions: list[Mention], sentence: str) -> list[Mention]:
    """Gives each figure what its clause leaves to be understood from the others."""
    dated = (m for m in mentions if m.periods and not m.periods[0].earlier)
    stated = [mention.periods for mention in dated if not _dates_only_itself(mention, mentions)]
    main = stated[0] if stated else ()
    years = len({when.year for when in periods_in(sentence)} - {0})
    done: list[Mention] = []
    for index, mention in enumerate(mentions):
        last = done[-1] if done else None
        following = mentions[index + 1] if index + 1 < len(mentions) else None
        periods = _like_the_level(mention, following)
        anchor = main[-1] if main else When()
        if periods and not periods[0].earlier:
            if not any(when.year for when in periods):
                periods = tuple(when.completed_by(When(year=anchor.year)) for when in periods)
            is_main = not _dates_only_itself(mention, mentions)
            opens = last is not None and last.base and len(done) == 1
            main = periods if is_main and (opens or periods[0].year) else main
        elif not periods and last and last.base and mentions[index - 1].against:
            periods = main = last.against
        elif not periods and last and _is_another_line(mention, last):
            periods, mention = main, replace(mention, base=False)
        elif mention.base or (periods and not mention.is_change):
            periods = (replace(anchor, earlier=True),)
        elif not _waits_for_its_own(mention, mentions[index + 1 :], stated):
            periods = main
        others = [*reversed(mentions[:index]), *mentions[index + 1 :]][:6]
        label, trend, lead = mention.label, mention.trend, ""
        bases = (m.periods for m in mentions[index + 1 : index + 3] if m.base)
        against = mention.against or tuple(
            w for w in next(bases, ()) if (w.year or w.part) and not w.earlier
        )
        if following and not mention.trend and _restates(mention, following, joint=following):
            mention = replace(mention, change=following.change, compares=following.compares)
        if last:
            if _restates(mention, last, joint=mention):
                mention = replace(mention, change=last.change, compares=last.compares)
            elif _shares_its_verb(mention, last):
                mention = replace(mention, change=last.change)
            elif _leads_to_a_level(mention, following):
                mention = replace(mention, change=last.change or last.trend)
            elif _may_share_its_verb(mention, sentence):
                mention = replace(mention, may_change=last.change or last.may_change)
            if mention.is_change and not mention.periods:
                against = against or last.against
            # "up from $4 million" and "Microsoft's $65 billion" go on about the same metric.
            goes_on = mention.is_change and not label - PHRASING - QUALIFIERS - {"net"}
            about_change = mention.base or goes_on or TO.search(mention.clause.rstrip())
            is_share = mention.quantity.unit == "%" != last.quantity.unit
            is_share = is_share and bool(_SHARE.match(mention.clause))
            is_unnamed = not label & METRICS and not mention.names
            if not label or is_share or (about_change and is_unnamed):
                label, lead = label | last.label, last.wording
            elif label < last.label and mention.periods and mention.periods != last.periods:
                label = last.label  # "51% of sales in 2023, and 49% of sales in 2022"
            elif mention.owners and not label & METRICS:
                label |= last.label & METRICS
            if re.match(r"\W*(?:to\b|[至到])", mention.clause):
                trend = trend or last_move(last.clause) or last.change or last.trend
        done.append(
            replace(
                mention,
                is_period_guessed=not mention.periods and years > 1,
                lead=lead,
                label=label,
                inherited=(*mention.inherited, *(other.label for other in others)),
                owners=mention.owners or (last.owners if last else frozenset()),
                periods=periods,
                trend=trend,
                against=against,
            )
        )
    return done


def _dates_only_itself(mention: Mention, mentions: Sequence[Mention]) -> bool:
    """In "$4 million, less than half of the $9 million in 2021", the year is not the first's."""
    return mention.base or (mention is not mentions[0] and bool(_COMPARING.match(mention.clause)))


def _restates(mention: Mention, other: Mention, *, joint: Mention) -> bool:
    """Whether it is the other's change in another unit: "by $350 million, or 3.1%".

    `joint` is the second of the two.
    """
    is_plain = not (mention.change or mention.base) and _RESTATES.match(joint.clause)
    return bool(is_plain) and other.is_change and mention.quantity.unit != other.quantity.unit


def _shares_its_verb(mention: Mention, last: Mention) -> bool:
    is_plain = not (mention.is_change or mention.trend or mention.base)
    is_an_amount = mention.label & METRICS and not re.search("margin|rat(?:e|io)", mention.clause)
    in_percent = mention.quantity.unit == last.quantity.unit == "%"
    words = _NO_VERB.match(mention.clause) if is_plain and is_an_amount and in_percent else None
    return bool(words and not terms_of(words[0]) - METRICS - QUALIFIERS and "ed " not in words[0])


def _leads_to_a_level(mention: Mention, following: Mention | None) -> bool:
    """The verb is left out of the second in "sales fell 3% to $90 and profit 15% to $44"."""
    is_plain = not (mention.is_change or mention.trend or mention.base)
    if not (following and is_plain and _NO_VERB.match(mention.clause)):
        return False
    is_next = mention.clause.endswith("  ") and following.clause.startswith("to  ")
    return is_next and mention.quantity.unit == "%" != following.quantity.unit


def _may_share_its_verb(mention: Mention, sentence: str) -> bool:
    """In "fell by 5 in Asia and 3 in Europe", only the evidence tells whether 3 is a fall."""
    is_bare = not (mention.change or mention.trend or mention.quantity.signed)
    start = mention.quantity.span[0]
    return is_bare and bool(_GOES_ON.search(sentence, max(0, start - 10), start))


def _is_another_line(mention: Mention, last: Mention) -> bool:
    """ "Against 9% for revenue" is no earlier value of the last figure."""
    of_its_own = mention.label & METRICS - last.label and "  for " in mention.clause
    return mention.base and not mention.trend and bool(of_its_own)


def _like_the_level(mention: Mention, level: Mention | None) -> tuple[When, ...]:
    """In "from 5% in 2022 to 6% in 2023 for the nine months", both years have nine months."""
    if not (mention.base and level and len(level.periods) == len(mention.periods) == 1):
        return mention.periods
    [when], [later] = mention.periods, level.periods
    is_bare_year = when.year and when == When(year=when.year) and later.months and not later.part
    return (when.completed_by(When(months=later.months)),) if is_bare_year else mention.periods


def _waits_for_its_own(
    mention: Mention, later: Sequence[Mention], stated: Sequence[tuple[When, ...]]
) -> bool:
    """In "income of $5, over assets of $80 in 2016 and $90 in 2017", neither year is income's."""
    dated = [other for other in later if other.periods and not other.base]
    own = mention.label & METRICS
    is_first = len(dated) >= len(stated) and len(set(stated)) > 1
    return bool(own and is_first and all(other.label & METRICS - own for other in dated[:1]))
