"""What changed from one document to another."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Edit:
    id: str
    change: Literal["added", "removed", "reworded"]
    section: str
    old: str | None = None
    new: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("change", "section", "old", "new")}
