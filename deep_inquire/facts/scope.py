"""Which documents may answer a question that names one of them, or a version."""

import re
from collections.abc import Mapping

from deep_inquire.facts.things import Cover, Named, documents_named, mentions, without
from deep_inquire.types.evidence import Passage


class Scope:
    """Filings have no cover here, since they are matched by their company and period."""

    def __init__(self, question: str, covers: Mapping[int, Cover]) -> None:
        self._covers = covers
        named = documents_named(question, covers)
        self._named = [one for one in named if one.is_settled or one.rivals]
        self._own = {source for one in named for source in one.own}
        self.is_closed = any(one.is_settled for one in named)
        # A document is about itself throughout, so its name tells no passage from another.
        self.question = without(question, (one.thing for one in named if one.is_settled))

    def is_open(self, source: int) -> bool:
        """Whether any passage of a source may answer."""
        if source in self._own or source not in self._covers:
            return True
        is_shut_out = self.is_closed and self._covers[source].file_name
        return not (is_shut_out or any(source in one.rivals for one in self._named))

    def may_mention(self, source: int) -> list[Named]:
        """The things that a passage of a closed source still answers for, if it is about them."""
        is_a_work = bool(self._covers[source].version)
        return [
            one
            for one in self._named
            if (not one.own if source in one.rivals else not (is_a_work or one.thing.is_a_document))
        ]

    def admits(self, source: int, passage: Passage) -> bool:
        text = f"{passage.title}. {passage.heading}. {passage.text}"
        return self.is_open(source) or any(
            mentions(text, one.thing) or (source in one.rivals and _heads(passage.heading, one))
            for one in self.may_mention(source)
        )

    @property
    def absent(self) -> list[str]:
        return [
            f"None of your documents is version {one.thing.version} of {one.thing.name}. "
            f"The versions here: {', '.join(sorted(set(one.rivals.values()) - {''}))}"
            for one in self._named
            if one.is_settled and not one.own
        ]


def _heads(heading: str, named: Named) -> bool:
    """As in the history that a manual gives of its earlier releases."""
    version = re.escape(named.thing.version)
    return bool(re.search(rf"(?i)\b(?:version |release |v){version}(?!\.?\d)", heading))
