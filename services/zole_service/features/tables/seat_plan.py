"""Who is invited to a waiting table, who is barred from it, and which seats are kept."""

from dataclasses import dataclass, field

from zole.state import Table
from zole_service.features.tables.repository import Loaded
from zole_service.hooks import Hook, Hooks
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError


@dataclass
class SeatPlan:
    """`invited` has the seat that is kept for each invited player, if one is.

    `abandoned` has the seats of a rematch whose players cannot come back.
    """

    invited: dict[PlayerId, int | None] = field(default_factory=dict)
    removed: set[PlayerId] = field(default_factory=set)
    abandoned: set[int] = field(default_factory=set)

    def kept(self, table: Table) -> dict[int, PlayerId]:
        """The empty seats that wait for someone."""
        return {
            seat: player
            for player, seat in self.invited.items()
            if seat is not None and seat in table.empty_seats and table.seat_of(player) is None
        }

    def least_wanted(self, table: Table) -> int | None:
        """The empty seat whose player is least likely to come for it."""
        kept = self.kept(table)
        return min(
            table.empty_seats, key=lambda n: (n not in self.abandoned, n in kept), default=None
        )

    def seat_for(self, table: Table, player: PlayerId | None, wanted: int | None) -> int | None:
        """The seat to ask the engine for, for a player or, with None, for a bot."""
        if player in self.removed:
            raise ProblemError(403, "removed_by_host", "The host has removed you from this table.")
        kept = self.kept(table)
        if not kept or table.seat_of(player) is not None:
            return wanted
        own = [seat for seat in kept if kept[seat] == player]
        allowed = own + [seat for seat in table.empty_seats if seat not in kept]
        if not allowed or (wanted in kept and wanted not in own):
            raise ProblemError(409, "seats_reserved", "That seat is kept for an invited player.")
        return allowed[0] if wanted is None else wanted


# Fill in the plan of a waiting table.
PLAN_SEATS: Hook[[Loaded, SeatPlan], None] = Hook()


def plan_of(hooks: Hooks, loaded: Loaded) -> SeatPlan:
    plan = SeatPlan()
    for fill_in in hooks.of(PLAN_SEATS) if loaded.table.status == "waiting" else ():
        fill_in(loaded, plan)
    return plan
