"""Why a request got no response. Messages name the host, never the query string or a header."""

from deep_inquire.errors import ServiceError


class HttpError(ServiceError):
    """The request failed. Unless it is one of the kinds below, trying again may help."""


class Refused(HttpError):
    """We will not make this request: its address or scheme is not allowed."""


class TimedOut(HttpError):
    """The request's deadline passed."""


class TooLarge(HttpError):
    """The body passed the size limit."""
