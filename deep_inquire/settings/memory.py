"""What is remembered between runs."""

from pydantic import Field

from deep_inquire.settings.fields import Section


class MemorySettings(Section):
    memory: bool = True
    memory_fresh_days: float = Field(default=7, ge=0, le=3650)
    memory_backups: int = Field(default=7, ge=1, le=365)
