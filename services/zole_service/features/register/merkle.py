"""The Merkle tree of RFC 6962, kept in the tiles of C2SP tlog-tiles. It needs no store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from hashlib import sha256
from typing import NamedTuple

HASH_BYTES = 32
TILE_HEIGHT = 8
TILE_WIDTH = 2**TILE_HEIGHT


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def split_hashes(joined: bytes) -> list[bytes]:
    return [joined[start : start + HASH_BYTES] for start in range(0, len(joined), HASH_BYTES)]


class Tile(NamedTuple):
    """`width` hashes of one level. Each hash of a level above 0 is the root of a tile below."""

    level: int
    number: int
    width: int = TILE_WIDTH

    @property
    def path(self) -> str:
        """As it follows `tile/` in a URL.

        >>> Tile(1, 1234067, 17).path
        '1/x001/x234/067.p/17'
        """
        *upper, last = (group.zfill(3) for group in f"{self.number:,}".split(","))
        partial = f".p/{self.width}" if self.width < TILE_WIDTH else ""
        return "/".join([str(self.level), *(f"x{group}" for group in upper), last]) + partial

    def width_at(self, size: int) -> int:
        """How many hashes the tile has in a tree of this size."""
        in_level = size >> (TILE_HEIGHT * self.level)
        return max(0, min(TILE_WIDTH, in_level - self.number * TILE_WIDTH))


class Subtree(NamedTuple):
    """The 2**height leaves from `start`, which is a multiple of that."""

    start: int
    height: int


def subtrees(start: int, stop: int) -> Iterator[Subtree]:
    """The fewest subtrees that cover these leaves, from left to right."""
    while start < stop:
        height = (stop - start).bit_length() - 1
        if start:
            height = min(height, (start & -start).bit_length() - 1)
        yield Subtree(start, height)
        start += 2**height


class Frontier:
    """The right edge of a tree: the hashes of `subtrees(0, size)`. It is all that growth needs."""

    def __init__(self, size: int = 0, hashes: Iterable[bytes] = ()) -> None:
        self.size, self.hashes = size, list(hashes)
        if len(self.hashes) != size.bit_count():
            raise ValueError(f"a tree of {size} leaves has {size.bit_count()} hashes at its edge")

    @property
    def root(self) -> bytes:
        return _join(self.hashes) if self.hashes else sha256().digest()

    def push(self, hash: bytes, height: int = 0) -> list[tuple[Tile, bytes]]:
        """Add a leaf's hash, or a subtree's. Returns what tiles above level 0 gain by it."""
        gained, position = [], self.size >> height
        self.size += 2**height
        while position & 1:
            hash, height, position = node_hash(self.hashes.pop(), hash), height + 1, position >> 1
            if height % TILE_HEIGHT == 0:
                gained.append((Tile(height // TILE_HEIGHT, position // TILE_WIDTH), hash))
        self.hashes.append(hash)
        return gained

    def grow_to(self, size: int, hashes: Iterable[bytes]) -> None:
        """Add the hashes of `subtrees(self.size, size)`."""
        for subtree, hash in zip(list(subtrees(self.size, size)), hashes, strict=True):
            self.push(hash, subtree.height)


class Tree:
    """A tree of `size` leaves, read through its tiles. Nothing that `fetch` gives is trusted."""

    def __init__(self, size: int, fetch: Callable[[Tile], bytes]) -> None:
        self.size, self._fetch = size, cache(fetch)

    def hashes(self, start: int, stop: int) -> list[bytes]:
        """Of `subtrees(start, stop)`."""
        return [self.hash_of(subtree) for subtree in subtrees(start, stop)]

    def hash_of(self, subtree: Subtree) -> bytes:
        level, height = divmod(subtree.height, TILE_HEIGHT)
        number, first = divmod(subtree.start >> (TILE_HEIGHT * level), TILE_WIDTH)
        tile = Tile(level, number, Tile(level, number).width_at(self.size))
        row = split_hashes(self._fetch(tile)[first * HASH_BYTES : (first + 2**height) * HASH_BYTES])
        while len(row) > 1:
            row = list(map(node_hash, row[::2], row[1::2]))
        return b"".join(row)

    def roots(self, earlier: int) -> tuple[bytes, bytes]:
        """The root at an earlier size, and the root that grows from it.

        If the second is a signed root, the first is proved: this is a consistency proof.
        """
        frontier = Frontier(earlier, self.hashes(0, earlier))
        before = frontier.root
        frontier.grow_to(self.size, self.hashes(earlier, self.size))
        return before, frontier.root

    def inclusion_proof(self, index: int) -> list[bytes]:
        """The audit path of RFC 6962, from the leaf's sibling upwards."""
        return [_join(self.hashes(*sibling)) for sibling in _siblings(index, self.size)]


def root_from_proof(leaf: bytes, index: int, size: int, proof: Sequence[bytes]) -> bytes:
    """The root that an inclusion proof leads to. Raises ValueError if it has the wrong length."""
    hash = leaf_hash(leaf)
    for (start, _), sibling in zip(_siblings(index, size), proof, strict=True):
        hash = node_hash(hash, sibling) if start > index else node_hash(sibling, hash)
    return hash


def _siblings(index: int, size: int) -> list[tuple[int, int]]:
    """The ranges of leaves beside the path from a leaf to the root, the nearest first."""
    if not 0 <= index < size:
        raise ValueError(f"a tree of {size} leaves has no leaf {index}")
    ranges, start, stop = [], 0, size
    while stop - start > 1:
        middle = start + 2 ** ((stop - start - 1).bit_length() - 1)
        ranges.append((middle, stop) if index < middle else (start, middle))
        start, stop = (start, middle) if index < middle else (middle, stop)
    return ranges[::-1]


def _join(hashes: Sequence[bytes]) -> bytes:
    return reduce(lambda right, left: node_hash(left, right), reversed(hashes))
