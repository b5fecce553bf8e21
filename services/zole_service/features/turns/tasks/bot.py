"""A bot's move, or the move of a seat that is away."""

import zole_bots
from zole import Table
from zole.terms import ActorKind
from zole.timing import automatic_move_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.turns.automatic_moves import take_turn
from zole_service.features.turns.env import TurnsEnv
from zole_service.jobs.tasks import task


@task("bots", "table")
def bot(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    take_turn(env, scheduled, automatic_move_due, _mover)


def _mover(table: Table) -> ActorKind:
    return "bot" if table.seats[table.current_turn.seat].bot else "away"


# The move of a bot that thinks differs only in its queue, whose worker loads the solver.
search = bot._replace(name="search", queue="search", warm_up=zole_bots.warm_up)
