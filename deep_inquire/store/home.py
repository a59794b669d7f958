"""Which files in the home folder are ours. It may be a folder that the user has other files in."""

import re
from pathlib import Path

ERROR_LOG = "deep-inquire-errors.log"
FORGETTING = "memory/.forgetting.json"  # there until a forgetting is finished
UPLOAD_ID = r"^[0-9a-f]{32}$"


def our_uploads(home: Path) -> list[Path]:
    """Each is a folder with one file."""
    return [path for path in named(home / "uploads", UPLOAD_ID) if not path.is_symlink()]


def our_logs(logs: Path) -> list[Path]:
    return [*logs.glob(ERROR_LOG), *node_logs(logs)]


def node_logs(logs: Path) -> list[Path]:
    """Oldest first."""
    return named(logs, r"nodes-\d{8}-\d{6}\.jsonl")


def named(folder: Path, pattern: str) -> list[Path]:
    """What a folder holds whose whole name matches, in order of name."""
    return sorted(path for path in folder.glob("*") if re.fullmatch(pattern, path.name))
