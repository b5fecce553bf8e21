"""A player's statistics: their share of each table, and the sum of those.

A share is the whole of a table so far, never a difference. Posting it again changes nothing, which
makes each event count exactly once although a table and its players cannot be written together.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.sealed_hash import DamagedResultsError, SealedHash, write_all
from zole_service.features.results.sheets import Position
from zole_service.features.results.statistics import Counts, add
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId

TOTAL = "total"


class Share(NamedTuple):
    """What one table has come to for one player, up to event `seq`."""

    seq: int
    private: bool
    counts: Counts

    @property
    def is_final(self) -> bool:
        """A table is counted when it closes."""
        return "tables" in self.counts


class Total(NamedTuple):
    public: Counts
    private: Counts

    def plus(self, share: Share | None, times: int = 1) -> "Total":
        if share is None:
            return self
        if share.private:
            return Total(self.public, add(self.private, share.counts, times))
        return Total(add(self.public, share.counts, times), self.private)


class StoredTotals(NamedTuple):
    """As much of a player's totals as posting one table needs."""

    revision: bytes
    total: Total
    share: Share | None


def totals_hash(env: ResultsEnv, player: PlayerId) -> SealedHash:
    return SealedHash.of_player(env.redis, env.keyring, player)


def share_of(position: Position, player: PlayerId) -> Share | None:
    """None before the first result, and where an operator chose the cards."""
    tally = position.tally
    if not tally.counted_to or position.preset or player not in position.players:
        return None
    counts = tally.by_seat[position.players.index(player)]
    return Share(tally.counted_to, position.private, counts)


def total_from_stored(stored: Any) -> Total:
    return Total({}, {}) if stored is None else Total(*stored)


def sum_of(shares: Iterable[Share]) -> Total:
    total = total_from_stored(None)
    for share in shares:
        total = total.plus(share)
    return total


def read_total(env: ResultsEnv, player: PlayerId) -> Total:
    return total_from_stored(totals_hash(env, player).read(TOTAL)[1][0])


def read_one(env: ResultsEnv, player: PlayerId, table_id: TableId) -> StoredTotals:
    if (stored := read_each(env, [player], table_id).get(player)) is None:
        raise DamagedResultsError
    return stored


def read_each(
    env: ResultsEnv, players: Iterable[PlayerId], table_id: TableId
) -> dict[PlayerId, StoredTotals]:
    """In one round trip. A player whose totals are damaged is left out."""
    hashes, fields = {player: totals_hash(env, player) for player in players}, (TOTAL, table_id)
    replies = env.redis.execute_many([own.reading(*fields) for own in hashes.values()])
    found = {}
    for (player, own), reply in zip(hashes.items(), replies, strict=True):
        with suppress(DamagedResultsError):
            revision, (total, share) = own.opened(fields, reply)
            found[player] = StoredTotals(
                revision, total_from_stored(total), share and Share(*share)
            )
    return found


def post(
    env: ResultsEnv,
    table_id: TableId,
    shares: Iterable[tuple[PlayerId, StoredTotals, Share | None]],
) -> list[PlayerId]:
    """Store each player's share. Returns those whose totals have changed since they were read."""
    writes = {}
    for player, stored, share in shares:
        if share and share != stored.share:
            total = stored.total.plus(stored.share, -1).plus(share)
            fields = {TOTAL: tuple(total), table_id: tuple(share)}
            writes[player] = totals_hash(env, player).writing(stored.revision, fields)
    outcomes = write_all(env.redis, list(writes.values()))
    return [player for player, is_stored in zip(writes, outcomes, strict=True) if not is_stored]


def replace(
    env: ResultsEnv, player: PlayerId, revision: bytes, shares: Mapping[TableId, Share]
) -> bool:
    """Make these all of the player's shares, at once. False if any has changed since `revision`."""
    fields: dict[str, Any] = {table: tuple(share) for table, share in shares.items()}
    if shares:
        fields[TOTAL] = tuple(sum_of(shares.values()))
    return totals_hash(env, player).write(revision, fields, replace=True)
