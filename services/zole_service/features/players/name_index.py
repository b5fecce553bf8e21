"""An index of players' present and former names, for finding them by any of their words.

It is one sorted set of `key, NUL, id`. A name has a key for each word, which goes on with a second
word of the name: "anna kalnina" and "kalnina anna". So a search for one word, or for two in either
order, reads only entries that match, and costs the same however many players there are.
The index is written after the player's record, which has the last word.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice, permutations
from typing import NamedTuple

from zole_service.http.callers import PlayerId
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import sorted_pages

INDEX = "zole:names"
_PAIR_DISTANCE = 3  # Words that are further apart make no key, which bounds a name's keys.
_COMPLETIONS = 25
# Letters whose marks Unicode does not split off.
_PLAIN = str.maketrans("øłđħŧı", "oldhti")
_APOSTROPHE = re.compile("['`\xb4\u02bb\u02bc\u2018\u2019]")
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")


def words_of(text: str) -> list[str]:
    """The words, without letter case, diacritics, punctuation and invisible characters.

    An emoji is a word. Text that is all punctuation keeps it.

    >>> words_of("  JĀNIS  Bērziņš-Kalns🃏")
    ['janis', 'berzins', 'kalns', '🃏']
    """
    text = _SKIN_TONE.sub("", _APOSTROPHE.sub("'", " ".join(text.split()))).replace("\ufffc", "")
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    kept = (c for c in letters if unicodedata.category(c) not in ("Mn", "Me", "Cc", "Cf", "Cs"))
    plain = "".join(kept).translate(_PLAIN)
    return "".join(map(_spaced, plain)).split() or plain.split()


def _spaced(character: str) -> str:
    kind = unicodedata.category(character)
    if kind in ("So", "Cn"):  # The newest emoji are unassigned as far as Python knows.
        return f" {character} "
    return " " if kind[0] in "PS" else character


def _spellings(name: str) -> list[list[str]]:
    """The name's words. O'Brien is both "o brien" and "obrien"."""
    return [words_of(each) for each in {name, _APOSTROPHE.sub("", name)}]


def _keys(words: list[str]) -> list[str]:
    pairs = permutations(enumerate(words), 2)
    return [f"{a} {b}" for (i, a), (j, b) in pairs if abs(i - j) <= _PAIR_DISTANCE] or words


class NameQuery:
    """What was typed, each word of which begins a word of the name.

    `prefixes` are the beginnings of the keys to read. A key's first word is whole, so the longer of
    two typed words is also tried as each of the first few indexed words that begin with it.
    """

    def __init__(self, text: str, index: "NameIndex") -> None:
        self._words = words_of(text)
        prefixes = {" ".join(pair) for pair in permutations(self._words[:2])}
        if len(self._words) > 1:
            shorter, longer = sorted(self._words[:2], key=len)
            completions = islice(index.words_beginning(longer), _COMPLETIONS)
            prefixes |= {f"{word} {shorter}" for word in completions}
        self.prefixes = tuple(prefixes)

    def first_key(self, names: Iterable[str]) -> str | None:
        """The first key under which this search finds someone with these names."""
        found = (
            key
            for name in names
            for words in _spellings(name)
            if all(any(word.startswith(typed) for word in words) for typed in self._words)
            for key in _keys(words)
            if key.startswith(self.prefixes)
        )
        return min(found, default=None)


class NameEntry(NamedTuple):
    key: str
    player: PlayerId

    @property
    def member(self) -> bytes:
        return f"{self.key}\0{self.player}".encode()

    @classmethod
    def from_member(cls, member: bytes) -> "NameEntry":
        key, _, player = member.decode(errors="replace").rpartition("\0")
        return cls(key, PlayerId(player))


def entries_of(player: PlayerId, names: Iterable[str]) -> set[NameEntry]:
    spellings = (words for name in names for words in _spellings(name))
    return {NameEntry(key, player) for words in spellings for key in _keys(words)}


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

    def words_beginning(self, prefix: str) -> Iterator[str]:
        """The different first words of keys that begin so, in order. Each costs one read."""
        after = None
        while entries := next(self.batches(prefix, after, 1), None):
            yield (word := entries[0].key.partition(" ")[0])
            after = NameEntry(f"{word}!", PlayerId(""))  # Past its keys: "!" follows the space.

    def batches(self, prefix: str, after: NameEntry | None, size: int) -> Iterator[list[NameEntry]]:
        """The entries whose keys begin so, in order, from just past `after`."""
        last, stop = prefix.encode(), b"(%b\xff" % prefix.encode()  # UTF-8 has no such byte.
        last = max(last, after.member) if after else last
        for members in sorted_pages(self._client, INDEX, b"(" + last, stop, size):
            yield [NameEntry.from_member(member) for member in members]
