"""The waits and limits that a server states, in its headers, its errors or its list of models."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from deep_inquire.llm.catalog import table

_SECONDS = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001}


def stated_number(name: str, error: str) -> int | None:
    for pattern in table("quirks")["states"][name]:
        if found := re.search(pattern, error, re.IGNORECASE):
            return int(found[1].replace(",", "")) or None
    return None


def stated_context(listed: Mapping[str, Any]) -> int | None:
    """From a model's entry in the list of vLLM, llama.cpp, OpenRouter or Groq."""
    fields = {**listed, **meta} if isinstance(meta := listed.get("meta"), dict) else listed
    sizes = map(fields.get, ("max_model_len", "n_ctx", "context_length", "context_window"))
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)


def stated_wait(headers: Mapping[str, str], error: str) -> float | None:
    """Seconds. Gemini gives them only in the body."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    part = r"(\d+(?:\.\d+)?) ?(ms|h|m|s)"
    told = re.findall(rf"(?i)(?:retryDelay\W+|(?:retry|again) (?:in|after) )((?:{part})+)", error)
    spans = (re.findall(part, span.lower()) for span, *_ in told)
    return max((sum(float(n) * _SECONDS[unit] for n, unit in span) for span in spans), default=None)


def stated_allowance(headers: Mapping[str, str]) -> int:
    """Tokens a minute, or 0. The header for requests is not read: Groq's is for a day."""
    given = headers.get("x-ratelimit-limit-tokens", "")
    return int(given) if given.isdecimal() else 0
