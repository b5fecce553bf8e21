"""Days and times as an operator types them."""

import re

from zole.instants import Instant, parse_instant

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# In a URL, an offset's "+" arrives as a space unless it was escaped.
_LOST_PLUS = re.compile(r"(?:(?<=:\d\d)|(?<=\d{3})|(?<=\.\d)|(?<=\.\d\d)) (?=\d\d(?::?\d\d)?$)")
_DAY_MS = 24 * 3600 * 1000


def first_instant(text: str) -> Instant:
    """A time with its zone, or the start of a day in UTC."""
    text = _LOST_PLUS.sub("+", text.strip().upper())
    try:
        return parse_instant(f"{text}T00:00Z" if _DAY.fullmatch(text) else text)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{text!r:.50} is neither a day, as 2027-01-05, nor a time with its zone, "
            "as 2027-01-05T18:00:00Z."
        ) from None


def last_instant(text: str) -> Instant:
    """A time with its zone, or the end of a day in UTC."""
    return first_instant(text) + (_DAY_MS - 1 if _DAY.fullmatch(text.strip()) else 0)
