"""The rules of Zole: pure, and on the standard library alone.

`Game` plays a table in one process. Under it lie `decide`, which turns a command into events,
and `evolve`, which applies one. The names in `__all__` are the public interface.

>>> import zole
>>> game = zole.Game(seed=7, deals=1)
>>> while game.turn is not None:
...     game.act(game.legal_actions()[0])
>>> game.last_result["contract"], sum(game.scores)
('galds', 0)
"""

from zole import commands, events
from zole.actions import legal_actions, parse_move
from zole.cards import PACK, card_points, parse_card, sort_cards
from zole.commands import Command
from zole.deciding import decide
from zole.errors import IllegalError, InvalidError, NotAllowedError, UnreadableError, ZoleError
from zole.evolution import evolve
from zole.game import Game
from zole.rules import Rules
from zole.shuffle import Seed
from zole.sight import view
from zole.state import Table
from zole.terms import Actor

__all__ = [
    "PACK",
    "Actor",
    "Command",
    "Game",
    "IllegalError",
    "InvalidError",
    "NotAllowedError",
    "Rules",
    "Seed",
    "Table",
    "UnreadableError",
    "ZoleError",
    "card_points",
    "commands",
    "decide",
    "events",
    "evolve",
    "legal_actions",
    "parse_card",
    "parse_move",
    "sort_cards",
    "view",
]
