"""How a setting is declared."""

from dataclasses import field
from typing import TypeVar

_T = TypeVar("_T")


def setting(default: _T, purpose: str, *, least: int | None = None, most: int | None = None) -> _T:
    """A field of type str, int, float, bool (written on or off) or Path, or one that may be None.

    No value is put into a repr, since URLs and tokens hold secrets.
    """
    return field(default=default, repr=False, metadata={"help": purpose, "range": (least, most)})
