"""The door through which everyone sits down: at a table of their own, another's, or a match."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Protocol

from zole.commands import CreateTable, Join
from zole.instants import Instant
from zole.rules import Rules
from zole.terms import Actor
from zole_service.app import Service
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.lobby.matches import Matches
from zole_service.features.tables.listings import open_tables_of
from zole_service.http.callers import while_suspended
from zole_service.problems import ProblemError


class Applicant(Protocol):
    """Whoever is asking. `player` is None for an operator."""

    @property
    def actor(self) -> Actor: ...
    @property
    def player(self) -> str | None: ...
    @property
    def guest(self) -> bool: ...
    @property
    def suspended(self) -> bool: ...


class Door:
    """It judges only what is about to be stored, so a repeat of an accepted request gets by."""

    def __init__(self, service: Service, applicant: Applicant, entropy: str | None) -> None:
        self.service = service
        self.applicant = applicant
        self._entropy = entropy

    def create(
        self,
        table: Callable[[Instant], CreateTable],
        request: Request | None = None,
        table_id: str | None = None,
    ) -> Loaded:
        def order(now: Instant) -> Order:
            action = table(now)
            self.check(action.rules)
            return Order(action, self.applicant.actor, self._entropy)

        return self.service.tables.create(order, request, table_id)

    def join(
        self, table_id: str, seat: Callable[[Loaded], Join | None], request: Request | None = None
    ) -> Loaded:
        """`seat` may refuse, or return None to change nothing."""

        def order(loaded: Loaded) -> Order | None:
            if (action := seat(loaded)) is None:
                return None
            # Anyone seated already gets the engine's plainer answer.
            if loaded.table.seat_of(self.applicant.player) is None:
                self.check(loaded.table.rules)
            return Order(action, self.applicant.actor, self._entropy)

        return self.service.tables.change(table_id, order, request)

    def check(self, rules: Rules) -> None:
        settings, applicant = self.service.settings, self.applicant
        refuse_if_suspended(applicant)
        if rules.stake > settings.max_stake:
            detail = f"rules.stake must be at most {settings.max_stake} on this service."
            raise ProblemError(422, "stake_too_high", detail)
        if applicant.player is None:
            return
        if rules.stake and applicant.guest and not settings.guest_stakes:
            detail = "Guests cannot play for a stake on this service. Sign in first."
            raise ProblemError(403, "guests_cannot_stake", detail)
        most = settings.max_open_tables
        if (
            settings.rate_limits
            and self.service.index.count(open_tables_of(applicant.player)) >= most
        ):
            detail = (
                f"You may sit at {most} open tables at most. Finish one, or leave one that waits."
            )
            raise ProblemError(409, "too_many_open_tables", detail)

    def expiry(self, now: Instant) -> Instant:
        return now + self.service.settings.waiting_seconds * 1000


@contextmanager
def door_for(
    service: Service, applicant: Applicant, entropy: str | None = None, *, alone: bool = False
) -> Iterator[Door]:
    """One request of a player at a time while tables are counted, and always if `alone`."""
    player = applicant.player if alone or service.settings.rate_limits else None
    with Matches(service.redis).one_at_a_time(player) if player else nullcontext():
        yield Door(service, applicant, entropy)


def refuse_if_suspended(applicant: Applicant) -> None:
    if applicant.suspended:
        raise while_suspended("fill a seat")
