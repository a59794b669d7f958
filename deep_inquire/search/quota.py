"""Daily counts of searches, kept on disk so that they outlive the process."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from deep_inquire.search.engine import Denied, QuotaSpent

_TABLE = "CREATE TABLE IF NOT EXISTS searches (engine TEXT PRIMARY KEY, day TEXT, made INTEGER)"
_TAKE = """
    INSERT INTO searches VALUES (:engine, :day, 1)
    ON CONFLICT (engine) DO UPDATE
    SET made = CASE day WHEN :day THEN made + 1 ELSE 1 END, day = :day
    WHERE day != :day OR made < :limit
"""


def take_quota(path: Path, engine: str, limit: int, zone: str = "UTC") -> None:
    """Counts one search against today's quota. Raises Denied if there is none left."""
    today = datetime.now(ZoneInfo(zone)).date()
    values = {"engine": engine, "day": today.isoformat(), "limit": limit}
    try:
        with closing(sqlite3.connect(path, timeout=5, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")  # a count is not worth a wait for the disk
            database.execute(_TABLE)
            taken = limit > 0 and database.execute(_TAKE, values).rowcount
    except sqlite3.Error as error:
        raise Denied(f"was not asked, as its quota cannot be counted in {path}: {error}") from error
    if not taken:
        raise QuotaSpent(f"has used today's quota of {limit} searches (the search_quotas setting)")
