"""Undoing what JSON tools do to an export or a proof that they re-save, where that loses nothing.

PowerShell drops a time's trailing zeros, and libraries that have only floats write 1 as 1.0.
"""

import re
from contextlib import suppress
from typing import Any

from zole.instants import format_instant, parse_instant

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3}0*)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_FREE_TEXT = {"reference"}  # It may look like a time, and is hashed as it was typed.


def as_first_written(value: Any) -> Any:
    """The JSON value with its times and whole numbers spelled as the service spells them."""
    match value:
        case dict():
            return {
                name: inner if name in _FREE_TEXT else as_first_written(inner)
                for name, inner in value.items()
            }
        case list():
            return [as_first_written(inner) for inner in value]
        case float() if value.is_integer() and abs(value) < 2**53:
            return int(value)
        case str() if _TIME.fullmatch(value):
            with suppress(ValueError, OverflowError):
                return format_instant(parse_instant(value))
    return value
