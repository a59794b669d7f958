"""Why a request got no response. Messages name the host, never the query string or a header."""

from deep_inquire.errors import ServiceError


class HttpError(ServiceError):
    """The request failed. Unless it is one of the kinds below, trying again may help."""


class Refused(HttpError):
    """We will not make this request: its address or scheme is not allowed."""


class TimedOut(HttpError):
    """The request's deadline passed."""


class Unanswered(TimedOut):
    """Nothing took the connection, so the address is probably wrong."""


class TooLarge(HttpError):
    """The body passed the size limit."""


class Throttled(TimedOut):
    """The service's next turn comes too late. `phrase` follows the service's name."""

    def __init__(self, why: str, seconds: float) -> None:
        wait = f"{seconds / 60:.0f} minutes" if seconds > 900 else f"{seconds:.0f} s"
        self.phrase = f"{why}, and is asked again only after a wait of {wait}"
        super().__init__(f"it {self.phrase}")
