"""What falls due at a table: a bot's move, a timeout, a wait's end, and time owed by an outage."""

import threading
import time
from collections.abc import Callable

import structlog

import zole_bots
from zole import Actor, Table, parse_move
from zole.commands import Bid, EndWait, Move
from zole.instants import Instant
from zole.sight import stand_in_view
from zole.terms import SERVICE, ActorKind
from zole.timing import automatic_move_due, timeout_due, wait_ends
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.aggregate import TABLES, CommandRequest
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.metrics import BOT_FALLBACKS, TIMEOUT_LATENESS
from zole_service.features.tables.outages import give_time_back, settle_outages
from zole_service.features.tables.repository import Loaded
from zole_service.jobs.tasks import CLOCK_THREAD, task
from zole_service.logs import RedisTrouble
from zole_service.monitoring.heartbeats import BEAT_MS, Uptime

# To wait for a beat after the deadline would make every timeout late, so one just before will do.
_FRESH_MS = 2 * BEAT_MS
_LOOK_SECONDS = 1


_log = structlog.get_logger()


@task("bots", "table")
def bot(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    loaded = env.tables.load(scheduled.id)
    due = TABLES.due_times(loaded.table).get(scheduled.name)
    if due is None or due.seq != scheduled.seq:
        return
    if later := env.throttle.postpone(loaded, due.at):
        env.schedule.release([scheduled], later)
        return
    started = time.monotonic()
    if _take_turn(env, scheduled, automatic_move_due, _mover):
        env.throttle.note_move(loaded, 1000 * (time.monotonic() - started))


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
    elif at := _take_turn(env, scheduled, lambda t: _fairly_due(t, uptime), lambda _: "timeout"):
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
    return CommandRequest(EndWait(), SERVICE) if due is not None and due <= loaded.now else None


@CLOCK_THREAD
def extend_turns_after_outages(env: TurnsEnv, stop: threading.Event) -> None:
    trouble = RedisTrouble()
    while not stop.wait(_LOOK_SECONDS):
        with trouble:
            settle_outages(env, stop)


def _take_turn(
    env: TurnsEnv,
    task: ScheduledTask,
    due: Callable[[Table], Instant | None],
    actor: Callable[[Table], ActorKind],
) -> Instant | None:
    """Move for the seat on turn, and return when. None if the turn is over or not yet due."""
    moved_at = None

    def is_due(loaded: Loaded) -> bool:
        at = due(loaded.table)
        return at is not None and at <= loaded.now and loaded.table.turns_started == task.seq

    def request(loaded: Loaded) -> CommandRequest | None:
        nonlocal moved_at
        moved_at = loaded.now if is_due(loaded) else None
        if moved_at is None:
            return None
        kind = actor(loaded.table)
        return CommandRequest(_choose(env, loaded, kind), Actor(kind), turn=task.seq)

    # A bot that looks at its cards is still on turn, and then also bids.
    if is_due(env.tables.change(task.id, request)):
        env.tables.change(task.id, request)
    return moved_at


def _choose(env: TurnsEnv, loaded: Loaded, kind: ActorKind) -> Move | EndWait:
    table, turn = loaded.table, loaded.table.current_turn
    if table.deal is None:
        return EndWait()
    if kind != "bot" and table.current_deal.phase == "bidding":
        return Bid("pass")
    level = (kind == "bot" and table.seats[turn.seat].bot) or "easy"
    # From a secret, or opponents could test guesses at the bot's hand against its source.
    seed = env.keyring.mac("bot", f"{loaded.id} {turn.number}".encode())[:8]
    action = zole_bots.choose(
        stand_in_view(table), level, seed=int.from_bytes(seed) >> 1, on_fault=_report_fault
    )
    return parse_move(action)


def _report_fault(error: Exception) -> None:
    BOT_FALLBACKS.inc()
    # The exception's own words could name the bot's cards.
    _log.error("bot_fell_back_to_easy", error=type(error).__name__)
