"""A statement's period, from days or times in a time zone."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from zole.instants import Instant
from zole_service.problems import ProblemError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_UNESCAPED_PLUS = re.compile(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)")
_YEARS = range(1970, 9000)


class Span(NamedTuple):
    """From `since`, included, to `until`, not included. None leaves that end open."""

    since: Instant | None
    until: Instant | None
    zone: ZoneInfo

    @classmethod
    def of(cls, since: str | None, until: str | None, zone: str) -> "Span":
        """A day is included whole. A time with no offset is in the zone."""
        try:
            place = ZoneInfo(zone)
        except (LookupError, ValueError, OSError):
            raise _invalid("zone", "Must be an IANA time zone, such as Europe/Riga.") from None
        span = cls(_read("since", since, place, 0), _read("until", until, place, 1), place)
        if span.since is not None and span.until is not None and span.until < span.since:
            raise _invalid("until", "Must not be before `since`.")
        return span

    @classmethod
    def until_end_of(cls, at: str | None, zone: str) -> "Span":
        span = cls.of(None, None, zone)
        return span._replace(until=_read("at", at, span.zone, 1))

    def local_time(self, at: Instant) -> str:
        moment = _EPOCH + timedelta(milliseconds=at)
        return moment.astimezone(self.zone).isoformat(timespec="milliseconds")


def _read(field: str, text: str | None, zone: ZoneInfo, days_on: int) -> Instant | None:
    if text is None:
        return None
    text = _UNESCAPED_PLUS.sub(r"\1+", text.strip().upper())
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if not (moment and moment.year in _YEARS and (_DAY.fullmatch(text) or _TIME.fullmatch(text))):
        fault = "Must be a day, as 2027-01-05, or a time, as 2027-01-05T18:00:00Z, from 1970 on."
        raise _invalid(field, fault)
    moment += timedelta(days=days_on if _DAY.fullmatch(text) else 0)
    # Rounded up, since entries are booked in whole milliseconds.
    return -((_EPOCH - moment.replace(tzinfo=moment.tzinfo or zone)) // timedelta(milliseconds=1))


def _invalid(field: str, fault: str) -> ProblemError:
    errors = [{"field": field, "detail": fault}]
    return ProblemError(422, "invalid_request", f"{field}: {fault}", errors=errors)
