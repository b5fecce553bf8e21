"""A bot's move, or the move of a seat that is away."""

import time

import zole_bots
from zole import Table
from zole.terms import ActorKind
from zole.timing import automatic_move_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.automatic_moves import take_turn
from zole_service.features.tables.env import TurnsEnv
from zole_service.jobs.tasks import task


@task("bots", "table")
def bot(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    loaded = env.tables.load(scheduled.id)
    due = TABLES.due_times(loaded.table).get(scheduled.name)
    if due is None or due.seq != scheduled.seq:
        return
    if later := env.shares.postpone(loaded, due.at):
        env.schedule.release([scheduled], later)
        return
    started = time.monotonic()
    if take_turn(env, scheduled, automatic_move_due, _mover):
        env.shares.note_move(loaded, 1000 * (time.monotonic() - started))


def _mover(table: Table) -> ActorKind:
    return "bot" if table.seats[table.current_turn.seat].bot else "away"


# The move of a bot that thinks differs only in its queue, whose worker loads the solver.
search = bot._replace(name="search", queue="search", warm_up=zole_bots.warm_up)


# Where no person is waiting for it, it comes after all the moves that someone is waiting for.
unattended = search._replace(name="unattended", queue="reviews")
