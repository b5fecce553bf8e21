"""Finding what features declare, by the names of their modules.

A feature is a package. It may have any of these, each as a module or as a package of modules:

    settings    a dataclass of settings            repository  its `Repository`
    routes      `Routes`                           openapi     what its routes' docs share
    commands    one module a command               tasks       jobs, each made with `@task`
    followers   readers of aggregates' events      metrics     Prometheus metrics
    hooks       how it is rebuilt, verified, backed up and erased (`lifecycle.py`)
    verifier    how `zole audit verify` checks a history of its own (`features/audit/spanning.py`)
    migrations  what brings an earlier release's store up to date (`store_format.py`)

Each is imported only when it is needed, so that a worker never loads Flask.
"""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import TypeVar

_T = TypeVar("_T")


class Features(tuple[str, ...]):
    """The packages of a service's features. A feature comes after those that it imports."""

    def modules(self, part: str) -> Iterator[str]:
        """The names of the features' modules of this kind, which are not imported yet."""
        return (name for package in self for name in _modules_of(f"{package}.{part}"))

    def collect(self, part: str, kind: type[_T]) -> list[_T]:
        """Every object of this type in the features' modules of this kind, in order."""
        values = (v for name in self.modules(part) for v in vars(import_module(name)).values())
        return list({id(value): value for value in values if isinstance(value, kind)}.values())

    def declared(self, part: str, base: type[_T]) -> list[type[_T]]:
        """Every subclass of `base` that the features define in their modules of this kind."""
        own = set(self.modules(part))
        return [c for c in self.collect(part, type) if issubclass(c, base) and c.__module__ in own]


@cache
def _modules_of(name: str) -> tuple[str, ...]:
    """The modules in this package, or this module itself, or none if it does not exist."""
    if (spec := find_spec(name)) is None:
        return ()
    inner = iter_modules(spec.submodule_search_locations or [], f"{name}.")
    return tuple(found.name for found in inner) or (name,)
