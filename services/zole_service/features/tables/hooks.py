"""What becomes of tables when a player is erased, suspended or signed out, and in a restore."""

from collections.abc import Iterator, Sequence

from zole.codec import Json
from zole.commands import Leave, RenewSecrets
from zole.instants import format_instant
from zole.terms import Actor
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.features.players.extension_points import (
    ERASE,
    HAS_HISTORY,
    MAY_ERASE_ONESELF,
    OWN_DATA,
    REVOCATION,
    SUSPENSION,
)
from zole_service.features.players.records import Profile
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.listings import closed_tables_of, open_tables_of
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.seating import leave_if_waiting, waiting_tables
from zole_service.features.tables.shares import Shares
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import RECONCILE_PEOPLE, RESTORE, OnProgress, Rebuilt
from zole_service.problems import ProblemError


@HAS_HISTORY
def has_sat_at_a_table(tables: Tables, player: PlayerId) -> bool:
    return any(tables.index.page(name(player), 1) for name in (closed_tables_of, open_tables_of))


@MAY_ERASE_ONESELF
def refuse_with_a_stake_in_play(tables: Tables, profile: Profile) -> None:
    for loaded in _open_tables(tables, profile.player.id):
        if loaded.table.rules.stake and loaded.table.status in ("playing", "paused"):
            detail = f"You have a stake at table {loaded.id}. Ask again once it has closed."
            raise ProblemError(409, "stake_in_play", detail)


@ERASE
def leave_open_tables(tables: Tables, player: PlayerId) -> None:
    def leave(loaded: Loaded) -> CommandRequest | None:
        if loaded.table.status == "closed" or loaded.table.seat_of(player) is None:
            return None
        return CommandRequest(Leave(), Actor("player", player))

    for loaded in _open_tables(tables, player):
        tables.change(loaded.id, leave)


@ERASE
def revoke_share_links(env: TablesEnv, player: PlayerId) -> None:
    """They can no longer revoke a link themselves. The table's other players may make a new one."""
    for tables_of in (open_tables_of, closed_tables_of):
        env.shares.delete(id for _, id in env.tables.index.walk(tables_of(player)))


@RECONCILE_PEOPLE
def repeat_revocations_of_shares(
    shares: Shares, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    """A link that was made since the restore has another digest, and stands."""
    for entry in entries:
        if entry["type"] == "share_revoked" and shares.digest(entry["table"]) == entry["digest"]:
            shares.revoke(entry["table"], by=entry["player"])
            report.counts["share_links"] += 1


@SUSPENSION
def leave_when_suspended(tables: Tables, player: PlayerId, suspended: bool) -> None:
    if suspended:
        _leave_waiting_tables(tables, player)


@REVOCATION
def leave_when_signed_out(tables: Tables, player: PlayerId, for_good: bool) -> None:
    _leave_waiting_tables(tables, player)


def _leave_waiting_tables(tables: Tables, player: PlayerId) -> None:
    """Otherwise the next to sit down would be dealt in with someone who cannot move."""
    for loaded in waiting_tables(tables, player):
        leave_if_waiting(tables, loaded.id, player)


@OWN_DATA
def own_tables(tables: Tables, player: PlayerId) -> Json:
    listed = [
        {
            "id": table,
            "closed": closed,
            "at": format_instant(at),
            "export": f"/v1/tables/{table}/export",
        }
        for closed, tables_of in ((True, closed_tables_of), (False, open_tables_of))
        for at, table in tables.index.walk(tables_of(player))
    ]
    return {"tables": listed}


@RESTORE
def renew_seeds(tables: Tables, operator: Actor, report: Rebuilt, progress: OnProgress) -> None:
    """The cards of open tables may have been seen since the backup was taken."""

    def renew(loaded: Loaded) -> CommandRequest | None:
        return None if loaded.table.status == "closed" else CommandRequest(RenewSecrets(), operator)

    report.counts["renewed_tables"] = 0
    for done, table_id in enumerate(tables.ids()):
        try:
            if renew(tables.load(table_id)):
                tables.change(table_id, renew)
                report.counts["renewed_tables"] += 1
        except (DamagedHistoryError, ProblemError) as error:
            report.damaged[table_id] = str(error)
        progress("seeds", done, 0)


def _open_tables(tables: Tables, player: PlayerId) -> Iterator[Loaded]:
    return tables.load_readable(id for _, id in tables.index.walk(open_tables_of(player)))
