"""The system's Chromium, against a real service. A script error or a breach of the content policy fails the test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.harness.chromium import launch_chromium
from tools.harness.venue import PASSWORD

# Patience for a busy machine: no test here measures speed.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)

# A person outwaits the guard against double taps. A test does not, so its taps say that they came a second later.
UNHURRIED = 'Object.defineProperty(MouseEvent.prototype, "timeStamp", {get: () => performance.now() + 1000})'


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """`open_page(venue, "/floor", "supervisor")` gives a page with its own login, or with none if `who` is None.

    Only a `hasty` page meets the guard against double taps.
    """
    contexts, errors = [], []

    def logged(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_(venue, path, who, size=(1280, 800), hasty=False, **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(context := browser.new_context(base_url=venue.url, viewport=viewport, **options))
        context.set_default_timeout(PATIENCE_MS)
        if not hasty:
            context.add_init_script(UNHURRIED)
        if who:
            assert context.request.post("/api/login", data={"user": who, "password": PASSWORD}).ok
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", logged)
        page.goto(path)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert errors == []
