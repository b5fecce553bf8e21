"""An index of players' present and former names, for finding them by how a name begins.

It is one sorted set of `folded name, NUL, id`, so a search costs the same however many there are.
It is written after the player's record, which has the last word.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zole_service.http.callers import PlayerId
from zole_service.redis.protocol import Client

INDEX = "zole:names"
# Letters whose marks Unicode does not split off.
_PLAIN = str.maketrans("øłđħŧı", "oldhti")


def fold(name: str) -> str:
    """The name without its letter case, diacritics, invisible characters and extra spaces.

    >>> fold("  JĀNIS  Bērziņš")
    'janis berzins'
    """
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    kept = (c for c in letters if unicodedata.category(c) not in ("Mn", "Me", "Cc", "Cf", "Cs"))
    return " ".join("".join(kept).translate(_PLAIN).split())


class NameEntry(NamedTuple):
    folded: str
    player: PlayerId

    @property
    def member(self) -> bytes:
        return f"{self.folded}\0{self.player}".encode()

    @classmethod
    def from_member(cls, member: bytes) -> "NameEntry":
        folded, _, player = member.decode(errors="replace").rpartition("\0")
        return cls(folded, PlayerId(player))


def entries_of(player: PlayerId, names: Iterable[str]) -> set[NameEntry]:
    return {NameEntry(fold(name), player) for name in names}


class NameIndex:
    """Adds, removes and lists the index's entries."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def add(self, entries: Iterable[NameEntry]) -> None:
        if scores := [part for entry in entries for part in (0, entry.member)]:
            self._client.execute_command("ZADD", INDEX, *scores)

    def remove(self, entries: Iterable[NameEntry]) -> None:
        if members := [entry.member for entry in entries]:
            self._client.zrem(INDEX, *members)

    def lacks(self, entries: Iterable[NameEntry]) -> bool:
        members = [entry.member for entry in entries]
        return bool(members) and None in self._client.zmscore(INDEX, members)

    def batches(self, prefix: str, after: NameEntry | None, size: int) -> Iterator[list[NameEntry]]:
        """The entries whose folded names begin so, in order, from just past `after`."""
        last, stop = prefix.encode(), b"(%b\xff" % prefix.encode()  # UTF-8 has no such byte.
        last = max(last, after.member) if after else last
        while members := self._client.zrange(
            INDEX, b"(" + last, stop, bylex=True, offset=0, num=size
        ):
            yield [NameEntry.from_member(member) for member in members]
            last = members[-1]
