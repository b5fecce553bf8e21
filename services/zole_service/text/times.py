"""Days and times as people type them, in flags and in queries.

Each function raises ValueError, saying what is wrong. A day is in UTC unless a zone is given. A
time needs an offset unless a zone is given.
"""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from zole.instants import Instant

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# In a URL, an offset's "+" arrives as a space unless it was escaped.
_LOST_PLUS = re.compile(r"(?:(?<=:\d\d)|(?<=\d{3})|(?<=\.\d)|(?<=\.\d\d)) (?=\d\d(?::?\d\d)?$)")
_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?")
_END_OF_DAY = time.max.replace(fold=1)  # The later one, if the clocks go back at midnight.


def time_zone(name: str) -> ZoneInfo:
    """The zone with this IANA name."""
    try:
        return ZoneInfo(name.strip().replace(" ", "+"))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r:.50} is not a time zone, such as Europe/Riga.") from None


def first_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time, or the first millisecond of a day."""
    return _rounded_up(_read(text, zone, time.min))


def last_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time, or the last millisecond of a day."""
    return (_read(text, zone, _END_OF_DAY) - _EPOCH) // _MILLISECOND


def end_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time, or the first millisecond after a day: for a period that excludes its end."""
    return _rounded_up(_read(text, zone, _END_OF_DAY))


def local_time(at: Instant, zone: tzinfo) -> str:
    """As 2027-01-05T20:00:02.120+02:00."""
    return (_EPOCH + at * _MILLISECOND).astimezone(zone).isoformat(timespec="milliseconds")


def _read(text: str, zone: tzinfo | None, time_of_day: time) -> datetime:
    text = _LOST_PLUS.sub("+", text.strip().upper())
    try:
        if _DAY.fullmatch(text):
            return datetime.combine(date.fromisoformat(text), time_of_day, zone or UTC)
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment and moment.tzinfo:
        return moment
    if moment and zone and _LOCAL_TIME.fullmatch(text):
        return _unambiguous(moment.replace(tzinfo=zone))
    raise ValueError(
        f"{text!r:.50} is neither a day, as 2027-01-05, nor a time with its zone, "
        "as 2027-01-05T18:00:00Z."
    )


def _unambiguous(local: datetime) -> datetime:
    """Refuse a local time that a change of the clocks repeats or skips."""
    old, new = local, local.replace(fold=1)  # By the offset before the change, and after it.
    if old.utcoffset() == new.utcoffset():
        return local
    fault = "comes twice" if old.timestamp() < new.timestamp() else "does not exist"
    raise ValueError(
        f"That time {fault} in {local.tzinfo}, because the clocks change. "
        f"Give its offset: {old.isoformat()} or {new.isoformat()}."
    )


def _rounded_up(moment: datetime) -> Instant:
    return -((_EPOCH - moment) // _MILLISECOND)
