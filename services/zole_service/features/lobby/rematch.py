"""Playing again. The new table's id follows from the old one's, so all who ask find the same."""

from functools import partial
from itertools import takewhile

from zole.commands import AddBot, CreateTable, Join
from zole.errors import IllegalError, NotAllowedError
from zole.instants import Instant
from zole.rules import Rules
from zole.terms import SERVICE
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.seating import Seating

# An offer that was withdrawn or has expired can be made again, but each is one more to look past.
MOST_OFFERS = 10


def find_rematch(env: TablesEnv, old: Loaded) -> tuple[TableId | None, Loaded | None]:
    """The id of the table's rematch, and that table if it is on offer or has begun."""
    for offer in range(MOST_OFFERS):
        table_id = _offer_id(env, old.id, offer)
        loaded = env.tables.load_if_any(table_id)
        if loaded is None or loaded.table.status != "closed" or loaded.table.deals_started:
            return table_id, loaded
    return None, None


def rematch(seating: Seating, old: Loaded, key: IdempotencyKey | None) -> Loaded:
    """Every step is skipped once done, so a request that was cut short can simply be repeated."""
    env, player = seating.env, seating.caller.player
    own = old.table.seat_of(player)
    if own is None:
        raise NotAllowedError("not_seated", "Only a table's own players can ask for a rematch.")
    if old.table.status != "closed" or not old.table.deals_started:
        raise IllegalError(
            "no_rematch", "A rematch follows a table that was played and has closed."
        )
    if key and (earlier := _earlier_answer(env, old, key)):
        return _seat_bots(seating, old, earlier)

    table_id, offered = find_rematch(env, old)
    if table_id is None:
        raise IllegalError("no_rematch", "Too many offers have lapsed here. Make a new table.")
    bots_follow = any(seat.bot for seat in old.table.seats)
    if offered is None:
        rules = old.table.rules
        seating.check(rules)
        if rules.stake and not bots_follow:
            rules = seating.with_buy_in(rules, len(old.table.seats))
            seating.require_chips(table_id, rules.buy_in or 0)
        env.chat_modes.set(table_id, env.chat_modes.of(old.id))
        env.tables.create(partial(_empty_table, seating, old, rules), id=table_id)

    def seat(loaded: Loaded) -> Join | None:
        return Join(own) if loaded.table.seat_of(player) is None else None

    return _seat_bots(seating, old, seating.join(table_id, seat, key, bots_follow=bots_follow))


def _offer_id(env: TablesEnv, old_id: TableId, offer: int) -> TableId:
    return TableId(env.keyring.mac("rematch", f"{old_id} {offer}".encode()).hex()[:20])


def _earlier_answer(env: TablesEnv, old: Loaded, key: IdempotencyKey) -> Loaded | None:
    """The offer at which this request was accepted, even if it has lapsed since."""
    offers = (_offer_id(env, old.id, offer) for offer in range(MOST_OFFERS))
    made = takewhile(env.tables.load_if_any, offers)
    return next((env.tables.load(id) for id in made if env.tables.has_accepted(id, key)), None)


def _empty_table(seating: Seating, old: Loaded, rules: Rules, now: Instant) -> CommandRequest:
    table = CreateTable(
        rules=rules,
        seats=len(old.table.seats),
        origin="rematch",
        private=old.table.created.private,
        expires_at=seating.expiry(now),
        rematch_of=old.id,
        rake=seating.rake_for(rules),
    )
    # A player who created it would be put at seat 0, not in their old seat.
    return CommandRequest(table, SERVICE)


def _seat_bots(seating: Seating, old: Loaded, loaded: Loaded) -> Loaded:
    def request(seat: int, level: str, latest: Loaded) -> CommandRequest | None:
        seated = latest.table.seat_of(seating.caller.player) is not None
        wanted = seated and latest.table.status == "waiting" and seat in latest.table.empty_seats
        return CommandRequest(AddBot(level, seat), seating.caller.actor) if wanted else None

    for number, seat in enumerate(old.table.seats):
        if seat.bot is not None:
            loaded = seating.env.tables.change(loaded.id, partial(request, number, seat.bot))
    return loaded
