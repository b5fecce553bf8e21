import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.zole_service.web.visitor import PATIENCE_MS, Visitor

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
)


# Not for the session: while one Playwright runs, no other test in the process can start its own.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, server):
    """Opens a separate browser context. A console error that the test did not expect fails it."""
    visitors = []

    def open_context(player=None, **options):
        visitors.append(Visitor(browser, server, player, **options))
        return visitors[-1]

    yield open_context
    errors = [error for visitor in visitors for error in visitor.unexpected_errors()]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []


@pytest.fixture
def players(server):
    return [server.player(name) for name in ("Anna", "Jānis", "Līga")]
