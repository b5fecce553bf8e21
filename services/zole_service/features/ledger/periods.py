"""A statement's period, from days or times in a time zone."""

from collections.abc import Callable
from typing import NamedTuple
from zoneinfo import ZoneInfo

from zole.instants import Instant, parse_instant
from zole_service.problems import ProblemError
from zole_service.text.times import end_instant, first_instant, time_zone

# From the first day of 1970 in any zone.
_EARLIEST, _LATEST = parse_instant("1969-12-31T00:00Z"), parse_instant("9000-01-02T00:00Z")


class Span(NamedTuple):
    """From `since`, included, to `until`, not included. None leaves that end open."""

    since: Instant | None
    until: Instant | None
    zone: ZoneInfo

    @classmethod
    def of(cls, since: str | None, until: str | None, zone: str) -> "Span":
        """A day is included whole. A time with no offset is in the zone."""
        try:
            place = time_zone(zone)
        except ValueError as error:
            raise _invalid("zone", str(error)) from None
        start = _read("since", since, place, first_instant)
        span = cls(start, _read("until", until, place, end_instant), place)
        if span.since is not None and span.until is not None and span.until < span.since:
            raise _invalid("until", "Must not be before `since`.")
        return span

    @classmethod
    def until_end_of(cls, at: str | None, zone: str) -> "Span":
        span = cls.of(None, None, zone)
        return span._replace(until=_read("at", at, span.zone, end_instant))


def _read(
    field: str, text: str | None, zone: ZoneInfo, read: Callable[[str, ZoneInfo], Instant]
) -> Instant | None:
    if text is None:
        return None
    try:
        instant = read(text, zone)
    except ValueError as error:
        raise _invalid(field, str(error)) from None
    if not _EARLIEST <= instant <= _LATEST:
        raise _invalid(field, "Must be in the years 1970 to 8999.")
    return instant


def _invalid(field: str, fault: str) -> ProblemError:
    errors = [{"field": field, "detail": fault}]
    return ProblemError(422, "invalid_request", f"{field}: {fault}", errors=errors)
