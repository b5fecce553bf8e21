"""Statements: a period in a time zone, and the register's entries of it between two balances."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from zoneinfo import ZoneInfo

from zole.codec import Json
from zole.instants import Instant, format_instant, parse_instant
from zole_service.features.ledger.balances import BookedBalances, account_of
from zole_service.features.operators.log import DamagedLogError, OperatorLog
from zole_service.features.register.entries import OPERATOR_LOG, Entry, booked_at, chips_moved
from zole_service.features.register.register import Period, Register
from zole_service.problems import invalid_field
from zole_service.text.printable import as_csv
from zole_service.text.times import end_instant, first_instant, local_time, time_zone

# From the first day of 1970 in any zone.
_EARLIEST, _LATEST = parse_instant("1969-12-31T00:00Z"), parse_instant("9000-01-02T00:00Z")
_KINDS = {"deal_settled": "deal", "pules_settled": "pules", "operator_acted": "correction"}
_COLUMNS = (
    "index", "booked_at", "local_time", "at", "player", "kind", "chips", "balance", "account",
    "reference", "table", "deal", "final",
)  # fmt: skip
# So that a page of a period in which few chips moved is still answered quickly.
_MOST_LOOKED_AT = 20_000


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
            raise invalid_field("zone", str(error)) from None
        start = _read("since", since, place, first_instant)
        span = cls(start, _read("until", until, place, end_instant), place)
        if span.since is not None and span.until is not None and span.until < span.since:
            raise invalid_field("until", "Must not be before `since`.")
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
        raise invalid_field(field, str(error)) from None
    if not _EARLIEST <= instant <= _LATEST:
        raise invalid_field(field, "Must be in the years 1970 to 8999.")
    return instant


class Statement(NamedTuple):
    """A period's place in the register, and the balances at its two ends."""

    span: Span
    player: str | None
    period: Period
    opening: int
    closing: int

    def summary(self) -> Json:
        since, until, zone = self.span
        return {
            "player": self.player,
            "since": None if since is None else format_instant(since),
            "until": None if until is None else format_instant(until),
            "zone": zone.key,
            "opening": self.opening,
            "closing": self.closing,
            "final": self.period.final,
        }


class Statements:
    """Reads statements. Lines are made one at a time, so memory does not grow with them."""

    def __init__(self, register: Register, balances: BookedBalances, log: OperatorLog) -> None:
        self._register, self._balances, self._log = register, balances, log

    def open(self, span: Span, player: str | None) -> Statement:
        period = self._register.period(span.since, span.until)
        opening, closing = (self._balances.before(i, player) for i in (period.start, period.stop))
        return Statement(span, player, period, opening, closing)

    def balances(self, span: Span, after: str = "") -> tuple[Json, Iterator[Json]]:
        """When they are of, and every account's balance at the end of the span."""
        period = self._register.period(None, span.until)
        at = None if span.until is None else format_instant(span.until)
        listed = self._balances.all_before(period.stop, after)
        return {"at": at, "final": period.final}, ({"account": a, "chips": c} for a, c in listed)

    def lines(self, statement: Statement, after: int = -1) -> Iterator[Json]:
        for entry in self._entries(statement, after):
            yield from self._lines_of(statement, entry)

    def page(self, statement: Statement, after: int, limit: int) -> Json:
        """An entry's lines are never parted, so a page can have a few more than `limit`."""
        lines: list[Json] = []
        for looked_at, entry in enumerate(self._entries(statement, after)):
            if len(lines) >= limit or looked_at == _MOST_LOOKED_AT:
                return statement.summary() | {"lines": lines, "next": after}
            lines += self._lines_of(statement, entry)
            after = entry["index"]
        return statement.summary() | {"lines": lines, "next": None}

    def csv(self, statement: Statement, separator: str) -> Iterator[bytes]:
        """The first and the last row have the opening and the closing balance."""
        ends = {"player": statement.player, "chips": 0, "final": statement.period.final}

        def rows() -> Iterator[Json]:
            balance = statement.opening
            yield ends | {"kind": "opening", "balance": balance}
            for line in self.lines(statement):
                balance += line["chips"]
                yield line | {"balance": balance}
            yield ends | {"kind": "closing", "balance": statement.closing}

        return as_csv(_COLUMNS, ([row.get(name) for name in _COLUMNS] for row in rows()), separator)

    def _entries(self, statement: Statement, after: int) -> Iterator[Entry]:
        start, stop = max(statement.period.start, after + 1), statement.period.stop
        if start >= stop:
            return iter(())
        if statement.player is None:
            return self._register.entries(start, stop)
        return self._register.entries_of(statement.player, start, stop)

    def _lines_of(self, statement: Statement, entry: Entry) -> Iterator[Json]:
        for player, chips in chips_moved(entry):
            if statement.player in (None, player):
                yield {
                    "index": entry["index"],
                    "booked_at": entry["booked_at"],
                    "local_time": local_time(booked_at(entry), statement.span.zone),
                    "at": entry["at"],
                    "player": player,
                    "kind": _KINDS.get(entry["type"]) or entry["kind"],
                    "chips": chips,
                    "account": account_of(entry),
                    "reference": self._reference(entry),
                    "table": entry.get("table"),
                    "deal": entry.get("deal"),
                }

    def _reference(self, entry: Entry) -> str | None:
        """That of a correction of an earlier format is in the operator log alone."""
        if entry.get("source") != OPERATOR_LOG.kind:
            return entry.get("reference")
        logged = self._log.entry(entry["log_seq"])
        if logged is None or logged.hash != entry["log_head"]:
            raise DamagedLogError(entry["log_seq"], "is not the one that the register has")
        return logged.details.get("reference")
