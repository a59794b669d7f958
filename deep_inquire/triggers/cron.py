"""When a watch's schedule next comes round."""

from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim
from tzlocal import get_localzone

from deep_inquire.errors import UsageError
from deep_inquire.settings.watching import WatchSpec


def schedule_of(watch: WatchSpec) -> str:
    return f"{watch.cron} {watch.timezone}".strip()


def next_slot(watch: WatchSpec, after: float) -> float:
    """As in Debian's cron, a fixed time that the clocks skip or repeat comes exactly once."""
    try:
        zone = ZoneInfo(watch.timezone) if watch.timezone else get_localzone()
    except (ZoneInfoNotFoundError, ValueError):
        raise UsageError(
            f"This computer's time zone has no name, so the watch {watch.name!r} needs its own."
        ) from None
    slots = (slot.timestamp() for slot in CronSim(watch.cron, datetime.fromtimestamp(after, zone)))
    # During a repeated hour, CronSim offers a time from that hour's first passing.
    return next(slot for slot in slots if slot > after)
