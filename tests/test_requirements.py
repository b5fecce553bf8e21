import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
WANTED = {
    "runtime.txt": PROJECT["dependencies"],
    "dev.txt": PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"],
}


def lines_of(name):
    return (ROOT / "requirements" / name).read_text().splitlines()


@pytest.mark.parametrize("name", WANTED)
def test_every_line_is_an_exact_version_and_no_address(name):
    for pin in map(Requirement, lines_of(name)):
        assert [specifier.operator for specifier in pin.specifier] == ["=="]


@pytest.mark.parametrize("name", WANTED)
def test_the_pins_satisfy_pyproject(name):
    pins = [Requirement(line) for line in lines_of(name)]
    for wanted in map(Requirement, WANTED[name]):
        versions = [
            next(iter(pin.specifier)).version
            for pin in pins
            if pin.name == canonicalize_name(wanted.name)
        ]
        assert versions, f"{wanted} has no pin: run `make lock`"
        assert all(version in wanted.specifier for version in versions), "run `make lock`"


def test_the_tests_run_on_the_versions_that_users_get():
    runtime, dev = ({line.split()[0] for line in lines_of(name)} for name in WANTED)
    assert runtime <= dev
