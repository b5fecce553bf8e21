"""When things fall due at a table."""

from zole.instants import Instant
from zole.state import Table
from zole.terms import BotFill

IDLE_LIMIT_MS = 30 * 24 * 3600 * 1000
# An untimed table still must not hang on a bot whose move keeps failing.
UNTIMED_BOT_LIMIT_MS = 60_000
# Nor may an untimed table hold up a tournament once its round is over, or keep a leaver's chips.
LAST_DEAL_TURN_SECONDS = 60
LONGEST_SHORT_TURN_SECONDS = 3_600
# How long a deal, or a tournament's lot, waits for the values of entropy chains.
REVEAL_MS = 5_000


def ready_time(table: Table, start: Instant) -> Instant:
    """The earliest that the service moves for a bot or an away seat whose turn starts now."""
    return start + _result_pause(table) + table.rules.bot_delay_ms


def deadline_for(table: Table, seat: int, start: Instant) -> Instant | None:
    seconds = table.rules.turn_seconds or (LAST_DEAL_TURN_SECONDS if table.last_deal else None)
    if table.short_clock:
        seconds = short_turn_seconds(table)
    if seconds is None:
        return None
    automatic = table.seats[seat].is_automatic
    clock_starts = ready_time(table, start) if automatic else start + _result_pause(table)
    return clock_starts + seconds * 1000


def short_turn_seconds(table: Table) -> int:
    return min(table.rules.turn_seconds or LAST_DEAL_TURN_SECONDS, LONGEST_SHORT_TURN_SECONDS)


def needs_short_clock(table: Table) -> bool:
    """Whether someone has left a staked table whose clock would let the others keep their chips."""
    return (
        not table.short_clock
        and short_turn_seconds(table) != table.rules.turn_seconds
        and table.is_for_chips
        and any(seat.left for seat in table.seats)
    )


def automatic_move_due(table: Table) -> Instant | None:
    """When the service should move for the bot or the away seat that is on turn."""
    turn = table.turn
    if table.status != "playing" or turn is None or not table.seats[turn.seat].is_automatic:
        return None
    # The service brings no chips for an away seat, and cannot reveal for it.
    return None if table.deal is None else turn.ready


def timeout_due(table: Table) -> Instant | None:
    """When the turn's clock runs out."""
    if table.status != "playing":
        return None
    if (deadline := table.current_turn.deadline) is not None:
        return deadline
    ready = automatic_move_due(table)
    return None if ready is None else max(ready, table.touched_at) + UNTIMED_BOT_LIMIT_MS


def wait_ends(table: Table) -> Instant | None:
    """When the service acts on a table that waits for players, a move or an operator."""
    if table.status == "waiting":
        fill = earliest_bot_fill(table)
        return fill.at if fill else table.created.expires_at
    if table.paused_at is not None and table.is_for_chips:
        return table.paused_at + IDLE_LIMIT_MS
    if table.status == "playing" and needs_short_clock(table):
        return table.touched_at
    if table.status == "playing" and timeout_due(table) is None:
        return table.touched_at + IDLE_LIMIT_MS
    return None


def earliest_bot_fill(table: Table) -> BotFill | None:
    """Nobody waits longer than they chose to, so the most impatient player decides."""
    return min((seat.bot_fill for seat in table.seats if seat.bot_fill), default=None)


def _result_pause(table: Table) -> int:
    return table.rules.deal_pause_ms if table.showing_result else 0
