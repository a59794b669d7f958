"""Keyword options, checked as the command checks its flags."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pydantic import ValidationError

from deep_inquire.errors import UsageError
from deep_inquire.planner.state.limits import with_depth_chosen
from deep_inquire.types.codec import from_plain
from deep_inquire.types.runs import Options

_LISTS = {field.name for field in fields(Options) if field.default == ()}


def options_from(keywords: Mapping[str, Any]) -> Options:
    """A list may be given as one item, a path as a `Path`, and a date as text."""
    known = [field.name for field in fields(Options)]
    given = {}
    for name, value in keywords.items():
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            raise UsageError(
                f"Unknown option {name!r}" + (f"; did you mean {near[0]}?" if near else "")
            )
        if name in _LISTS and value is not None:
            items = value if isinstance(value, list | tuple | set) else [value]
            value = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
        if value is not None:
            given[name] = value
    try:
        options = from_plain(Options, given)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"Bad option {first['loc'][0]}: {first['msg']}") from None
    return with_depth_chosen(options) if "depth" in given else options
