"""The answer to "I played in time": when a refused move arrived, and how the table then stood."""

import redis
import structlog

from zole import events as e
from zole import sight
from zole.codec import Json
from zole.instants import Instant, format_instant
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.tables.env import MovesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import Caller, PlayerId

_log = structlog.get_logger()
_LOOKED_BACK = 128  # Events: about two deals.
_NOT_KEPT = ("entropy", "entropy_chain")
_OF_TURNS = frozenset({"turn_started", "turn_extended", "table_resumed", "turn_timed_out"})


def keep_refusal(
    env: MovesEnv, loaded: Loaded, player: PlayerId | None, arrived: Instant, move: Json, code: str
) -> None:
    """Only a seated player's. Failing to keep it must not change the answer that they get."""
    table, seat = loaded.table, loaded.table.seat_of(player)
    if player is None or seat is None:
        return
    refusal = {
        "arrived_at": format_instant(arrived),
        "player": player,
        "seat": seat,
        "action": {name: value for name, value in move.items() if name not in _NOT_KEPT},
        "code": code,
        "version": loaded.head.seq,
        "deal": table.deal and table.deal.number,
        "running_turn": sight.view(table)["turn"],
    }
    try:
        refusal["turn"] = meant_turn(env.tables, loaded.id, refusal)
        env.refusals.add(loaded.id, player, refusal)
    except (redis.RedisError, *UNREADABLE) as error:
        _log.warning("refusal_not_kept", table=loaded.id, error=type(error).__name__)


def all_refusals(env: MovesEnv, operator: Caller, table_id: TableId) -> list[Json]:
    """A refused card of the deal in hand is a live card, so showing one is logged as a look."""
    table = env.tables.load(table_id).table
    players = [PlayerId(seat.player) for seat in table.seats if seat.player]
    found = [refusal for player in players for refusal in env.refusals.of(table_id, player)]
    if any(each["deal"] and not sight.is_unsealed(table, each["deal"]) for each in found):
        operator.require_scope("hands")
        env.log.record(operator.actor, "look_at_refusals", table=table_id, deal=table.deals_started)
    return sorted(found, key=lambda refusal: refusal["arrived_at"])


def meant_turn(tables: Tables, table: TableId, refusal: Json) -> Json | None:
    """The turn in the move's guard. With no guard, its seat's latest turn if that timed out.

    Any other move came early, and gets the running turn. None if the guard's turn is long past.
    """
    running: Json | None = refusal["running_turn"]
    seat, number = refusal["seat"], refusal["action"].get("turn")
    if running and (running["seat"] == seat if number is None else running["number"] <= number):
        return running
    turns, timed_out = _recent_turns(tables, table, refusal["version"])
    if number is not None:
        return next((turn for turn in turns if turn["number"] == number), None)
    own = [turn for turn in turns if turn["seat"] == seat]
    return own[-1] if own and own[-1]["number"] in timed_out else running


def _recent_turns(tables: Tables, table: TableId, until: int) -> tuple[list[Json], set[int]]:
    """Oldest first, each with its last deadline, and the numbers of those that timed out."""
    turns: list[Json] = []
    timed_out = set()
    for commit in tables.streams.commits(table, until, max(0, until - _LOOKED_BACK)):
        for _, event in commit.events(_OF_TURNS):
            if isinstance(event, e.TurnStarted):
                turns.append({"number": event.number, "seat": event.seat})
            if isinstance(event, e.TurnTimedOut):
                timed_out.add(event.number)
            elif turns:
                turns[-1]["deadline"] = event.deadline and format_instant(event.deadline)
    return turns, timed_out
