"""Bots for Zole. A bot is a function from a seat's view to one of its legal actions."""

from zole_bots.levels import LEVELS, choose, warm_up

__all__ = ["LEVELS", "choose", "warm_up"]
