"""Having a player's chips held before their seat has them. The ledger does the holding."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from zole.buy_in import chips_brought
from zole.instants import Instant
from zole.state import Table
from zole_service.features.tables.aggregate import TABLES, CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.hooks import Hook, Hooks
from zole_service.http.callers import Caller, PlayerId

# Set chips aside for a table, or raise the wallet's refusal. Returns the permit for its append.
# With 0 chips it is for a seat with no buy-in, where any amount can be lost.
RESERVE_CHIPS: Hook[[Caller, TableId, int], str] = Hook()
HAS_LOSS_LIMIT: Hook[[PlayerId], bool] = Hook()
# Once the append has been tried, hold these players' chips or free them, as the table then says.
SETTLING: Hook[[TableId, list[PlayerId]], AbstractContextManager[None]] = Hook()


class Funding:
    """The chips behind one player's command to one table."""

    def __init__(self, hooks: Hooks, caller: Caller, table_id: TableId) -> None:
        self._hooks, self._caller, self._table_id = hooks, caller, table_id
        self._player = caller.player
        self.reserved_by: list[PlayerId] = []

    def fund(self, table: Table | None, request: CommandRequest, now: Instant) -> CommandRequest:
        """Reserve what the request would bring to the table. The engine's refusals come first."""
        after = TABLES.carry_out(table, request, now)[1]
        if not after.is_for_chips:
            return request
        return request._replace(permit=self.reserve(self._brought(after) - self._brought(table)))

    def reserve(self, chips: int) -> str | None:
        if self._player is None:
            return None
        (reserve,) = self._hooks.of(RESERVE_CHIPS)
        self.reserved_by[:] = [self._player]
        return reserve(self._caller, self._table_id, chips)

    def _brought(self, table: Table | None) -> int:
        if table is None or (seat := table.seat_of(self._player)) is None:
            return 0
        return chips_brought(table, seat) or 0


@contextmanager
def funding_for(hooks: Hooks, caller: Caller, table_id: TableId) -> Iterator[Funding]:
    """Make the table's append inside it."""
    funding = Funding(hooks, caller, table_id)
    (settling,) = hooks.of(SETTLING)
    with settling(table_id, funding.reserved_by):
        yield funding
