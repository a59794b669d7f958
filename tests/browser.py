import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium_page(**options):
    """A page in real Chromium. A script's error, or a refusal by its policy, fails the test."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=[only_loopback])
        page = browser.new_page(**options)
        page.set_default_timeout(60_000)
        errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
        yield page
        browser.close()
    assert errors == []
