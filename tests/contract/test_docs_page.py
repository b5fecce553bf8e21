import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.contract.document import OPERATIONS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

# Swagger UI draws only the part of a long list that is on the screen.
_SCROLL_THROUGH = """async () => {
  const seen = new Set();
  for (let top = 0; top < document.documentElement.scrollHeight; top += innerHeight / 2) {
    scrollTo(0, top);
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    for (const block of document.querySelectorAll(".opblock")) seen.add(block.id);
  }
  scrollTo(0, 0);
  return [...seen];
}"""


def test_only_the_pages_own_files_are_served(site):
    (policy,) = site.nobody.get("/docs").headers.get_list("Content-Security-Policy")
    assert "img-src" in policy
    assert site.nobody.get("/docs/start.js").status_code == 200
    for name in ("VERSION", "..%2F__init__.py", "oauth2-redirect.html"):
        assert site.nobody.get(f"/docs/{name}").status_code == 404


def test_a_trailing_slash_leads_to_the_page(site):
    assert site.nobody.get("/docs/").next_request.url.path == "/docs"


@pytest.mark.slow
@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_the_page_lists_every_operation_and_makes_a_player_with_no_other_host(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(120_000)
        asked, faults = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))

        page.goto(f"{server.url}/docs")
        operation = page.locator("#operations-Players-createPlayer")
        expect(operation).to_be_visible(timeout=120_000)
        assert len(page.evaluate(_SCROLL_THROUGH)) == len(OPERATIONS)
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Execute").click()

        answer = operation.locator(".live-responses-table")
        expect(answer).to_contain_text('"name": "Anna"', timeout=120_000)
        expect(operation).to_contain_text("guests_off")
        assert faults == []
        assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
