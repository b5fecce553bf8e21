"""Who may enter the arena: a level, or anyone's `module:function`."""

import importlib
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

from zole_bots.levels import DEFAULT_SAMPLES, LEVELS, choose
from zole_bots.views import Action, View


class BotError(Exception):
    """A bot could not be loaded, raised an exception, or chose an action that was not legal."""


@dataclass(frozen=True)
class Entrant:
    name: str
    samples: int | None = None

    def check(self) -> None:
        if self.name not in LEVELS:
            _load(self.name)

    def move(self, view: View, seed: int) -> object:
        """Whatever the bot answers. A level that faults fails here, and does not turn into easy."""
        function = None if self.name in LEVELS else _load(self.name)
        try:
            if function is not None:
                return function(view)
            samples = DEFAULT_SAMPLES if self.samples is None else self.samples
            return choose(view, self.name, seed=seed, samples=samples, on_fault=_reraise)
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise BotError(
                f"{self.name} raised {error!r} at {place.filename}:{place.lineno}"
            ) from error


def as_listed(answer: object, legal: list[Action]) -> Action | None:
    """The legal action that a bot means. It may leave out the guard, and bury in either order."""
    if isinstance(answer, dict):
        for action in legal:
            guards = {name: action[name] for name in ("turn", "deal") if name in action}
            turned = action | {"cards": action["cards"][::-1]} if "cards" in action else action
            if guards | answer in (action, turned):
                return action
    return None


@cache
def _load(name: str) -> Callable[[View], Any]:
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise BotError(f"{name!r} is not a bot: give {', '.join(LEVELS)} or module:function.")
    try:
        function: Any = reduce(getattr, attribute.split("."), importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise BotError(
            f"Cannot load {name}: {type(error).__name__}: {error}. "
            "The module is looked for in the current directory and on PYTHONPATH."
        ) from error
    if not callable(function):
        raise BotError(f"{name} is not a function.")
    return function  # type: ignore[no-any-return]


def _reraise(fault: Exception) -> None:
    raise fault
