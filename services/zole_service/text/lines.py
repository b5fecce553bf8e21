"""Reading a file of JSON lines however it was saved: gzipped, in UTF-16, with CRLF or a BOM."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from typing import IO, Any, Literal

from zole_service.work import count_work

_SPARE_BLANKS = 100_000  # Characters, besides one for each that is not blank.


class BadLineError(Exception):
    """The file cannot be read from this line on."""

    def __init__(
        self, number: int, fault: Literal["cut off", "damaged", "too long", "mostly blank"]
    ) -> None:
        self.number, self.fault = number, fault


def numbered_lines(source: IO[bytes], longest: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped. `source` may be a pipe, and is left open."""
    buffered: Any = io.BufferedReader(source)
    number, may_be_blank = 1, _SPARE_BLANKS
    try:
        is_zipped = buffered.peek().startswith(b"\x1f\x8b")
        file = gzip.GzipFile(fileobj=buffered) if is_zipped else buffered
        text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace")
        while line := text.readline(longest):
            if len(line) == longest:
                raise BadLineError(number, "too long")
            # Files that were joined with `cat` have a byte-order mark each.
            if stripped := line.strip(" \t\n\v\f\ufeff"):
                yield number, stripped
            # Blanks compress so well that a small file could keep a reader busy for minutes.
            if (may_be_blank := may_be_blank + 2 * len(stripped) - len(line)) < 0:
                raise BadLineError(number, "mostly blank")
            count_work(1)
            number += 1
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadLineError(number, "cut off" if type(error) is EOFError else "damaged") from None
    finally:
        if not source.closed:
            buffered.detach()
