"""Hooks, by which a command or a feature calls on other features without naming them.

A feature decorates a function with the hook. The function's first parameter names the part that
it needs, usually the feature's `Env`, and the rest are the hook's own.
"""

from collections.abc import Callable
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from zole_service.feature_list import Features, Kind
from zole_service.parts import Parts

_R = TypeVar("_R")
_P = ParamSpec("_P")


class Implementation(NamedTuple):
    hook: object
    function: Callable[..., Any]


class Hook(Generic[_P, _R]):
    """A named point at which features are called.

    Implementations are in the features' modules of this `kind`.
    """

    def __init__(self, kind: Kind = "hooks") -> None:
        self.kind = kind

    def __call__(self, function: Callable[Concatenate[Any, _P], _R]) -> Implementation:
        return Implementation(self, function)

    def functions(self, features: Features) -> list[Callable[Concatenate[Any, _P], _R]]:
        """The implementations as they were written, with no part built."""
        found = features.collect(self.kind, Implementation)
        return [each.function for each in found if each.hook is self]


class Hooks:
    """Finds the implementations of a hook, and gives each the part that it names."""

    def __init__(self, parts: Parts, features: Features) -> None:
        self._parts, self._features = parts, features
        self._found: dict[object, list[Any]] = {}

    def of(self, hook: Hook[_P, _R]) -> list[Callable[_P, _R]]:
        """Every implementation, in the order of the features."""
        if hook not in self._found:
            self._found[hook] = [
                self._parts.bind(function) for function in hook.functions(self._features)
            ]
        return self._found[hook]
