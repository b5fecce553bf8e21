"""What a feature has. Each one's `__init__.py` says so, in `FEATURE`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, Literal, TypeAlias, TypeVar

_T = TypeVar("_T")

Kind: TypeAlias = Literal[
    "settings",
    "repositories",
    "routes",
    "openapi",
    "tasks",
    "followers",
    "register_sources",
    "verifiers",
    "hooks",
    "migrations",
    "metrics",
]


@dataclass(frozen=True, kw_only=True)
class Feature:
    """Names the modules of a package that hold each kind of thing.

    A module is imported only when its kind is needed, so that a worker never loads Flask.
    """

    settings: Sequence[str] = ()  # Dataclasses that derive from `Section`.
    repositories: Sequence[str] = ()  # A `Repository` for each aggregate.
    routes: Sequence[str] = ()  # `Routes`.
    openapi: Sequence[str] = ()  # What the routes' docs share.
    commands: Mapping[str, str] = field(default_factory=dict)  # By the words after `zole`.
    tasks: Sequence[str] = ()  # Jobs, each made with `@task`.
    followers: Sequence[str] = ()  # Readers of aggregates' events.
    register_sources: Sequence[str] = ()  # Which of its events enter the register.
    verifiers: Sequence[str] = ()  # How `zole audit verify` checks histories of its own.
    hooks: Sequence[str] = ()  # How it is rebuilt, verified, backed up and erased.
    migrations: Sequence[str] = ()  # What brings an earlier release's store up to date.
    metrics: Sequence[str] = ()  # Prometheus metrics.


class Features(tuple[str, ...]):
    """The packages of a service's features. A feature comes after those that it imports."""

    def modules(self, kind: Kind) -> Iterator[str]:
        """The full names of the features' modules of this kind, which are not imported yet."""
        return (f"{package}.{name}" for package, own in self._each() for name in getattr(own, kind))

    def commands(self) -> dict[str, str]:
        """The full name of each command's module."""
        return {
            words: f"{package}.{name}"
            for package, own in self._each()
            for words, name in own.commands.items()
        }

    def collect(self, kind: Kind, of_type: type[_T]) -> list[_T]:
        """Every object of this type in the features' modules of this kind, in order."""
        return list(_collect(self, kind, of_type))  # type: ignore[arg-type]

    def subclasses(self, kind: Kind, base: type[_T]) -> list[type[_T]]:
        """Every subclass of `base` that the features define in their modules of this kind."""
        own = set(self.modules(kind))
        return [c for c in self.collect(kind, type) if issubclass(c, base) and c.__module__ in own]

    def _each(self) -> Iterator[tuple[str, Feature]]:
        return ((package, import_module(package).FEATURE) for package in self)


@cache
def _collect(features: Features, kind: Kind, of_type: Any) -> tuple[Any, ...]:
    values = (v for name in features.modules(kind) for v in vars(import_module(name)).values())
    return tuple({id(value): value for value in values if isinstance(value, of_type)}.values())
