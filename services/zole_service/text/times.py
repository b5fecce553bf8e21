"""Days and times as people type them, in flags and in queries.

Each function raises ValueError, saying what is wrong. A day is in UTC unless a zone is given. A
time needs an offset unless a zone is given.
"""

import re
from datetime import UTC, date, datetime, time, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from zole.instants import Instant, parse_instant

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# In a URL, an offset's "+" arrives as a space unless it was escaped.
_LOST_PLUS = re.compile(r"(?:(?<=:\d\d)|(?<=\d{3})|(?<=\.\d)|(?<=\.\d\d)) (?=\d\d(?::?\d\d)?$)")
_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?")
_END_OF_DAY = time.max.replace(fold=1)  # The later one, if the clocks go back at midnight.


def time_zone(name: str) -> tzinfo:
    """The zone with this IANA name."""
    try:
        return ZoneInfo(name.strip().replace(" ", "+"))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r:.50} is not a time zone, such as Europe/Riga.") from None


def first_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time, or the first millisecond of a day."""
    return _read(text, zone, time.min)


def last_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time, or the last millisecond of a day."""
    return _read(text, zone, _END_OF_DAY)


def end_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time, or the first millisecond after a day: for a period that excludes its end."""
    return last_instant(text, zone) + (1 if _DAY.fullmatch(text.strip()) else 0)


def _read(text: str, zone: tzinfo | None, time_of_day: time) -> Instant:
    text = _LOST_PLUS.sub("+", text.strip().upper())
    try:
        if _DAY.fullmatch(text):
            return _instant(datetime.combine(date.fromisoformat(text), time_of_day, zone or UTC))
        if not (zone and _LOCAL_TIME.fullmatch(text)):
            return parse_instant(text)
        local = datetime.fromisoformat(text).replace(tzinfo=zone)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{text!r:.50} is neither a day, as 2027-01-05, nor a time with its zone, "
            "as 2027-01-05T18:00:00Z."
        ) from None
    return _unambiguous(local)


def _unambiguous(local: datetime) -> Instant:
    """Refuse a local time that a change of the clocks repeats or skips."""
    old, new = local, local.replace(fold=1)  # By the offset before the change, and after it.
    if _instant(old) == _instant(new):
        return _instant(local)
    fault = "comes twice" if _instant(old) < _instant(new) else "does not exist"
    raise ValueError(
        f"That time {fault} in {local.tzinfo}, because the clocks change. "
        f"Give its offset: {old.isoformat()} or {new.isoformat()}."
    )


def _instant(moment: datetime) -> Instant:
    return parse_instant(moment.isoformat())
