"""Days and times as an operator types them."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from zole.instants import Instant, parse_instant

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# In a URL, an offset's "+" arrives as a space unless it was escaped.
_LOST_PLUS = re.compile(r"(?:(?<=:\d\d)|(?<=\d{3})|(?<=\.\d)|(?<=\.\d\d)) (?=\d\d(?::?\d\d)?$)")
_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")


def time_zone(name: str) -> tzinfo:
    """The zone with this IANA name. Raises ValueError, saying what is wrong."""
    try:
        return ZoneInfo(name.strip().replace(" ", "+"))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r:.50} is not a time zone, such as Europe/Riga.") from None


def first_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """A time with its offset, or the start of a day. Given a `zone`, a time needs no offset."""
    return _read(text, zone, is_end=False)


def last_instant(text: str, zone: tzinfo | None = None) -> Instant:
    """As `first_instant`, but the end of a day, and the later of a local time that comes twice."""
    return _read(text, zone, is_end=True)


def _read(text: str, zone: tzinfo | None, *, is_end: bool) -> Instant:
    text = _LOST_PLUS.sub("+", text.strip().upper())
    try:
        if _DAY.fullmatch(text):
            local = datetime.fromisoformat(text)
            local += timedelta(days=1, milliseconds=-1) if is_end else timedelta()
        elif zone and _LOCAL_TIME.fullmatch(text):
            local = datetime.fromisoformat(text)
        else:
            return parse_instant(text)
        return round(local.replace(tzinfo=zone or UTC, fold=int(is_end)).timestamp() * 1000)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{text!r:.50} is neither a day, as 2027-01-05, nor a time with its zone, "
            "as 2027-01-05T18:00:00Z."
        ) from None
