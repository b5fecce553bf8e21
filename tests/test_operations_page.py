"""docs/operators/operations.md tells the truth about settings and metrics."""

import re

from scripts.settings_reference import PAGE, with_current_settings

TEXT = PAGE.read_text(encoding="utf-8")


def test_the_reference_has_every_setting_as_it_is_declared():
    assert with_current_settings(TEXT) == TEXT, "Run python -m scripts.settings_reference"


def test_the_page_names_exactly_the_metrics_that_are_served(site):
    served = set(re.findall(r"^# TYPE (\w+)", site.operator.get("/metrics").text, re.MULTILINE))
    named = {name.removesuffix("_bucket") for name in re.findall(r"\bzole_[a-z_]+", TEXT)}
    assert named == served
