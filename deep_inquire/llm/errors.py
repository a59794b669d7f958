"""How a model call fails."""

from deep_inquire.errors import ServiceError


class ModelError(ServiceError):
    """The model server failed or refused."""


class ContextOverflow(ModelError):
    """The prompt does not fit. `prompt_room` has shrunk, if the server knew better."""


class BadReply(ModelError):
    """The model answered, but with nothing that can be used."""


class StreamCut(ModelError):
    """The reply broke off after some of it was yielded."""


class OutputCapped(ModelError):
    """The reply reached its token cap, after some of it was yielded."""


class Unresponsive(ModelError):
    """The server used up the whole timeout, in silence or in refusals."""
