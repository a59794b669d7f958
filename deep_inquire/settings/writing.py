"""Writing and checking the report."""

from typing import Annotated

from pydantic import Field, StringConstraints

from deep_inquire.settings.fields import AsJson, Section

_Instruction = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class WritingSettings(Section):
    phase_prompts: Annotated[tuple[_Instruction, ...] | None, AsJson] = None
    judge_seconds: Annotated[float, Field(ge=0, le=600)] = 20.0  # 0 turns the judge off
