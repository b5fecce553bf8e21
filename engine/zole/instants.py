"""Time: whole milliseconds since 1970 in the engine, RFC 3339 in JSON."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Annotated, TypeAlias

Instant: TypeAlias = Annotated[int, "instant"]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


@lru_cache(maxsize=256)  # A move's time and its deadline are each written several times.
def format_instant(instant: Instant) -> str:
    """
    >>> format_instant(1_799_172_002_120)
    '2027-01-05T18:00:02.120Z'
    """
    seconds, milliseconds = divmod(instant, 1000)
    return f"{_format_second(seconds)}.{milliseconds:03}Z"


def parse_instant(text: str) -> Instant:
    """Read an RFC 3339 time. It must name its zone."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError(f"{text!r} has no time zone; end it with Z for UTC")
    return (moment - _EPOCH) // _MILLISECOND


@lru_cache(maxsize=256)
def _format_second(seconds: int) -> str:
    return (_EPOCH + timedelta(seconds=seconds)).isoformat().removesuffix("+00:00")
