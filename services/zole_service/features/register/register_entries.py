"""The entries that a table's events, operators' acts and changes of credentials become."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache

from zole import events as e
from zole.codec import Json
from zole.instants import format_instant
from zole.state import Table
from zole_service.eventstore.errors import TamperedError
from zole_service.features.operators.acts import ACTED, Act
from zole_service.features.operators.log import CORRECTION, PUBLISHED
from zole_service.features.operators.repository import LOG, LogRepository
from zole_service.features.players import repository as credentials
from zole_service.features.register.sources import Source
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.repository import Tables

_TABLES_REMEMBERED = 4_096
_EVENTS_A_READ = 16


class Lineups:
    """Who plays at each table, and for what. That is settled when play starts."""

    def __init__(self, tables: Tables) -> None:
        self._streams = tables.streams
        self._at_start = lru_cache(_TABLES_REMEMBERED)(self._read_to_start)

    def shares(self, table_id: str, points: Sequence[int]) -> list[Json]:
        table = self._at_start(table_id)
        stake = table.rules.stake if table.counts else 0
        return [
            {"seat": number, "player": seat.player, "points": won, "chips": won * stake}
            for number, (seat, won) in enumerate(zip(table.seats, points, strict=True))
        ]

    def _read_to_start(self, table_id: str) -> Table:
        """Only the first few events are read, so a quarantine or later damage is no obstacle."""
        table, read = None, 0
        while True:
            for commit in self._streams.commits(table_id, read + _EVENTS_A_READ, read):
                for seq, event in commit.events():
                    if seq > read:
                        table, read = TABLES.evolve(table, event, commit.head.at), seq
                    if table is not None and isinstance(event, e.TableStarted):
                        return table
                    if isinstance(event, e.TableClosed):
                        raise TamperedError("table", table_id, seq, "it closed before it started")


def _entries(lineups: Lineups, table_id: str, event: e.Event) -> Iterator[Json]:
    match event:
        case e.TableCreated():
            options = {"origin": event.origin, "private": event.private, "seats": event.seats}
            yield {"type": "table_opened", "stake": event.rules.stake, **options}
        case e.DealFinished():
            players = lineups.shares(table_id, event.payments)
            yield {"type": "deal_settled", "deal": event.deal, "players": players}
        case e.PulesSettled():
            yield {"type": "pules_settled", "players": lineups.shares(table_id, event.payments)}
        case e.TableClosed():
            yield {"type": "table_closed", "reason": event.reason}


TABLE_ENTRIES = Source(
    TABLES, frozenset({"table_created", "deal_finished", "pules_settled", "table_closed"}), _entries
)


def _act_entries(_: LogRepository, id: str, act: Act) -> Iterator[Json]:
    """An operator's own words, and names, stay in the log."""
    told = ["table", "player", *act.details.get(PUBLISHED, ())]
    if act.action == CORRECTION:
        if "account" in act.details:
            return  # It only asks. The ledger enters the correction, if it is made.
        told.append("chips")  # In formats 1 and 2, the entry was the correction.
    about = {name: act.details[name] for name in told if name in act.details}
    yield about | {"type": "operator_acted", "action": act.action, "operator": act.by.id}


LOG_ENTRIES = Source(LOG, frozenset({ACTED}), _act_entries)


_DEVICE_ENTRIES = {
    credentials.DeviceAdded: "device_added",
    credentials.DeviceEnded: "device_ended",
    credentials.RecoveryCodeChanged: "recovery_code_changed",
}


def _credential_entries(
    _: credentials.Credentials, player: str, event: credentials.CredentialEvent
) -> Iterator[Json]:
    match event:
        case credentials.TokenReplaced(digest, at):
            own = {"type": "token_replaced", "digest": digest, "decided_at": format_instant(at)}
        case credentials.TokensRevoked(at):
            own = {"type": "tokens_revoked", "decided_at": format_instant(at)}
        case (
            credentials.DeviceAdded()
            | credentials.DeviceEnded()
            | credentials.RecoveryCodeChanged()
        ):
            own = asdict(event) | {"decided_at": format_instant(event.decided_at)}
            own["type"] = _DEVICE_ENTRIES[type(event)]
        case credentials.ShareRevoked(table, digest):
            own = {"type": "share_revoked", "table": table, "digest": digest}
        case credentials.LoginMoved(to):
            own = {"type": "login_moved", "to": to}
        case credentials.PlayerErased():
            own = {"type": "player_erased"}
    yield own | {"player": player}


CREDENTIAL_ENTRIES = Source(
    credentials.CREDENTIALS,
    frozenset(
        {
            "token_replaced",
            "tokens_revoked",
            "share_revoked",
            "login_moved",
            "player_erased",
            *_DEVICE_ENTRIES.values(),
        }
    ),
    _credential_entries,
)
