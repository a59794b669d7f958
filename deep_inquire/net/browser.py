"""Headless Chromium, with no network of its own: our guarded client makes its every request."""

import asyncio
import contextlib
import os
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

from deep_inquire.net.client import USER_AGENT, HttpClient
from deep_inquire.net.errors import HttpError, Refused, TimedOut
from deep_inquire.net.limits import Deadline
from deep_inquire.net.response import Response
from deep_inquire.net.threads import Threads
from deep_inquire.settings import Settings

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Playwright, Route

_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # covers addresses too, so no socket can be opened
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_NEEDED_FOR_TEXT = ("document", "script", "xhr", "fetch")
_PASSED_ON = ("accept", "content-type")
_MOST_REQUESTS = 100
_MOST_BYTES = 10_000_000
_SECONDS_TO_READ_THE_PAGE = 1.0


class Browser:
    """Starts a fresh browser for each page, so that no page leaves anything for the next."""

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._path = settings.browser_path or next(
            filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
        )
        self._http = http
        self._open_at_once = asyncio.Semaphore(2)
        self._threads = Threads(12)

    async def render(
        self, page: Response, seconds: float, permits: Callable[[str], bool] = lambda url: True
    ) -> str:
        """The HTML of a fetched page once its scripts have run. Raises HttpError."""
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError:
            raise Refused("the browser needs Playwright: install the `browser` extra") from None

        async with self._open_at_once, async_playwright() as playwright:
            try:
                context = await self._open(playwright)
            except Error as error:
                raise Refused(f"Chromium did not start: {_first_line(error)}") from None
            try:
                async with asyncio.timeout(seconds):
                    return await self._show(context, page, Deadline(seconds), permits)
            except TimeoutError:
                raise TimedOut(f"the page's scripts ran for over {seconds:.3g} s") from None
            except Error as error:
                raise HttpError(f"the browser failed: {_first_line(error)}") from None

    async def _open(self, playwright: "Playwright") -> "BrowserContext":
        browser = await playwright.chromium.launch(
            executable_path=self._path,
            args=_NO_NETWORK,
            chromium_sandbox=os.name != "posix" or os.geteuid() != 0,  # it refuses to, for root
        )
        return await browser.new_context(
            user_agent=USER_AGENT, service_workers="block", accept_downloads=False
        )

    async def _show(
        self,
        context: "BrowserContext",
        page: Response,
        deadline: Deadline,
        permits: Callable[[str], bool],
    ) -> str:
        from playwright.async_api import Error
        from playwright.async_api import TimeoutError as StillLoading

        requests = 0

        async def serve(route: "Route") -> None:
            nonlocal requests
            requests += 1
            wanted = route.request.resource_type in _NEEDED_FOR_TEXT and permits(route.request.url)
            with contextlib.suppress(Error):  # the page has closed
                if requests == 1:
                    await _fulfil(route, page)
                elif route.request.is_navigation_request() and not route.request.frame.parent_frame:
                    await route.fulfill(status=204)  # stay, or another's text would pass for its
                elif wanted and requests <= _MOST_REQUESTS:
                    await self._relay(route, deadline)
                else:
                    await route.abort()

        await context.route("**/*", serve)
        tab = await context.new_page()
        patience = max(0.1, deadline.left - _SECONDS_TO_READ_THE_PAGE)
        with contextlib.suppress(StillLoading):  # some pages never fall quiet
            await tab.goto(page.url, wait_until="networkidle", timeout=patience * 1000)
        return await tab.content()

    async def _relay(self, route: "Route", deadline: Deadline) -> None:
        request = route.request
        try:
            response = await self._threads.run(
                self._http.request,
                request.method,
                request.url,
                headers={k: v for k, v in request.headers.items() if k in _PASSED_ON},
                body=request.post_data_buffer,
                deadline=deadline.left,
                max_bytes=_MOST_BYTES,
            )
        except HttpError:
            await route.abort()
        else:
            await _fulfil(route, response)


async def _fulfil(route: "Route", response: Response) -> None:
    kind = response.headers.get("content-type", "text/html")
    await route.fulfill(status=response.status, content_type=kind, body=response.body)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
