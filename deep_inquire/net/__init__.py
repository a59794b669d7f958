"""The one HTTP client, with its address guard, deadlines, rate limits and cache."""

from deep_inquire.net.client import HttpClient
from deep_inquire.net.errors import HttpError, Refused, Throttled, TimedOut, TooLarge
from deep_inquire.net.limits import Deadline, RateLimit
from deep_inquire.net.response import Response

__all__ = [
    "Deadline",
    "HttpClient",
    "HttpError",
    "RateLimit",
    "Refused",
    "Response",
    "Throttled",
    "TimedOut",
    "TooLarge",
]
