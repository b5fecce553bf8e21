"""Ratings, the leaderboard, and the rated tables in order. One slot, so they change together."""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from zole.instants import Instant
from zole_service.features.results.ratings.periods import Period
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import sorted_pages
from zole_service.redis.scripts import Scripts
from zole_service.retries import retry

_lua = Scripts(__file__)

_PREFIX = "zole:{ratings}:1"
_PENDING = f"{_PREFIX}:pending"
_HIDDEN = f"{_PREFIX}:hidden"
# For each earlier version of the rating rules, the place of its last table. They are outside the
# prefix, since a rebuild cannot work them out again.
_LAST_UNDER_RULES = {1: "zole:rated-as-before", 2: "zole:rated-as-before:2"}
_REVISION = "revision"
_DRAFT_SECONDS = 86_400
_PERIOD_SECONDS = 63 * 86_400  # Until the month after it is over.
_BATCH = 1_000


class Rating(NamedTuple):
    """OpenSkill's belief about a player's skill, after so many rated tables.

    `recent_opponents` has a line-up for each of their latest tables: see `regulars.py`.
    """

    mu: float = 25.0
    sigma: float = 25 / 3
    tables: int = 0
    recent_opponents: tuple[str, ...] = ()

    @property
    def ordinal(self) -> float:
        return self.mu - 3 * self.sigma


class RatedTable(NamedTuple):
    """A closed table as the ratings remember it.

    `place` is its `Listing.cursor` at the close. `before` lets a late arrival rewind to here.
    With `conceders`, only those seats are rated, and none of them gains.
    """

    place: str
    players: Sequence[str]
    scores: Sequence[int]
    before: Sequence[Rating] = ()
    conceders: Sequence[int] = ()

    @property
    def closed_at(self) -> Instant:
        return int(self.place.partition("|")[0])


class RulesVersions(NamedTuple):
    """The places at which the rating rules changed. A table keeps those under which it closed.

    Version 1 rates any finished deal, 2 does not reward passing and conceding, and 3 also leaves
    out regular opponents.
    """

    last_under_1: str = ""
    last_under_2: str = ""

    def at(self, place: str) -> int:
        return 1 if place <= self.last_under_1 else 2 if place <= self.last_under_2 else 3


class Ratings:
    """Reads and writes one edition of the ratings: that of all time, a period's, or a draft."""

    def __init__(self, client: Client, edition: str = "live", seconds: int | None = None) -> None:
        self._client, self._seconds = client, seconds
        self._keys = [f"{_PREFIX}:{edition}:{n}" for n in ("players", "board", "order", "tables")]
        self._players, self._board, self._order, self._tables = self._keys

    def draft(self) -> "Ratings":
        """Empty ratings that no reader sees. They expire if they are never adopted."""
        return Ratings(self._client, f"draft-{secrets.token_hex(8)}", _DRAFT_SECONDS)

    def of_period(self, period: Period) -> "Ratings":
        """Ratings from that period's tables alone, in which everyone starts afresh."""
        return Ratings(self._client, period.name, _PERIOD_SECONDS)

    def adopt(self, draft: "Ratings", disowned: Collection[str]) -> list[str]:
        """Become the draft, or else return the places that it lacks, other than the disowned."""
        keys = [*self._keys, *draft._keys, _HIDDEN]
        missing = _lua.run(self._client, "adopt_ratings", keys, draft.revision(), *disowned)
        self._renew()
        return [place.decode() for place in missing]

    def revision(self) -> bytes:
        return self._client.hget(self._players, _REVISION) or b""

    def of(self, players: Collection[str]) -> dict[str, Rating]:
        """Those of the players who have a rating."""
        stored = self._client.hmget(self._players, list(players)) if players else []
        return {p: _rating(text) for p, text in zip(players, stored, strict=True) if text}

    def rank_of(self, player: PlayerId) -> int | None:
        rank = self._client.zrevrank(self._board, player)
        return None if rank is None else int(rank) + 1

    def ranks_after(self, after: int, limit: int) -> list[tuple[str, int]]:
        """The players below that rank, best first, each with their own."""
        players = self._client.zrange(self._board, after, after + limit - 1, desc=True)
        return [(player.decode(), rank) for rank, player in enumerate(players, start=after + 1)]

    def players(self) -> Iterator[str]:
        fields = (
            field.decode() for field, _ in self._client.hscan_iter(self._players, count=_BATCH)
        )
        return (field for field in fields if field != _REVISION)

    def is_hidden(self, player: str) -> bool:
        return bool(self._client.sismember(_HIDDEN, player))

    def set_hidden(self, player: PlayerId, is_hidden: bool) -> None:
        keys = self._players, self._board, _HIDDEN
        _lua.run(self._client, "hide", keys, player, int(is_hidden))

    def last_place(self) -> str:
        return "".join(place.decode() for place in self._client.zrange(self._order, -1, -1))

    def rules(self) -> RulesVersions:
        ends = self._client.execute_many([("GET", key) for key in _LAST_UNDER_RULES.values()])
        # A store that is not migrated yet is still under version 2, and "~" is after every place.
        return RulesVersions((ends[0] or b"").decode(), (ends[1] or b"~").decode())

    def end_rules(self, version: int, last_place: str) -> None:
        """Later tables get the next version. Only the first call counts."""
        self._client.set(_LAST_UNDER_RULES[version], last_place, nx=True)

    def tables_from(self, place: str) -> list[RatedTable]:
        """The rated tables at this place and after it, in order."""
        tables = []
        for places in sorted_pages(self._client, self._order, f"[{place}", "+", _BATCH):
            for name, text in zip(places, self._client.hmget(self._tables, places), strict=True):
                if text is not None:
                    players, scores, before, *conceders = orjson.loads(text)
                    ratings = [_from_fields(rating) for rating in before]
                    tables.append(RatedTable(name.decode(), players, scores, ratings, conceders))
        return tables

    def has(self, place: str) -> bool:
        return self._client.zscore(self._order, place) is not None

    def write(
        self, revision: bytes, tables: Sequence[RatedTable], ratings: Mapping[str, Rating]
    ) -> bool:
        """All or nothing. Refused if there has been another write since `revision`."""
        rated = {
            t.place: _json([t.players, t.scores, [*map(_fields, t.before)], *t.conceders])
            for t in tables
        }
        changed = {p: (_json(_fields(r)), repr(r.ordinal)) for p, r in ratings.items() if r.tables}
        arguments = revision, secrets.token_hex(8), _json(rated), _json(changed)
        written = bool(_lua.run(self._client, "rate", [*self._keys, _HIDDEN], *arguments))
        self._renew()
        return written

    def read_all(self) -> tuple[dict[str, bytes], dict[str, float], list[str]]:
        """Each player's stored text, the leaderboard and the order, of one revision."""

        def attempt() -> Any:
            revision = self.revision()
            players = self._client.hgetall(self._players)
            board = self._client.zrange(self._board, 0, -1, withscores=True)
            order = self._client.zrange(self._order, 0, -1)
            return (players, board, order) if self.revision() == revision else None

        players, board, order = retry(attempt, "ratings")
        stored = {player.decode(): text for player, text in players.items()}
        stored.pop(_REVISION, None)
        ordinals = {player.decode(): ordinal for player, ordinal in board}
        return stored, ordinals, [place.decode() for place in order]

    def add_pending(self, table_id: TableId) -> list[str]:
        """Queue a table to be rated, and return all that are queued."""
        self._client.sadd(_PENDING, table_id)
        return list({table_id, *map(bytes.decode, self._client.smembers(_PENDING))})

    def clear_pending(self, table_ids: Collection[str]) -> None:
        self._client.srem(_PENDING, *table_ids)

    def _renew(self) -> None:
        if self._seconds:
            for key in self._keys:
                self._client.expire(key, self._seconds)


def table_at(place: str) -> str:
    return place.rpartition("|")[2]


def stored_form(rating: Rating) -> bytes:
    return orjson.dumps(_fields(rating))


def _rating(text: bytes) -> Rating:
    return _from_fields(orjson.loads(text))


def _fields(rating: Rating) -> list[object]:
    return [rating.mu, rating.sigma, rating.tables, *rating.recent_opponents]


def _from_fields(fields: list[Any]) -> Rating:
    mu, sigma, tables, *recent_opponents = fields
    return Rating(mu, sigma, tables, tuple(recent_opponents))


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
