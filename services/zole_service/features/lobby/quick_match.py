"""Seating people who want the same game together."""

from typing import NamedTuple

from zole.commands import CreateTable, Join
from zole.instants import Instant
from zole.rules import Rules
from zole.terms import BotFill
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.repository import Loaded
from zole_service.features.lobby.matches import Matches
from zole_service.features.tables.listings import quick_matches
from zole_service.features.tables.repository import load_existing
from zole_service.features.tables.seating import Door
from zole_service.problems import ProblemError

# Each failed try means that a table has filled, so these run out only in a great crowd.
_TRIES = 50
_LOOKED_AT = 5


class Wish(NamedTuple):
    """With `bots_after_seconds` None, the player waits for people until the table expires."""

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


def quick_match(door: Door, wish: Wish, request: Request | None) -> Loaded:
    """Needs a door that the player has alone, or two copies of a request could part ways."""
    service, player = door.service, door.applicant.player
    matches, kind = Matches(service.redis), quick_matches(wish.rules, wish.seats)
    if request and (earlier := _earlier_answer(door, matches, request)):
        return earlier

    tried = None
    for _ in range(_TRIES):
        listed = (listing.table for listing in service.index.page(kind, _LOOKED_AT))
        waiting = [loaded for loaded in load_existing(service, listed) if wish.is_met_by(loaded)]
        waiting.sort(key=lambda loaded: loaded.table.seat_of(player) is None)
        tried = waiting[0].id if waiting else matches.gathering(kind, spent=tried)
        if request:
            # Noted first: if this process dies once they are seated, the retry must find the table.
            matches.note_attempt(request, tried, accepted=False)
        if seated := _sit(door, wish, tried, exists=bool(waiting)):
            if request:
                matches.note_attempt(request, tried, accepted=True)
            return seated
    detail = "Very many people are sitting down just now. Try again."
    raise ProblemError(503, "table_busy", detail, headers={"Retry-After": "1"})


def _earlier_answer(door: Door, matches: Matches, request: Request) -> Loaded | None:
    if (attempt := matches.last_attempt(request)) is None:
        return None
    for loaded in load_existing(door.service, [attempt.table]):
        seated = loaded.table.seat_of(door.applicant.player) is not None
        if loaded.table.created.origin == "quick_match" and (attempt.accepted or seated):
            request.recall(attempt.remembered)
            return loaded
    return None


def _sit(door: Door, wish: Wish, table_id: str, *, exists: bool) -> Loaded | None:
    """The table with the player at it, or None if it has stopped waiting."""
    suits = False

    def new_table(now: Instant) -> CreateTable:
        return CreateTable(
            rules=wish.rules,
            seats=wish.seats,
            origin="quick_match",
            expires_at=door.expiry(now),
            bot_fill=wish.bot_fill(now),
        )

    def seat(loaded: Loaded) -> Join | None:
        nonlocal suits
        suits = wish.is_met_by(loaded)
        if suits and loaded.table.seat_of(door.applicant.player) is None:
            return Join(bot_fill=wish.bot_fill(loaded.now))
        return None

    if not exists and not any(load_existing(door.service, [table_id])):
        made = door.create(new_table, table_id=table_id)
        # Others may have filled it already. If someone else made it, we are not at it yet.
        if made.table.seat_of(door.applicant.player) is not None:
            return made
    loaded = door.join(table_id, seat)
    return loaded if suits else None
