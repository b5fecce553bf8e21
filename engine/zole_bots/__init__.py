"""Bots for Zole. A bot is a function from a seat's view to one of its legal actions.

The names in `__all__` are the public interface. Importing them does not import numba.
"""

from zole_bots.arena import BotError, play_match
from zole_bots.collusion import CollusionReport
from zole_bots.levels import LEVELS, choose, warm_up
from zole_bots.review import review_deal

__all__ = [
    "LEVELS",
    "BotError",
    "CollusionReport",
    "choose",
    "play_match",
    "review_deal",
    "warm_up",
]
