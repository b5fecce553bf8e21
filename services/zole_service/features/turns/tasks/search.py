"""The move of a bot that thinks. It differs from any other bot's only in its queue."""

from zole_service.features.turns.tasks.bot import run

__all__ = ["run"]
