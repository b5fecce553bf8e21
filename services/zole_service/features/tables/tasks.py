"""What falls due at a table: a bot's move, a timeout, a wait's end, and time owed by an outage."""

import threading
import time

import zole_bots
from zole import Actor, Table
from zole.commands import EndWait
from zole.instants import Instant
from zole.terms import ActorKind
from zole.timing import automatic_move_due, timeout_due, wait_ends
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.aggregate import TABLES, CommandRequest
from zole_service.features.tables.automatic_moves import take_turn
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.metrics import TIMEOUT_LATENESS
from zole_service.features.tables.outages import give_time_back, settle_outages
from zole_service.features.tables.repository import Loaded
from zole_service.jobs.tasks import CLOCK_THREAD, task
from zole_service.logs import RedisTrouble
from zole_service.monitoring.heartbeats import BEAT_MS, Uptime

# To wait for a beat after the deadline would make every timeout late, so one just before will do.
_FRESH_MS = 2 * BEAT_MS
_LOOK_SECONDS = 1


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


@task("timeouts", "table")
def timeout(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    loaded = env.tables.load(scheduled.id)
    turn, due = loaded.table.turn, timeout_due(loaded.table)
    if turn is None or turn.number != scheduled.seq or due is None:
        return
    if due > loaded.now:
        # A cluster's nodes differ a little in their time, and the lease would make this late.
        env.schedule.release([scheduled], due)
        return
    uptime = env.heartbeats.uptime(after=turn.running_since)
    if uptime.outages:
        loaded = give_time_back(env, TableId(scheduled.id), uptime.outages)
        if (due := timeout_due(loaded.table)) is None or due > loaded.now:
            return

    if _fairly_due(loaded.table, uptime) is None:
        # Ask again soon. Once the silence is an outage, its end will set a new deadline anyway.
        if uptime.last_beat and loaded.now - uptime.last_beat < env.heartbeats.outage_ms:
            env.schedule.release([scheduled], loaded.now + BEAT_MS)
    elif at := take_turn(env, scheduled, lambda t: _fairly_due(t, uptime), lambda _: "timeout"):
        TIMEOUT_LATENESS.observe((at - due) / 1000)


def _fairly_due(table: Table, uptime: Uptime) -> Instant | None:
    """None while the turn is owed time, or no API process is known to have outlived its clock."""
    turn, due = table.turn, timeout_due(table)
    if turn is None or turn.deadline is None or uptime.last_beat is None:
        return due
    owed = any(
        turn.running_since < until and since < turn.deadline for since, until in uptime.outages
    )
    return None if owed or uptime.last_beat < turn.deadline - _FRESH_MS else due


@task("timeouts", "table")
def wait(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    env.tables.change(scheduled.id, _end_wait)


def _end_wait(loaded: Loaded) -> CommandRequest | None:
    due = wait_ends(loaded.table)
    return (
        CommandRequest(EndWait(), Actor("service"))
        if due is not None and due <= loaded.now
        else None
    )


@CLOCK_THREAD
def keep_settling(env: TurnsEnv, stop: threading.Event) -> None:
    trouble = RedisTrouble()
    while not stop.wait(_LOOK_SECONDS):
        with trouble:
            settle_outages(env, stop)
