"""The move that the service makes for a seat: a bot's own, an away seat's, or a timeout's."""

from collections.abc import Callable

import structlog

import zole_bots
from zole import Actor, Table, parse_move
from zole.commands import Bid, EndWait, Move
from zole.instants import Instant
from zole.sight import stand_in_view
from zole.terms import ActorKind
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.metrics import BOT_FALLBACKS
from zole_service.features.tables.repository import Loaded

_log = structlog.get_logger()


def take_turn(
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
