import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import ZOLE
from tests.zole_service.web.inspector import Inspector
from tests.zole_service.web.visitor import CLUB_HOST, PATIENCE_MS, Visitor

SEEDS = Path(__file__).parents[3] / "seeds"
QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    # The window's own controls, which nobody sees, would cost each context a second of CPU.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI",
)


# Not for the session: while one Playwright runs, no other test in the process can start its own.
@pytest.fixture(scope="module")
def browser():
    firefox = os.environ.get("ZOLE_TEST_FIREFOX")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (firefox or chromium):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        if firefox:
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            args = [*QUIET, f"--host-resolver-rules=MAP {CLUB_HOST} 127.0.0.1"]
            launched = playwright.chromium.launch(executable_path=chromium, args=args)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, server):
    """Opens a separate browser context. An exception or unexpected error in it fails the test."""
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
def inspect():
    inspector = Inspector()
    yield inspector
    if inspector.faults:
        pytest.fail("\n".join(inspector.faults), pytrace=False)


@pytest.fixture
def players(server):
    return [server.player(name) for name in ("Anna", "Jānis", "Līga")]


@pytest.fixture(scope="session")
def seeded(server):
    """The sample tables, by their number of seats."""
    subprocess.run([*ZOLE, "seed"], env=server.environment, check=True, capture_output=True)
    samples = json.loads((SEEDS / "expected.json").read_text())
    sizes = {3: "three", 4: "four", 5: "five"}
    return {seats: samples[f"{word}-seats.ndjson"]["table"] for seats, word in sizes.items()}
