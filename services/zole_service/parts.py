"""Dependency injection: each part is built once, from the parts that its constructor names."""

import threading
from collections.abc import Callable, Mapping
from functools import cache, partial
from inspect import signature
from typing import Any, Concatenate, ParamSpec, TypeVar

_T = TypeVar("_T")
_P = ParamSpec("_P")


class Parts:
    """A part is a class, and is asked for by its type. Parameters with defaults are left alone.

    `factories` make the parts whose constructors need something other than parts.
    """

    def __init__(
        self, given: Mapping[type, Any], factories: Mapping[type, Callable[[], Any]]
    ) -> None:
        self.built = {Parts: self, **given}
        self._factories = factories
        self._lock = threading.RLock()

    def get(self, kind: type[_T]) -> _T:
        if kind not in self.built:
            with self._lock:
                if kind not in self.built:
                    factory = self._factories.get(kind, kind)
                    self.built[kind] = factory(
                        **{n: self.get(t) for n, t in _needs(factory).items()}
                    )
        part: _T = self.built[kind]
        return part

    def bind(self, function: Callable[Concatenate[Any, _P], _T]) -> Callable[_P, _T]:
        """The function, with the part that its first parameter names already given."""
        return partial(function, self.get(next(iter(_needs(function).values()))))


@cache
def _needs(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = signature(function, eval_str=True).parameters.values()
    return {each.name: each.annotation for each in parameters if each.default is each.empty}
