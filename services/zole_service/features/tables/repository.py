"""Loading and changing tables. People, bots, timeouts and operators all come through here."""

from collections.abc import Iterable, Iterator
from typing import Self

from zole.commands import Move
from zole.state import Table
from zole.terms import Fixture
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.repository import Current, Repository
from zole_service.features.tables.aggregate import TABLES, CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.metrics import MOVES
from zole_service.features.tables.rows import TableRow
from zole_service.hooks import Hook, Hooks
from zole_service.http.callers import Caller, PlayerId
from zole_service.problems import not_found
from zole_service.redis import layout
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client

# Whether the caller may see this private table because of their part in its tournament.
SEES_TOURNAMENT_TABLE: Hook[[TableId, Fixture, Caller], bool] = Hook()


class Loaded(Current[Table]):
    """A table as it stood at `now`."""

    __slots__ = ()
    id: TableId

    @property
    def table(self) -> Table:
        return self.state

    @property
    def players(self) -> list[PlayerId]:
        return [PlayerId(seat.player) for seat in self.table.seats if seat.player]

    @property
    def row(self) -> TableRow:
        return TableRow.of(self.id, self.table, self.head.seq)

    def is_insider(self, caller: Caller) -> bool:
        return caller.role == "operator" or self.table.seat_of(caller.player) is not None

    def is_visible(self, caller: Caller) -> bool:
        return not self.table.created.private or self.is_insider(caller)

    def require_visible(self, caller: Caller) -> Self:
        """To outsiders, a private table does not exist."""
        if not self.is_visible(caller):
            raise not_found("table")
        return self


class Tables(Repository[CommandRequest, Loaded]):
    """The repository of tables."""

    aggregate = TABLES
    loaded_type = Loaded

    def __init__(
        self,
        client: Client,
        keyring: Keyring,
        now: Now,
        followers: Followers,
        files: ArchiveFiles,
        hooks: Hooks,
    ) -> None:
        super().__init__(client, keyring, now, followers, files)
        self._hooks = hooks

    def ids(self) -> Iterator[TableId]:
        return map(TableId, self.streams.ids())

    def load_visible(self, table_id: TableId, caller: Caller) -> Loaded:
        return self.require_watchable(self.load(table_id), caller)

    def require_watchable(self, loaded: Loaded, caller: Caller) -> Loaded:
        """For reading: a private tournament's organiser and entrants see its other tables too."""
        if loaded.is_visible(caller):
            return loaded
        fixture, askers = loaded.table.fixture, self._hooks.of(SEES_TOURNAMENT_TABLE)
        if fixture and caller.player and any(sees(loaded.id, fixture, caller) for sees in askers):
            return loaded
        raise not_found("table")

    def has_accepted(self, table_id: TableId, key: IdempotencyKey | None) -> bool:
        """Whether this request is a retry. Raises 422 if its key came with another one."""
        if key is None:
            return False
        if remembered := self.streams.remembered(layout.shard_of(table_id), key, table_id):
            key.recall(remembered)
        return remembered is not None

    def row_of(self, table_id: str, packed: bytes | None) -> TableRow | None:
        """The stored row if it is genuine, or else that of the table, if it can be read."""
        if (values := self.rows.unpack(table_id, packed)) is not None:
            return TableRow(TableId(table_id), *values)
        return next((loaded.row for loaded in self.load_readable([table_id])), None)

    def rows_of(self, table_ids: Iterable[str]) -> list[TableRow]:
        rows = (self.row_of(id, packed) for id, packed in self.rows.stored(table_ids).items())
        return [row for row in rows if row]

    def on_stored(self, command: CommandRequest) -> None:
        if isinstance(command.action, Move):
            MOVES.labels(command.by.kind).inc()
