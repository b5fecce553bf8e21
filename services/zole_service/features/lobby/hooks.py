"""What a block, a suspension, a revocation or an erasure does to quick matches and rematches."""

from zole_service.features.blocks.store import BLOCKED
from zole_service.features.lobby.env import LobbyEnv
from zole_service.features.tables.leaving import leave_if_waiting, waiting_tables
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.seat_plan import PLAN_SEATS, SeatPlan
from zole_service.http.callers import PlayerId


@BLOCKED
def leave_shared_quick_match(tables: Tables, player: PlayerId, blocked: PlayerId) -> None:
    for loaded in waiting_tables(tables, player):
        if loaded.table.created.origin == "quick_match" and blocked in loaded.players:
            leave_if_waiting(tables, loaded.id, player)


@PLAN_SEATS
def note_abandoned_seats(env: LobbyEnv, loaded: Loaded, plan: SeatPlan) -> None:
    """At a rematch, the old seats of those who cannot come back."""
    old_id = loaded.table.created.rematch_of
    for old in env.tables.load_readable([old_id] if old_id else []):
        able = env.inviting.players.able_to_play(old.players)
        plan.abandoned |= {n for n, seat in enumerate(old.table.seats) if seat.player not in able}
