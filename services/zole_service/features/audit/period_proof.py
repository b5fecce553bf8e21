"""Checking the lines with which an export proves that it has every entry of a period."""

from base64 import b64decode
from collections.abc import Iterable

from zole.codec import Json
from zole.instants import Instant, parse_instant
from zole_service.features.register.checkpoints import Checkpoint
from zole_service.features.register.entries import Entry, booked_at, leaf_of
from zole_service.features.register.merkle import Frontier, leaf_hash


class BadProofError(ValueError):
    """A proof that is well formed, and does not hold."""


class PeriodProof:
    """Made from the header. Its methods raise ValueError, LookupError or TypeError for a bad proof.

    `roots` are the register's roots at earlier sizes, where those of `wanted_sizes` can be known.
    """

    def __init__(self, header: Json, wanted_sizes: Iterable[int]) -> None:
        self.checkpoint, self._header = Checkpoint.parse(header["checkpoint"]), header
        self._since, self._until = _instant(header["since"]), _instant(header["until"])
        self._frontier = Frontier(header["start"], hashes(header["before"]))
        self._wanted = set(wanted_sizes)
        self._last: Instant | None = None
        self.roots = {self._frontier.size: self._frontier.root}
        self.is_closed = False  # Whether an entry from after the period shows that it is over.

    def add(self, entry: Entry) -> bool:
        """Whether the entry is of the period."""
        at, frontier = booked_at(entry), self._frontier
        if entry["index"] != frontier.size:
            raise BadProofError(f"it lacks entry {frontier.size}")
        is_early = self._since is not None and at < self._since
        if self._last is None and frontier.size and not is_early:
            raise BadProofError("it does not show where the period begins")
        if self._last is not None and at < self._last:
            raise BadProofError(f"entry {frontier.size} is booked before the one that it follows")
        frontier.push(leaf_hash(leaf_of(entry)))
        if frontier.size in self._wanted:
            self.roots[frontier.size] = frontier.root
        self._last, self.is_closed = at, self._until is not None and at > self._until
        return not (is_early or self.is_closed)

    def finish(self) -> None:
        size, frontier = self.checkpoint.size, self._frontier
        if (frontier.size < size and not self.is_closed) or (size and self._last is None):
            raise BadProofError("it does not show where the period ends")
        self._require_root(frontier, self._header["after"])
        self.roots[size] = self.checkpoint.root
        if tie := self._header.get("consistency"):
            earlier = Frontier(tie["size"], hashes(tie["before"]))
            self.roots[earlier.size] = earlier.root
            self._require_root(earlier, tie["after"])

    def __str__(self) -> str:
        last = f"entry {self.checkpoint.size - 1:,}, the checkpoint's last"
        since, until = self._header["since"], self._header["until"]
        return f"from {since or 'the start'} to {until if self.is_closed else last}"

    def _require_root(self, frontier: Frontier, rest: list[str]) -> None:
        frontier.grow_to(self.checkpoint.size, hashes(rest))
        if (frontier.size, frontier.root) != (self.checkpoint.size, self.checkpoint.root):
            raise BadProofError("its entries do not give the checkpoint's root")


def hashes(spelled: Iterable[str]) -> list[bytes]:
    decoded = [b64decode(each, validate=True) for each in spelled]
    if any(len(each) != 32 for each in decoded):
        raise ValueError("a hash has 32 bytes")
    return decoded


def _instant(text: str | None) -> Instant | None:
    return None if text is None else parse_instant(text)
