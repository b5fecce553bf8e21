"""Paging through a leaderboard that changes meanwhile, with no row shown twice.

`after` is a rank, as released, and a rank can mean another row by the next request. So a bookmark
remembers for each reader the row that their page ended with, and the next page starts below it.
"""

from contextlib import suppress
from typing import NamedTuple

import orjson
import redis

from zole_service.eventstore.keyring import Keyring
from zole_service.features.ratings.store import Ratings
from zole_service.redis.protocol import Client

_KEEP_SECONDS = 600
_REMEMBERED = 200  # Players who were shown, and must not be again if they fall past the bookmark.


class Page(NamedTuple):
    """Each player with their rank, best first, and the `after` of the next page."""

    ranks: dict[str, int]
    next: int | None


class _Bookmark(NamedTuple):
    rating: float
    shown: list[str]


class LeaderboardPages:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client, self._keyring = client, keyring

    def around(self, board: Ratings, rank: int, limit: int, reader: str) -> Page:
        """The page that has this rank in its middle."""
        return self._page(board, max(0, rank - 1 - limit // 2), limit, self._key(board, reader))

    def after(self, board: Ratings, rank: int, limit: int, reader: str) -> Page:
        key = self._key(board, reader)
        kept = orjson.loads(self._client.get(key) or b"{}").get(str(rank))
        return self._page(board, rank, limit, key, kept and _Bookmark(*kept))

    def _page(
        self, board: Ratings, after: int, limit: int, key: str, mark: _Bookmark | None = None
    ) -> Page:
        shown = mark.shown if mark else []
        skip = board.count_ahead(mark.rating, shown[-1]) if mark else after
        rows = [row for row in board.leaders(skip, limit + 1 + len(shown)) if row[0] not in shown]
        ranks = {player: rank for rank, (player, _) in enumerate(rows[:limit], start=after + 1)}
        if len(rows) <= limit:
            return Page(ranks, None)
        # This page's own bookmark stays, so that the request can be repeated.
        marks = {str(after): mark and tuple(mark)}
        marks[str(after + limit)] = rows[limit - 1][1], [*shown, *ranks][-_REMEMBERED:]
        with suppress(redis.ResponseError):  # A Redis that is full can still be read.
            self._client.set(key, orjson.dumps(marks), ex=_KEEP_SECONDS)
        return Page(ranks, after + limit)

    def _key(self, board: Ratings, reader: str) -> str:
        digest = self._keyring.mac("bookmark", f"{board.edition} {reader}".encode())
        return f"zole:bookmark:{digest.hex()[:24]}"
