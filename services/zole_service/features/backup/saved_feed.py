"""Reading a saved `zole audit feed`, and finding the entries of it that a restore has lost."""

from collections.abc import Iterator
from typing import IO

import orjson

from zole.instants import Instant, format_instant, parse_instant
from zole_service.features.register.entries import Entry, booked_at
from zole_service.features.register.head import Break
from zole_service.features.register.packing import Packer
from zole_service.features.register.register import Register
from zole_service.problems import StartupError
from zole_service.text.lines import BadLineError, numbered_lines

_LONGEST_LINE = 1024 * 1024
_OR_NOTHING = "If nothing happened after the backup, say so with --nothing-lost"


class BadFeedError(StartupError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"This feed cannot be used: {cause}. Nothing was changed.")


def read_feed(source: IO[bytes], packer: Packer) -> Iterator[Entry]:
    """Each entry once, however the parts of a joined file overlap. All are this service's own."""
    seen: set[str] = set()
    try:
        for number, text in numbered_lines(source, _LONGEST_LINE):
            entry = _parse(number, text)
            if not _is_genuine(entry, packer):
                whose = "" if seen else ", or the feed is another service's"
                raise BadFeedError(f"the entry on line {number} was edited{whose}")
            if entry["salt"] not in seen:
                seen.add(entry["salt"])
                yield entry
    except BadLineError as error:
        raise BadFeedError(f"it is {error.fault} at line {error.number}") from None
    if not seen:
        raise BadFeedError(f"it is empty. {_OR_NOTHING}")


def lost_entries(
    feed: Iterator[Entry], register: Register, loss: Break, backed_up_at: Instant
) -> list[Entry]:
    """Those that the register lacks, in order. The feed must have all that followed `loss.kept`."""
    stored, lost = _StoredSalts(register), []
    previous, highest, latest, is_of_this_store = -1, -1, 0, False
    for entry in feed:
        index, is_stored = entry["index"], stored.at(entry["index"]) == entry["salt"]
        if is_stored and index >= loss.kept:
            is_of_this_store = True
            continue
        # It may go back: after an earlier break, the same indexes came again with other entries.
        if index > (first := max(previous + 1, loss.kept)):
            raise BadFeedError(
                f"it has a gap: entries {first} to {index - 1} are neither in it nor in the store. "
                "If it is in several files, join them all, the oldest first"
            )
        previous, highest = index, max(highest, index)
        latest = max(latest, booked_at(entry), parse_instant(entry.get("at") or entry["booked_at"]))
        if not is_stored:
            lost.append(entry)
    if is_of_this_store and highest < loss.kept:
        raise BadFeedError(
            "it is the restored store's own. Give the feed that was saved before the loss. "
            + _OR_NOTHING
        )
    if highest < loss.kept - 1 or latest < backed_up_at:
        raise BadFeedError(
            f"it ends at entry {highest}, of {format_instant(latest)}, which is before the backup "
            f"was taken. {_OR_NOTHING}"
        )
    return lost


class _StoredSalts:
    """The salt of the register's entry at an index. Indexes that follow each other share a read."""

    def __init__(self, register: Register) -> None:
        self._register, self._size = register, register.head().size
        self._entries: Iterator[Entry] = iter(())
        self._next: int | None = None

    def at(self, index: int) -> str | None:
        if index >= self._size:
            return None
        if index != self._next:
            self._entries = self._register.entries(index, self._size)
        self._next = index + 1
        return str(next(self._entries)["salt"])


def _parse(number: int, text: str) -> Entry:
    try:
        entry = orjson.loads(text)
    except orjson.JSONDecodeError:
        entry = None
    if not isinstance(entry, dict) or "salt" not in entry:
        raise BadFeedError(
            f"line {number} is cut off, or is no entry. `zole audit feed` prints one whole JSON "
            "object a line"
        )
    return entry


def _is_genuine(entry: Entry, packer: Packer) -> bool:
    try:
        return packer.is_genuine(entry)
    except (TypeError, ValueError):  # It holds what no entry does, such as a fraction.
        return False
