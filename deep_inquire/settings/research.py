"""The research loop."""

from typing import Annotated, Literal

from pydantic import PositiveInt

from deep_inquire.settings.fields import AsJson, Section

FixedDepth = Literal["surface", "shallow", "medium", "deep", "exhaustive"]
Ceiling = Literal["rounds", "sources", "variants", "link_depth", "pages", "seconds", "words"]


class ResearchSettings(Section):
    max_iterations: PositiveInt | None = None  # caps the rounds of every depth
    max_sub_questions: PositiveInt = 5
    parallel_searches: bool = True
    depths: Annotated[dict[FixedDepth, dict[Ceiling, PositiveInt]], AsJson] = {}  # noqa: RUF012
