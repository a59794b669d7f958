"""Reading documents into passages."""

from typing import Annotated

from pydantic import AfterValidator, Field

from deep_inquire.settings.fields import Section


def _check_embedding_model(value: str) -> str:
    place, _, name = value.partition(":")
    if value and not (place in ("hub", "folder", "server") and name.strip()):
        raise ValueError("write hub:OWNER/NAME, folder:PATH or server:NAME")
    return value and f"{place}:{name.strip()}"


class ReadingSettings(Section):
    max_documents: int = Field(20_000, ge=1)
    document_index_days: int = Field(60, ge=1)
    embedding_model: Annotated[str, AfterValidator(_check_embedding_model)] = ""
    min_similarity: float = Field(0.4, gt=0, le=1)
    max_embedded_passages: int = Field(3000, ge=1)
