"""Presses every control of whatever a page shows. The `visit` fixture fails on any exception."""

from pathlib import Path

from playwright.sync_api import expect

_PRESS = Path(__file__).with_name("pressing.js").read_text().rstrip(";\n")


def _await_screen(page):
    expect(page.locator("main")).to_be_visible()
    expect(page.get_by_text("Loading…")).to_have_count(0)


def press_everything(visitor, follow_links=False):
    """Returns the names of what was pressed. The service's state stays as it is.

    It fails on a button that does nothing, and on a control that it saw and could not reach.
    """
    page, pressed, links = visitor.page, [], set()
    while True:
        _await_screen(page)
        found = page.evaluate(_PRESS, pressed)
        assert not found["dead"], f"These did nothing: {found['dead']}"
        has_gone_on, pressed = len(found["pressed"]) > len(pressed), found["pressed"]
        links.update(found["links"])
        if not (found["missed"] or found["hasLeft"]):
            break
        assert has_gone_on, found["missed"]
        page.goto("about:blank")
        page.goto(found["home"])
    for link in sorted(links) if follow_links else ():
        if "#" in link:
            visitor.open(link.removeprefix(visitor.url))
            _await_screen(page)
    page.keyboard.press("Escape")
    return pressed
