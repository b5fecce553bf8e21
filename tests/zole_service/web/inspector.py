"""Looks at whatever a page shows, in every window size and both languages, and lists its faults."""

import os
import sys
from pathlib import Path

WINDOWS = [(375, 553), (390, 664), (844, 390), (1366, 641), (1920, 1080)]
LANGUAGES = ["lv", "en"]
AXE = Path(sys.prefix) / "node_modules/axe-core/axe.min.js"
# axe-core is slow, and most of what it finds depends on neither the window nor the language.
AXE_LOOKS = [((375, 553), "lv"), ((1366, 641), "en")]

_LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text().rstrip(";\n")
_SPEAK = """async (code) => {
  (await import("/web/js/page/language.js")).setLanguage(code);
  (await import("/web/js/page/app.js")).redraw();
}"""
_AXE_FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `axe: ${id} at ${target}`));
}"""


def layout_faults(page):
    return page.evaluate(_LAYOUT_FAULTS)


def axe_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    return page.evaluate(_AXE_FAULTS)


class Inspector:
    """Collects the faults of every screen that it is shown, so that one run tells of them all."""

    def __init__(self):
        self.faults = []

    def __call__(self, visitor, screen, with_axe=True):
        """axe-core needs timers, so it cannot run while the page's clock is stopped."""
        page = visitor.page
        for width, height in WINDOWS:
            page.set_viewport_size({"width": width, "height": height})
            for language in LANGUAGES:
                page.evaluate(_SPEAK, language)
                found = layout_faults(page)
                if ((width, height), language) in AXE_LOOKS and with_axe and AXE.exists():
                    found += axe_faults(page)
                place = f"{screen}-{width}x{height}-{language}"
                self.faults += [f"{place}: {fault}" for fault in found]
                if folder := os.environ.get("ZOLE_TEST_SCREENSHOTS"):
                    page.screenshot(path=f"{folder}/{place}.png")
        # A small window is the quickest to draw while the test goes on.
        page.set_viewport_size({"width": 390, "height": 664})
