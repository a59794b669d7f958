"""Which of a question's names are companies, rather than products, places or ordinary words."""

import re
from collections.abc import Mapping, Sequence

from deep_inquire.facts.companies.directory import KNOWN, NAMES, Directory, is_called, name_key
from deep_inquire.facts.companies.mentions import Mention, find_mentions

_JOINTS = frozenset(("", "and", "or", "vs", "versus", "with", "to", "than", "against"))
_OTHER_NAME = re.compile(
    r"(?:['’]s?)? \((?:formerly|previously|then|now|also|f/k/a)(?: known as| called)? ([^()]+)\)"
)
_ACTOR = re.compile(r"(?i)\b(?:did|does|has|will) $")


def companies_in(question: str, directory: Directory, *, guess: bool) -> list[Mention]:
    """With `guess`, a lone name that nobody lists is taken for a company all the same."""
    mentions = find_mentions(question, directory)
    named: list[Mention] = []
    owned_to = 0  # where the last name ends that a company owns
    for mention in mentions:
        if named and mention.start < named[-1].end:
            continue
        # In "Apple's Mac sales" only the first is a company, whatever else is listed.
        is_owned = named and re.fullmatch(
            r"(?:['’]s?)? (?:(?:FY|fiscal )?\d+ )?", question[named[-1].end : mention.start]
        )
        # Nor is the rest of such a name a company: "Walmart's Sam's Club".
        if is_owned or (owned_to and question[owned_to : mention.start] in ("'s ", "’s ")):
            owned_to = mention.end
        elif _is_listed(mention, mentions, directory, guess) or _stands_as_one(
            question, mention, mentions, directory, guess
        ):
            other = _OTHER_NAME.match(question, mention.end)
            text, end = (
                (f"{mention.text} ({other[1]})", other.end())
                if other
                else (mention.text, mention.end)
            )
            named.append(Mention(text, mention.start, end, mention.certain))
    return named


def other_names(named: str) -> list[str]:
    """ "Block (Square)" is known by either."""
    return [name.strip() for name in re.split(r"[()]", named) if name.strip()]


def companies_meant(name: str, companies: Mapping[str, Sequence[str]]) -> list[str]:
    """`companies` has the aliases of each. One with just that name is the only one."""
    # A name may be read without the ending that is part of it: "Dick's revenue".
    for exact, ending in ((True, ""), (False, ""), (False, "'s")):
        found = [
            company
            for company, aliases in companies.items()
            if any(
                is_called((company, *aliases), one + ending, exact=exact)
                for one in other_names(name)
            )
        ]
        if found:
            return found
    return []


def _is_listed(
    mention: Mention, mentions: list[Mention], directory: Directory, guess: bool
) -> bool:
    """Capitals alone may be a ticker, or as well a line such as GMV."""
    text = mention.text
    if (
        not (mention.certain and text.isupper())
        or name_key(text) in KNOWN
        or text in NAMES["known"]
    ):
        return mention.certain
    is_alone = not any(other.certain and not other.text.isupper() for other in mentions)
    return bool(directory.by_ticker(text) or directory.named(text)) or (guess and is_alone)


def _stands_as_one(
    question: str, mention: Mention, mentions: list[Mention], directory: Directory, guess: bool
) -> bool:
    begun = directory.starting(mention.text)
    if mention.text.islower() and directory:
        return len(begun) == 1 and (" " in mention.text or not guess)
    others = [other for other in mentions if other.certain and other is not mention]
    gaps = (question[min(mention.end, o.end) : max(mention.start, o.start)] for o in others)
    is_listed = any(gap != " " and gap.strip(" ,.&") in _JOINTS for gap in gaps)
    if is_listed or question[mention.end :].startswith(("'s", "’s")):
        return True
    if _OTHER_NAME.match(question, mention.end):
        return True
    if others or begun:
        return not others
    is_actor = (
        _ACTOR.search(question[: mention.start]) and " " in question[mention.end : mention.end + 1]
    )
    return (guess and not (mention.start == 0 and len(mentions) > 1)) or bool(
        is_actor and not directory
    )
