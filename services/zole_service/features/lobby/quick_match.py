"""Seating people who want the same game together."""

from collections.abc import Callable
from typing import NamedTuple

from zole.commands import CreateTable, Join
from zole.instants import Instant
from zole.rules import Rules
from zole.terms import BotFill
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.lobby.settings import LobbySettings
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import quick_matches
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.seating import Seating, leave_if_waiting
from zole_service.http.callers import PlayerId
from zole_service.live.subscription import Live
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts
from zole_service.retries import retry

_lua = Scripts(__file__)

# Only needed until the table is on the index.
_GATHERING_MS = 60_000
_REQUEST_SECONDS = 2 * 86_400
_LOOKED_AT = 20


class Attempt(NamedTuple):
    """Where a quick-match request was last headed. `remembered` is for `IdempotencyKey.recall`."""

    accepted: bool
    table: str
    remembered: bytes


class Matches:
    """Where quick matches gather, and where each recent request for one was headed. It expires."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def next_table_id(self, kind: str, spent: str | None) -> TableId:
        """The id, the same for everyone, of the next table of a kind. It may not exist yet."""
        arguments = spent or "", layout.new_id(), _GATHERING_MS
        found = _lua.run(self._client, "next_match", [f"zole:gathering:{kind}"], *arguments)
        return TableId(found.decode())

    def note_attempt(self, key: IdempotencyKey, table_id: TableId, *, accepted: bool) -> None:
        value = b"%d%b%b" % (accepted, key.fingerprint, table_id.encode())
        self._client.set(_attempt_key(key), value, ex=_REQUEST_SECONDS)

    def last_attempt(self, key: IdempotencyKey) -> Attempt | None:
        if (value := self._client.get(_attempt_key(key))) is None:
            return None
        table = value[1 + len(key.fingerprint) :].decode(errors="replace")
        return Attempt(value[:1] == b"1", table, value[1:])


def _attempt_key(key: IdempotencyKey) -> str:
    return f"zole:match-request:{key.digest.hex()}"


class MatchQueue:
    """Knows who among those waiting for a quick match is still there, and who may sit with whom."""

    def __init__(
        self, settings: LobbySettings, tables: Tables, players: Players, blocks: Blocks, live: Live
    ) -> None:
        self._settings, self._tables, self._players = settings, tables, players
        self._blocks, self._slots = blocks, live.hub.slots

    def enter(self, player: PlayerId, seconds: int) -> None:
        self._players.watch_presence(player, seconds)

    def keeps_apart(self, player: PlayerId, loaded: Loaded) -> bool:
        return self._blocks.keep_apart(player, loaded.players)

    def without_absentees(self, loaded: Loaded) -> Loaded:
        """Free the seats of those who are suspended, erased, locked out or gone."""
        # Someone who asked for slow turns is not expected to keep the app open.
        patience = max(self._settings.queue_seconds, loaded.table.rules.turn_seconds or 0) * 1000
        able = self._players.able_to_play(loaded.players)
        for player in loaded.players:
            seen = self._players.last_seen(player)
            is_silent = seen is not None and loaded.now - seen > patience
            if player not in able or (is_silent and not self._slots.held(player)):
                loaded = leave_if_waiting(self._tables, loaded.id, player)
        return loaded


class MatchRequest(NamedTuple):
    """The game that a player asks quick match for.

    With `bots_after_seconds` None, the player waits for people until the table expires.
    """

    rules: Rules
    seats: int
    bots_after_seconds: int | None
    bot_level: str

    def bot_fill(self, now: Instant) -> BotFill | None:
        wait = self.bots_after_seconds
        return None if wait is None else BotFill(now + wait * 1000, self.bot_level)

    def is_met_by(self, loaded: Loaded) -> bool:
        table = loaded.table
        waiting = table.status == "waiting" and table.created.origin == "quick_match"
        return waiting and (table.rules, len(table.seats)) == (self.rules, self.seats)

    def agrees_on_bots(self, loaded: Loaded) -> bool:
        """Whether all here want bots as this player does, so that nobody gets any unasked."""
        people = (seat for seat in loaded.table.seats if seat.player)
        return all((seat.bot_fill is None) == (self.bots_after_seconds is None) for seat in people)


def quick_match(
    seating: Seating, queue: MatchQueue, wanted: MatchRequest, key: IdempotencyKey | None
) -> Loaded:
    """`seating` must be the player's alone, or two copies of a request could part ways."""
    env, player = seating.env, seating.caller.player_id
    wanted = wanted._replace(rules=seating.with_buy_in(wanted.rules, wanted.seats))
    matches, kind = Matches(env.redis), quick_matches(wanted.rules, wanted.seats)
    if key and (earlier := _earlier_answer(seating, matches, key)):
        return earlier

    queue.enter(player, env.settings.waiting_seconds)
    tried: TableId | None = None
    rake = seating.rake_for(wanted.rules)  # The one that the player could read beforehand.

    def suits(loaded: Loaded) -> bool:
        if not wanted.is_met_by(loaded) or loaded.table.rake != rake:
            return False
        if loaded.table.seat_of(player) is not None:
            return wanted.agrees_on_bots(loaded)
        # No bot can come to a table that this player fills.
        agrees = wanted.agrees_on_bots(loaded) or len(loaded.table.empty_seats) == 1
        return agrees and not queue.keeps_apart(player, loaded)

    def choose() -> Loaded | None:
        """The player's own table, or else the oldest that suits them."""
        listed = (listing.id for listing in env.tables.index.page(kind, _LOOKED_AT))
        waiting = [each for each in env.tables.load_readable(listed) if wanted.is_met_by(each)]
        for loaded in sorted(waiting, key=lambda each: each.table.seat_of(player) is None):
            if suits(queue.without_absentees(loaded)):
                return loaded
            if loaded.table.seat_of(player) is not None:  # They have changed their mind on bots.
                leave_if_waiting(env.tables, loaded.id, player)
        return None

    def attempt() -> Loaded | None:
        nonlocal tried
        chosen, wants_bots = choose(), wanted.bots_after_seconds is not None
        tried = (
            chosen.id if chosen else matches.next_table_id(f"{kind}:{wants_bots:d}", spent=tried)
        )
        if key:
            # Noted first: if this process dies once they are seated, the retry must find the table.
            matches.note_attempt(key, tried, accepted=False)
        if seated := _sit(seating, wanted, suits, tried, exists=chosen is not None):
            if key:
                matches.note_attempt(key, tried, accepted=True)
            return seated
        return None

    # Each failed attempt means that a table has filled, or does not suit.
    return retry(attempt, "table")


def _earlier_answer(seating: Seating, matches: Matches, key: IdempotencyKey) -> Loaded | None:
    if (attempt := matches.last_attempt(key)) is None:
        return None
    for loaded in seating.env.tables.load_readable([attempt.table]):
        seated = loaded.table.seat_of(seating.caller.player) is not None
        if loaded.table.created.origin == "quick_match" and (attempt.accepted or seated):
            key.recall(attempt.remembered)
            return loaded
    return None


def _sit(
    seating: Seating,
    wanted: MatchRequest,
    suits: Callable[[Loaded], bool],
    table_id: TableId,
    *,
    exists: bool,
) -> Loaded | None:
    """The table with the player at it, or None if it does not suit them by now."""
    is_suitable = False

    def new_table(now: Instant) -> CreateTable:
        return CreateTable(
            rules=wanted.rules,
            seats=wanted.seats,
            origin="quick_match",
            expires_at=seating.expiry(now),
            bot_fill=wanted.bot_fill(now),
        )

    def seat(loaded: Loaded) -> Join | None:
        nonlocal is_suitable
        is_suitable = suits(loaded)
        if is_suitable and loaded.table.seat_of(seating.caller.player) is None:
            return Join(bot_fill=wanted.bot_fill(loaded.now))
        return None

    if not exists and not any(seating.env.tables.load_readable([table_id])):
        made = seating.create(new_table, table_id=table_id)
        # Others may have filled it already. If someone else made it, we are not at it yet.
        if made.table.seat_of(seating.caller.player) is not None:
            return made
    loaded = seating.join(table_id, seat)
    return loaded if is_suitable else None
