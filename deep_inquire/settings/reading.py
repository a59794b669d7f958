"""Reading documents into passages."""

from pydantic import Field

from deep_inquire.settings.fields import Section


class ReadingSettings(Section):
    max_documents: int = Field(20_000, ge=1)
    document_index_days: int = Field(60, ge=1)
