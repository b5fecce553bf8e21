"""Playing again. The new table's id follows from the old one's, so all who ask find the same."""

from functools import partial
from itertools import count

from zole.commands import AddBot, CreateTable, Join
from zole.errors import IllegalError, NotAllowedError
from zole.instants import Instant
from zole.terms import Actor
from zole_service.app import Service
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.tables.repository import load_if_any
from zole_service.features.tables.seating import Door

# An offer that was withdrawn or has expired can be made again, but each is one more to look past.
MOST_OFFERS = 10


def find_rematch(service: Service, old: Loaded) -> tuple[str | None, Loaded | None]:
    """The id of the table's rematch, and that table if it is on offer or has begun."""
    for offer in range(MOST_OFFERS):
        table_id = _offer_id(service, old.id, offer)
        loaded = load_if_any(service, table_id)
        if loaded is None or loaded.table.status != "closed" or loaded.table.deals_started:
            return table_id, loaded
    return None, None


def rematch(door: Door, old: Loaded, request: Request | None) -> Loaded:
    """Every step is skipped once done, so a request that was cut short can simply be repeated."""
    service, player = door.service, door.applicant.player
    own = old.table.seat_of(player)
    if own is None:
        raise NotAllowedError("not_seated", "Only a table's own players can ask for a rematch.")
    if old.table.status != "closed" or not old.table.deals_started:
        raise IllegalError(
            "no_rematch", "A rematch follows a table that was played and has closed."
        )
    if request and (earlier := _earlier_answer(service, old, request)):
        return _seat_bots(door, old, earlier)

    table_id, offered = find_rematch(service, old)
    if table_id is None:
        raise IllegalError("no_rematch", "Too many offers have lapsed here. Make a new table.")
    if offered is None:
        door.check(old.table.rules)
        service.tables.create(partial(_empty_table, door, old), table_id=table_id)

    def seat(loaded: Loaded) -> Join | None:
        return Join(own) if loaded.table.seat_of(player) is None else None

    return _seat_bots(door, old, door.join(table_id, seat, request))


def _offer_id(service: Service, old_id: str, offer: int) -> str:
    return service.keyring.mac("rematch", f"{old_id} {offer}".encode()).hex()[:20]


def _earlier_answer(service: Service, old: Loaded, request: Request) -> Loaded | None:
    """The offer at which this request was accepted, even if it has lapsed since."""
    for offer in count():
        table_id, unknown = _offer_id(service, old.id, offer), list[Loaded]()
        if load_if_any(service, table_id) is None:
            break
        # A table asks for an order only if it does not remember the request.
        loaded = service.tables.change(table_id, unknown.append, request)
        if not unknown:
            return loaded
    return None


def _empty_table(door: Door, old: Loaded, now: Instant) -> Order:
    table = CreateTable(
        rules=old.table.rules,
        seats=len(old.table.seats),
        origin="rematch",
        private=old.table.created.private,
        expires_at=door.expiry(now),
        rematch_of=old.id,
    )
    # A player who created it would be put at seat 0, not in their old seat.
    return Order(table, Actor("service"))


def _seat_bots(door: Door, old: Loaded, loaded: Loaded) -> Loaded:
    def order(seat: int, level: str, latest: Loaded) -> Order | None:
        seated = latest.table.seat_of(door.applicant.player) is not None
        wanted = seated and latest.table.status == "waiting" and seat in latest.table.empty_seats
        return Order(AddBot(level, seat), door.applicant.actor) if wanted else None

    for number, seat in enumerate(old.table.seats):
        if seat.bot is not None:
            loaded = door.service.tables.change(loaded.id, partial(order, number, seat.bot))
    return loaded
