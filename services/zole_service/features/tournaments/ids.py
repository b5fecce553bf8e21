"""The type of a tournament's id."""

from typing import NewType

TournamentId = NewType("TournamentId", str)
