"""A bot's move, or the move of a seat that is away."""

from zole import Table
from zole.terms import ActorKind
from zole.timing import automatic_move_due
from zole_service.app import Service
from zole_service.eventstore.schedule import Duty
from zole_service.features.turns.automatic_moves import take_turn


def run(service: Service, duty: Duty) -> None:
    take_turn(service, duty, automatic_move_due, _mover)


def _mover(table: Table) -> ActorKind:
    return "bot" if table.seats[table.current_turn.seat].bot else "away"
