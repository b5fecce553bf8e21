"""The weeks and months that have leaderboards of their own. They are the calendar's, in UTC."""

from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, TypeAlias, get_args

from zole.instants import Instant

Length: TypeAlias = Literal["week", "month"]


class Period(NamedTuple):
    """From `start` until just before `end`."""

    name: str
    start: Instant
    end: Instant

    def holds(self, at: Instant) -> bool:
        return self.start <= at < self.end


def period_at(length: Length, at: Instant, *, previous: bool = False) -> Period:
    """The week, from Monday, or the month that holds this moment. Or the one before that."""
    day = datetime.fromtimestamp(at // 1000, UTC).replace(hour=0, minute=0, second=0)
    if length == "week":
        start = day - timedelta(days=day.weekday())
        end = start + timedelta(days=7)
    else:
        start = day.replace(day=1)
        end = (start + timedelta(days=31)).replace(day=1)
    period = Period(f"{length}-{start:%F}", *(int(t.timestamp()) * 1000 for t in (start, end)))
    return period_at(length, period.start - 1) if previous else period


def shown_periods(now: Instant) -> list[Period]:
    """This week and month, and the last ones."""
    return [period_at(n, now, previous=p) for n in get_args(Length) for p in (False, True)]
