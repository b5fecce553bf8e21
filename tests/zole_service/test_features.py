"""Each feature declares all that it has."""

import subprocess
import sys
from importlib import import_module
from pkgutil import walk_packages

import click
import pytest
from flask import Blueprint

from zole_service.app import FEATURES
from zole_service.eventstore.followers import Follower
from zole_service.eventstore.repository import Repository
from zole_service.features.audit.spanning import SpanningVerifier
from zole_service.features.register.sources import Source
from zole_service.hooks import Implementation
from zole_service.http.describing import Components
from zole_service.jobs.tasks import Task
from zole_service.lifecycle import KeyGroup
from zole_service.settings import Section


@pytest.fixture(scope="module")
def modules():
    packages = map(import_module, FEATURES)
    found = (each for p in packages for each in walk_packages(p.__path__, f"{p.__name__}."))
    return [import_module(each.name) for each in found]


def values_of(modules, of_type):
    return [v for module in modules for v in vars(module).values() if isinstance(v, of_type)]


@pytest.mark.parametrize(
    ("kind", "of_type"),
    [
        ("routes", Blueprint),
        ("openapi", Components),
        ("tasks", Task),
        ("followers", Follower),
        ("register_sources", Source),
        ("hooks", KeyGroup),
    ],
)
def test_no_object_is_left_out(modules, kind, of_type):
    declared = FEATURES.collect(kind, of_type)
    assert [each for each in values_of(modules, of_type) if each not in declared] == []


@pytest.mark.parametrize(
    ("kind", "base"),
    [("settings", Section), ("repositories", Repository), ("verifiers", SpanningVerifier)],
)
def test_no_class_is_left_out(modules, kind, base):
    classes = {c for c in values_of(modules, type) if issubclass(c, base) and c is not base}
    own = {each for each in classes if each.__module__.startswith(FEATURES)}
    assert own == set(FEATURES.subclasses(kind, base))


def test_no_hook_or_command_is_left_out(modules):
    for hook, function in values_of(modules, Implementation):
        assert function in hook.functions(FEATURES)
    commands = {module.__name__ for module in modules if values_of([module], click.Command)}
    assert commands == set(FEATURES.commands().values())


def test_a_workers_tasks_and_followers_load_no_flask():
    program = (
        "import sys; from zole_service.app import FEATURES;"
        "[FEATURES.collect(kind, object) for kind in ('tasks', 'followers', 'migrations')];"
        "sys.exit('flask' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
