"""Other people's text, made safe to show: it stays text in a terminal and in a spreadsheet."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from zole_service.text.cells import spreadsheet_would_change

# These move the cursor, end the line, or reverse the direction of what follows.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_MARKS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", ",": ",", ";": ";"}
_CHUNK = 32 * 1024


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
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if spreadsheet_would_change(text) else text
