"""Erasing a person. Histories hold only a random id, so they stay as they are, and still verify."""

from collections.abc import Iterator

from zole import Actor
from zole.commands import Leave
from zole_service.app import Service
from zole_service.eventstore.derived import results_are_due
from zole_service.eventstore.index import Listing
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.players.logins import point_login
from zole_service.features.players.records import Profile
from zole_service.features.results.ledger import balance
from zole_service.features.results.projecting import project_table
from zole_service.features.tables.listings import closed_tables_of, open_tables_of
from zole_service.http.callers import while_suspended
from zole_service.problems import ProblemError

_PAGE = 200


def erase_oneself(service: Service, profile: Profile) -> None:
    """As `erase`, unless that would be a way out of a suspension, a stake or a debt."""
    player = profile.player
    if player.suspended:
        raise while_suspended("erase yourself")
    for _, table_id in tables_on(service, open_tables_of(player.id)):
        table = service.tables.load(table_id).table
        if table.rules.stake and table.status in ("playing", "paused"):
            detail = f"You have a stake at table {table_id}. Ask again once it has closed."
            raise ProblemError(409, "stake_in_play", detail)
    # A guest can walk away anyway, but a login would come back with a clean slate.
    if profile.login and (chips := _chips_now(service, player.id)) < 0:
        detail = f"You owe {-chips:,} chips. Settle with the operator, who can also erase you."
        raise ProblemError(409, "chips_owed", detail)
    erase(service, player.id)


def erase(service: Service, player: str) -> None:
    """Leave every open table, then forget the name and credentials. It is safe to repeat."""
    _leave_tables(service, player)
    if (profile := service.players.profile(player)) and profile.login:
        point_login(service.redis, profile.login, player, None)
    service.players.erase(player)
    _leave_tables(service, player)  # Any that were joined while the token still worked.


def tables_on(service: Service, list_name: str) -> Iterator[Listing]:
    """Every table of one of the index's lists, the oldest first."""
    after = None
    while page := service.index.page(list_name, _PAGE, after):
        yield from page
        after = page[-1]


def _chips_now(service: Service, player: str) -> int:
    """The balance is a projection, and may not have heard yet of a table that was just lost."""
    for _, table_id in tables_on(service, closed_tables_of(player)):
        if results_are_due(service.redis, table_id):
            project_table(service, table_id)
    return balance(service, player).chips


def _leave_tables(service: Service, player: str) -> None:
    def leave(loaded: Loaded) -> Order | None:
        if loaded.table.status == "closed" or loaded.table.seat_of(player) is None:
            return None
        return Order(Leave(), Actor("player", player))

    for _, table_id in tables_on(service, open_tables_of(player)):
        service.tables.change(table_id, leave)
