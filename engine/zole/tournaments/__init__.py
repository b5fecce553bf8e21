"""A tournament: rounds of ordinary tables, seated by lot and then by the standings.

It is an aggregate like a table. `decide` turns a command into events, and `evolve` applies one.
It never sees a card: `tables` says what its tables must be told, and what they report back.
In a hall the cards are real, and each table's result is a sheet that a person types in.
"""

from zole.tournaments.commands import Command
from zole.tournaments.deciding import decide
from zole.tournaments.evolution import evolve
from zole.tournaments.state import Tournament
from zole.tournaments.terms import Regulations

__all__ = ["Command", "Regulations", "Tournament", "decide", "evolve"]
