"""A company's three statements, joined across its filings."""

from dataclasses import dataclass
from typing import Any

from deep_inquire.types.facts import Statement


@dataclass(frozen=True, kw_only=True)
class StatementRow:
    id: str
    statement: Statement
    label: str

    def to_dict(self) -> dict[str, Any]:
        return {"statement": self.statement, "label": self.label}
