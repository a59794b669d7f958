"""What all calls to one server share: the connection, the throttle and what was learned."""

import asyncio
from datetime import date

from deep_inquire.llm.catalog import pick_model
from deep_inquire.llm.errors import Unresponsive
from deep_inquire.llm.faults import Retries, lasting_fault
from deep_inquire.llm.quirks import Quirks
from deep_inquire.llm.throttle import Throttle
from deep_inquire.llm.transport import Failure, Transport
from deep_inquire.settings.model import ModelSettings


class Server:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._url = settings.model_url
        key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else ""
        self.transport = Transport(self._url, key)
        self.throttle = Throttle(settings.llm_concurrency)
        usual = Quirks.known(self._url, settings.research_model)
        self.timeout = settings.llm_timeout or usual.timeout
        self.context_tokens = settings.llm_context_tokens or usual.context_tokens
        self.token_ratio = 1.2  # the server's tokens to our estimate; it grows with what is seen
        self.last_progress = 0.0  # when any call last got a token
        self.learned: dict[str, Quirks] = {}
        self._picked: tuple[date, str] | None = None

    def quirks(self, model: str) -> Quirks:
        return self.learned.get(model) or Quirks.known(self._url, model)

    def silent(self) -> Unresponsive:
        return Unresponsive(
            f"The model server at {self.transport.host} did not answer for {self.timeout:g} s "
            "(timed out). If the model is only slow, raise LLM_TIMEOUT"
        )

    async def default_model(self) -> str:
        """The best model that the server lists. Asked daily, since models are shut down."""
        retries, today = Retries(self.transport.host, self.timeout), date.today()
        await self.transport.open()
        while self._picked is None or self._picked[0] != today:
            try:
                async with asyncio.timeout(self.timeout):
                    self._picked = today, pick_model(await self.transport.models(), today)
            except TimeoutError:
                raise self.silent() from None
            except Failure as failure:
                if fault := lasting_fault(failure, self.transport.host, ""):
                    raise fault from None
                await asyncio.sleep(retries.pause_after(failure))
        return self._picked[1]
