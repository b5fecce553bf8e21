"""Other people's text, made safe to show: it stays text in a terminal and in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

# These move the cursor, end the line, or reverse the direction of what follows.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_MARKS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_FORMULA_STARTS = ("=", "+", "-", "@")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", ",": ",", ";": ";"}
_NUMBER = re.compile(r"\d+(e\d+)?")  # As an id can be. A spreadsheet would round it.
_CHUNK = 32 * 1024


class Name(str):
    """A cell that somebody typed."""


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_unsafe(char) else char for char in text)


def as_csv(
    header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = "comma"
) -> Iterator[bytes]:
    """With a byte-order mark, without which Excel misreads Latvian and Russian names."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    writer = csv.writer(buffer, delimiter=SEPARATORS[separator], quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    for row in rows:
        writer.writerow(map(_cell, row))
        if buffer.tell() >= _CHUNK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _is_unsafe(char: str) -> bool:
    return char in _DIRECTION_MARKS or unicodedata.category(char) in _UNSAFE_CATEGORIES


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    plain = unicodedata.normalize("NFKC", text).lstrip()
    # A spreadsheet would run a formula, and turn a name such as 007 or 1-2 into a number or a day.
    risky = plain.startswith(_FORMULA_STARTS) or (isinstance(value, Name) and plain[:1].isdigit())
    return f"'{text}" if risky or _NUMBER.fullmatch(plain) else text
