"""The part of a prompt that asks for a request. It is light to import, for the planner."""

from deep_inquire.facts.request.drafts import metric_names
from deep_inquire.llm import load_prompt


def figures_prompt() -> str:
    """How to write the figures that a question asks for. The plan's prompt has it too."""
    return load_prompt(__package__, "figures", metrics=metric_names())
