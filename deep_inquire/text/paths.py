"""From `file:` URLs and typed names to this system's paths."""

import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")


def path_of(url: str) -> Path:
    """The inverse of `Path.as_uri`."""
    return Path(windows_path(url) if os.name == "nt" else _unquoted_path(url))


def windows_path(url: str) -> str:
    """A drive's letter loses the slash before it, and a host is a network share."""
    host, path = urlsplit(url).netloc, _unquoted_path(url)
    return f"//{host}{path}" if host else path.removeprefix("/")


def windows_name(name: str) -> str:
    """The nearest name that Windows keeps as a file of just that name."""
    name = re.sub(r'[:*?"<>|]|[. ]$', "_", name)
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def _unquoted_path(url: str) -> str:
    return os.fsdecode(unquote_to_bytes(urlsplit(url).path))
