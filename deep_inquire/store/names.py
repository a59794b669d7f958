"""Lists of companies and house formulas, saved under names in names.yaml in the home folder."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.store.files import explained, write_private
from deep_inquire.types.grids import split_heading

_NAME = re.compile(r"(?=.*[^\W\d_])\w[\w &.'’-]{0,59}")
_LONGEST = 20_000  # characters, of a text with its names written out


@dataclass
class Names:
    """A name is found in any letter case, and only as whole words."""

    lists: dict[str, list[str]] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)

    def companies(self, name: str, within: tuple[str, ...] = ()) -> list[str]:
        """The list of that name, or else the name itself."""
        saved = _among(self.lists, name)
        if saved is None or saved in within:  # "Apple" may be a list that has Apple in it
            return [name]
        found = (self.companies(one, (*within, saved)) for one in self.lists[saved])
        return list(dict.fromkeys(company for some in found for company in some))

    def in_column(self, column: str) -> str:
        """It keeps the user's words as its heading."""
        heading, body = split_heading(column)
        written = self._written(body, self.formulas)
        return column if written == body else f"{heading} = {written}"

    def in_question(self, question: str) -> str:
        return self._written(question, {**self.formulas, **self.lists})

    def add(self, name: str, meaning: list[str] | str) -> None:
        name = " ".join(name.split())
        if not _NAME.fullmatch(name):
            raise UsageError(f"{name!r} is not a name of up to 60 letters, digits and spaces.")
        self.remove(name)
        if isinstance(meaning, str):
            self.formulas[name] = meaning
        else:
            self.lists[name] = meaning
        self.in_question(name)

    def remove(self, name: str) -> bool:
        saved = _among({**self.lists, **self.formulas}, name) or ""
        return (self.lists.pop(saved, None) or self.formulas.pop(saved, None)) is not None

    def _written(self, text: str, names: Mapping[str, object], within: tuple[str, ...] = ()) -> str:
        said = [name for name in names if name.casefold() in text.casefold()]
        # A formula may adjust the usual metric of its own name.
        if not (said := [name for name in said if (name,) != within[-1:]]):
            return text
        from deep_inquire.facts.metrics import find_metrics

        metrics = [(metric.start, metric.end) for metric in find_metrics(text)]
        words = "|".join(map(re.escape, sorted(said, key=len, reverse=True)))

        def meaning(found: re.Match[str]) -> str:
            name, span = _among(names, found[0]), found.span()
            if not name or any(
                a <= span[0] and span[1] <= b and (a, b) != span for a, b in metrics
            ):
                return found[0]  # the "cash" of "free cash flow"
            written = self._meaning(name, within)
            at = text.find(written, max(0, span[1] - len(written)))
            # A server reads again what its client has written out.
            return found[0] if 0 <= at <= span[0] else written

        text = re.sub(rf"(?i)(?<![\w&])(?:{words})(?![\w&])", meaning, text)
        if len(text) > _LONGEST:
            raise UsageError(f"Your saved names make a text of more than {_LONGEST:,} characters.")
        return text

    def _meaning(self, name: str, within: tuple[str, ...]) -> str:
        if name in self.lists:
            *first, last = self.companies(name)
            return f"{', '.join(first)} and {last}" if first else last
        if name in within:
            raise UsageError(f"The formula {name!r} is defined by way of itself.")
        return f"({self._written(self.formulas[name], self.formulas, (*within, name))})"


def names_file(settings: Settings) -> Path:
    return settings.home / "names.yaml"


def saved_names(settings: Settings) -> Names:
    path = names_file(settings)
    with explained(path):
        if not path.exists():
            return Names()
        data = path.read_bytes()
    import yaml

    try:
        # Every value is text, so that the tickers ON and NO are not true and false.
        given = yaml.load(data, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise UsageError(f"Cannot read {path}: {' '.join(str(error).split())}") from error
    wrong = UsageError(
        f"{path} must have `lists`, each a name with its companies, and `formulas`, each a name "
        "with its text."
    )
    if not isinstance(given, dict) or given.keys() - {"lists", "formulas"}:
        raise wrong
    lists, formulas = given.get("lists") or {}, given.get("formulas") or {}
    if not (isinstance(lists, dict) and isinstance(formulas, dict)):
        raise wrong
    lists = {name: own.split(",") if isinstance(own, str) else own for name, own in lists.items()}
    if not all(isinstance(own, list) and own for own in lists.values()):
        raise wrong
    texts = [*lists, *formulas, *formulas.values(), *(one for own in lists.values() for one in own)]
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise wrong
    return Names({name: [one.strip() for one in own] for name, own in lists.items()}, formulas)


def save_names(names: Names, settings: Settings) -> None:
    import yaml

    text = yaml.safe_dump(vars(names), allow_unicode=True, sort_keys=False, width=1000)
    write_private(names_file(settings), text)


def _among(names: Mapping[str, object], name: str) -> str | None:
    wanted = " ".join(name.split()).casefold()
    return next((saved for saved in names if saved.casefold() == wanted), None)
