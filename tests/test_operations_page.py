"""The operators' pages tell the truth about settings, metrics and systemd."""

import re
import shutil
import subprocess
import sys

import pytest

from scripts.settings_reference import PAGE, with_current_settings


def page(name):
    return PAGE.with_name(name).read_text(encoding="utf-8")


def test_the_reference_has_every_setting_as_it_is_declared():
    text = page("settings.md")
    assert with_current_settings(text) == text, "Run python -m scripts.settings_reference"


def test_the_page_names_exactly_the_metrics_that_are_served(site):
    served = set(re.findall(r"^# TYPE (\w+)", site.operator.get("/metrics").text, re.MULTILINE))
    text = page("metrics.md")
    named = {name.removesuffix("_bucket") for name in re.findall(r"\bzole_[a-z_]+", text)}
    assert named == served


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    (unit,) = re.findall(r"```ini\n(.*?)```", page("operations.md"), re.DOTALL)
    file = tmp_path / "zole.service"
    file.write_text(unit.replace("/opt/zole", sys.prefix))
    checked = subprocess.run(["systemd-analyze", "verify", file], capture_output=True, text=True)
    # It only warns of a line that it does not understand, and also of the machine's other units.
    assert checked.returncode == 0, checked.stderr
    assert "zole.service" not in checked.stderr
