"""The arena: one bot against two of another, on duplicate deals."""

from zole_bots.arena.entrants import BotError
from zole_bots.arena.match import play_match

__all__ = ["BotError", "play_match"]
