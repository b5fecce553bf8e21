"""Reading a seat's view, the only thing that a bot knows."""

from collections.abc import Callable, Mapping
from typing import Any

View = Mapping[str, Any]
Action = dict[str, Any]
Bot = Callable[[View], Action]


def actions(view: View, kind: str) -> list[Action]:
    """The legal actions of one type."""
    return [action for action in view["legal_actions"] if action["type"] == kind]


def bid_action(view: View, contract: str) -> Action:
    return next(action for action in actions(view, "bid") if action["contract"] == contract)


def bury_action(view: View, cards: list[str]) -> Action:
    return next(action for action in actions(view, "bury") if set(action["cards"]) == set(cards))


def play_action(view: View, card: str) -> Action:
    return next(action for action in actions(view, "play") if action["card"] == card)
