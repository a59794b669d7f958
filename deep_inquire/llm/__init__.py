"""The one model client, for any server that speaks OpenAI's Chat Completions."""

from deep_inquire.llm.client import ModelClient, Role
from deep_inquire.llm.errors import BadReply, ContextOverflow, ModelError, OutputCapped, StreamCut
from deep_inquire.llm.meter import Meter
from deep_inquire.llm.prompt import Prompt, load_prompt
from deep_inquire.llm.waiting import Waits, moving_timeout

__all__ = [
    "BadReply",
    "ContextOverflow",
    "Meter",
    "ModelClient",
    "ModelError",
    "OutputCapped",
    "Prompt",
    "Role",
    "StreamCut",
    "Waits",
    "load_prompt",
    "moving_timeout",
]
