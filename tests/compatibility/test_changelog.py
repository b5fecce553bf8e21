"""A promise may be broken only where the changelog tells users what to do about it."""

import re
import subprocess

import pytest

from tests.compatibility.breaks import CHANGELOG, Break, listed_breaks, unannounced
from tests.support.server import ZOLE

EXAMPLE = """
## 3.0.0
### What you gain
- Tables are faster.
### What you must do
- Replace `--seats`
  with `--size`.
## 2.0.0
### What you must do
- Name the scope.
"""


def test_the_command_prints_the_version_that_the_changelog_begins_with():
    newest = re.search(r"^## (.*)", CHANGELOG.read_text(), re.MULTILINE)[1]
    assert subprocess.check_output([*ZOLE, "--version"], text=True).split()[-1] == newest


def test_the_changelog_names_every_listed_break():
    assert [each for each in listed_breaks() if not each.is_announced(CHANGELOG.read_text())] == []


@pytest.mark.parametrize(
    ("words", "pattern", "since", "is_allowed"),
    [
        ("Replace `--seats` with `--size`", "lost: zole * --seats", "2.0.0", True),
        ("Replace `--seats` with `--size`", "lost: zole * --seats", "3.0.0", False),
        ("Replace `--seats` with `--size`", "lost: zole serve", "2.0.0", False),
        ("Tables are faster", "lost: zole * --seats", "2.0.0", False),
        ("Name the scope", "lost: zole * --seats", "1.0.0", False),
        ("", "lost: zole * --seats", "2.0.0", False),
    ],
)
def test_a_break_is_allowed_only_by_a_later_versions_own_steps(words, pattern, since, is_allowed):
    failures, breaks = ["lost: zole serve --seats"], [Break("3.0.0", words, [pattern])]
    assert unannounced(failures, since, breaks, EXAMPLE) == ([] if is_allowed else failures)
