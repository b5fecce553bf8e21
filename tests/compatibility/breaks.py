"""The breaks in `breaks.toml`: promises of earlier releases that the changelog withdraws."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"


@dataclass(frozen=True)
class Break:
    version: str
    changelog: str
    allows: list[str]

    def is_announced(self, changelog):
        steps = _section(_section(changelog, f"## {self.version}"), "### What you must do")
        return bool(self.changelog.strip()) and _unwrapped(self.changelog) in _unwrapped(steps)

    def covers(self, failure):
        patterns = (re.escape(pattern).replace(r"\*", ".*") for pattern in self.allows)
        return any(re.fullmatch(pattern, failure) for pattern in patterns)


def listed_breaks():
    versions = tomllib.loads(Path(__file__).with_name("breaks.toml").read_text())
    return [Break(version, **entry) for version, entries in versions.items() for entry in entries]


def unannounced(failures, since, breaks, changelog):
    """The failures of which the changelog does not warn a user who upgrades from `since`."""
    later = [each for each in breaks if _numbers(each.version) > _numbers(since)]
    announced = [each for each in later if each.is_announced(changelog)]
    return [line for line in failures if not any(each.covers(line) for each in announced)]


def _section(text, heading):
    level = heading.split()[0]
    return f"\n{text}".partition(f"\n{heading}\n")[2].partition(f"\n{level} ")[0]


def _unwrapped(text):
    return " ".join(text.split())


def _numbers(version):
    return [int(number) for number in version.split(".")]
