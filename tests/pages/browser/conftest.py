"""A page in the system's Chromium. A script error or an outside request fails the test."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def is_local(url):
    parts = urlsplit(url)
    if parts.scheme in ("file", "data", "blob", "about"):
        return not parts.netloc
    return parts.hostname in ("127.0.0.1", "localhost", "::1")


@pytest.fixture(scope="module")
def browser():
    """For a module only, since Playwright holds this thread's event loop while it runs."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (program := next(found, None)) is None:
        pytest.fail("No Chromium is on PATH. Install it, or run pytest -m 'not browser'.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """Further tabs, from `page.context.new_page()`, are watched too."""
    faults = []

    def refuse(route):
        faults.append(f"A request to {route.request.url}")
        route.abort()

    context = browser.new_context()
    context.set_default_timeout(20_000)
    context.route(lambda url: not is_local(url), refuse)
    context.on("weberror", lambda event: faults.append(f"A script error: {event.error}"))
    yield context.new_page()
    context.close()
    assert not faults
