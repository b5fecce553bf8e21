"""The limits that a player sets on themselves, and the totals that count against them."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias, get_args

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole_service.features.players.accounts import FOR_GOOD
from zole_service.problems import ProblemError, invalid_field

# Calendar periods in UTC. A week begins on Monday.
Period: TypeAlias = Literal["day", "week", "month"]
_DAY_MS = 86_400_000
LOOSENING_MS = _DAY_MS  # How long a looser limit waits.
# An exclusion ends staked tables early, so a brief one would let a player quit while ahead.
SHORTEST_EXCLUSION_MS = _DAY_MS


def start_of(period: Period, at: Instant) -> Instant:
    day = datetime.fromtimestamp(at // 1000, UTC)
    days_gone = {"day": 0, "week": day.weekday(), "month": day.day - 1}[period]
    return (at // _DAY_MS - days_gone) * _DAY_MS


class Totals(NamedTuple):
    """Chips, summed over the day, the week and the month of the time `at`."""

    at: Instant = 0
    day: int = 0
    week: int = 0
    month: int = 0

    def of(self, period: Period, now: Instant) -> int:
        chips: int = getattr(self, period)
        return chips if self.at >= start_of(period, now) else 0

    def plus(self, chips: int, now: Instant) -> "Totals":
        if not chips:
            return self
        return Totals(now, *(self.of(period, now) + chips for period in get_args(Period)))


class Cap(NamedTuple):
    """At most so many chips in each such period."""

    chips: int
    period: Period

    def is_within(self, other: "Cap") -> bool:
        """Whether it allows nothing that the other forbids. A week can lie in two months."""
        return self.chips <= other.chips and other.period in (self.period, "day")


class Limit(NamedTuple):
    """The `cap` in force. If `next_from` is set, `next` replaces it then. None is no limit."""

    cap: Cap | None = None
    next: Cap | None = None
    next_from: Instant | None = None
    set_at: Instant = 0

    def at(self, now: Instant) -> "Limit":
        is_due = self.next_from is not None and self.next_from <= now
        return Limit(self.next, set_at=self.set_at) if is_due else self

    def caps(self, now: Instant) -> list[Cap]:
        """One that waits applies too, since it may be tighter in amount or in period."""
        cap, waiting, *_ = self.at(now)
        return [each for each in (cap, waiting) if each]

    def changed(self, asked: Json, name: str, now: Instant) -> "Limit":
        """After a request with the fields `NAME_limit` and `NAME_period`, either or neither."""
        limit, amount, length = self.at(now), f"{name}_limit", f"{name}_period"
        latest = limit.next if limit.next_from else limit.cap
        chips = asked.get(amount, latest.chips if latest else None)
        if length in asked and amount not in asked and latest is None:
            raise invalid_field(length, f"Needs a {amount}.")
        known = latest or limit.cap
        period = asked.get(length, known.period if known else "day")
        wanted = None if chips is None else Cap(chips, period)
        if wanted == latest:
            return self
        if limit.cap is None or (wanted and wanted.is_within(limit.cap)):
            return Limit(wanted, set_at=now)
        return Limit(limit.cap, wanted, now + LOOSENING_MS, now)


class Limits(NamedTuple):
    excluded_until: Instant = 0
    loss: Limit = Limit()
    deposit: Limit = Limit()

    def changed(self, asked: Json, now: Instant) -> "Limits":
        """After a request. What it leaves out stays as it is."""
        until = asked.get("excluded_until", self.excluded_until) or 0
        if now < self.excluded_until and until < self.excluded_until:
            detail = (
                f"You are excluded until {format_instant(self.excluded_until)}. "
                "An exclusion can be made longer, and never shorter."
            )
            raise ProblemError(409, "exclusion_in_force", detail)
        earliest = now + SHORTEST_EXCLUSION_MS
        if until not in (0, self.excluded_until) and not earliest <= until < FOR_GOOD:
            raise invalid_field(
                "excluded_until", "Must be at least 24 hours ahead, and before the year 9999."
            )
        loss = self.loss.changed(asked, "loss", now)
        deposit = self.deposit.changed(asked, "deposit", now)
        return Limits(max(until, self.excluded_until), loss, deposit)

    def merged(self, other: "Limits") -> "Limits":
        """The longer exclusion, and of each limit the one that was set later."""
        return Limits(
            max(self.excluded_until, other.excluded_until),
            max(self.loss, other.loss, key=lambda limit: limit.set_at),
            max(self.deposit, other.deposit, key=lambda limit: limit.set_at),
        )

    def any_in_force(self, now: Instant) -> bool:
        return now < self.excluded_until or any([*self.loss.caps(now), *self.deposit.caps(now)])
