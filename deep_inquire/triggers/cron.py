"""When a watch's schedule next comes round."""

from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim
from tzlocal import get_localzone

from deep_inquire.settings.watching import WatchSpec


def schedule_of(watch: WatchSpec) -> str:
    return f"{watch.cron} {watch.timezone}".strip()


def next_slot(watch: WatchSpec, after: float) -> float:
    """As in Debian's cron, a fixed time that the clocks skip or repeat comes exactly once."""
    zone = ZoneInfo(watch.timezone) if watch.timezone else get_localzone()
    slots = (slot.timestamp() for slot in CronSim(watch.cron, datetime.fromtimestamp(after, zone)))
    # During a repeated hour, CronSim offers a time from that hour's first passing.
    return next(slot for slot in slots if slot > after)
