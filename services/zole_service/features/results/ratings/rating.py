"""OpenSkill ratings: the rated tables in order of closing, whatever order they arrive in."""

from collections.abc import Collection, Iterable, Sequence

from openskill.models import PlackettLuce

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.eventstore.index import Listing
from zole_service.features.results.ratings import regulars
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.judging import as_rated, judged
from zole_service.features.results.ratings.periods import shown_periods
from zole_service.features.results.ratings.store import (
    RatedTable,
    Rating,
    Ratings,
    RulesVersions,
    table_at,
)
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.retries import retry

# Spelled out, so that a new default in the library cannot change anybody's rating.
_MODEL = PlackettLuce(mu=25.0, sigma=25 / 3, beta=25 / 6, kappa=0.0001, tau=25 / 300)
_TABLES_PER_WRITE = 500


def replay(
    tables: Iterable[RatedTable], ratings: dict[str, Rating], rules: RulesVersions
) -> list[RatedTable]:
    """Update `ratings` with each table in turn, and return the tables with their `before`."""
    replayed = []
    for table in tables:
        table = table._replace(before=[ratings.get(player, Rating()) for player in table.players])
        after = _rated(table, range(len(table.players)))
        for seat, (player, old) in enumerate(zip(table.players, table.before, strict=True)):
            if seat in table.conceders:
                gains = after[seat].ordinal > old.ordinal
                ratings[player] = old._replace(tables=old.tables + 1) if gains else after[seat]
            elif not table.conceders:
                is_earlier = rules.at(table.place) < 3
                ratings[player] = after[seat] if is_earlier else _without_regulars(table, seat)
        replayed.append(table)
    return replayed


def _without_regulars(table: RatedTable, seat: int) -> Rating:
    """The seat's rating after a table, against only those opponents who still count for it."""
    old, opponents = table.before[seat], [p for n, p in enumerate(table.players) if n != seat]
    counted = regulars.counted_opponents(old.recent_opponents, opponents)
    seats = [n for n, player in enumerate(table.players) if n == seat or player in counted]
    new = _rated(table, seats)[seat] if counted else old
    return new._replace(recent_opponents=regulars.with_table_added(old.recent_opponents, opponents))


def _rated(table: RatedTable, seats: Sequence[int]) -> dict[int, Rating]:
    """The ratings of these seats after a game between them alone."""
    before, scores = [table.before[n] for n in seats], [table.scores[n] for n in seats]
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]
    after = _MODEL.rate(teams, ranks=[float(sum(s > own for s in scores)) for own in scores])
    return {
        seat: old._replace(mu=new.mu, sigma=new.sigma, tables=old.tables + 1)
        for seat, old, (new,) in zip(seats, before, after, strict=True)
    }


def rate(env: RatingsEnv, table_id: TableId) -> None:
    """Rate a table that `as_rated` accepts."""
    ratings = env.ratings
    # Each job takes on all that are pending, so quick ones cannot keep overtaking a long rewind.
    pending = ratings.add_pending(table_id)
    tables = _rated_among(env, pending)
    update_hidden(env, {player for table in tables for player in table.players})
    for period in shown_periods(env.now()):
        if within := [table for table in tables if period.holds(table.closed_at)]:
            _insert(ratings.of_period(period), within)
    _insert(ratings, tables)
    ratings.clear_pending(pending)


def rebuild_ratings(env: RatingsEnv, tables: Iterable[RatedTable]) -> None:
    """Rate these tables afresh out of sight, with any that close meanwhile, and then switch."""
    _replace(env, env.ratings, tables)
    rebuild_periods(env)
    update_hidden(env, env.ratings.players())


def rebuild_periods(env: RatingsEnv) -> None:
    """Make the weeks' and months' ratings again, from the tables in those of all time."""
    for period in shown_periods(env.now()):
        since = env.ratings.tables_from(Listing(period.start, "").cursor)
        _replace(
            env, env.ratings.of_period(period), (t for t in since if period.holds(t.closed_at))
        )


def _replace(env: RatingsEnv, live: Ratings, tables: Iterable[RatedTable]) -> None:
    draft, ordered = live.draft(), sorted(tables)
    for start in range(0, len(ordered), _TABLES_PER_WRITE):
        _insert(draft, ordered[start : start + _TABLES_PER_WRITE])
    disowned: set[str] = set()
    while missing := live.adopt(draft, disowned):
        late = _rated_among(env, map(table_at, missing))
        _insert(draft, late)
        disowned |= set(missing) - {table.place for table in late}


def stored_rated_tables(env: RatingsEnv, table_ids: Collection[str]) -> list[RatedTable]:
    """Those of the tables that are rated now, as the ratings themselves remember them."""
    stored = env.ratings.tables_from("") if table_ids else []
    return [table for table in stored if table_at(table.place) in table_ids]


def _rated_among(env: RatingsEnv, table_ids: Iterable[str]) -> list[RatedTable]:
    rated = (judged(env, loaded) for loaded in env.tables.load_readable(table_ids))
    return [table for table in rated if table is not None]


def _insert(store: Ratings, tables: Sequence[RatedTable]) -> None:
    """Rewind to the earliest of the tables that are new, and rate all from there in order."""

    def attempt() -> bool | None:
        revision = store.revision()
        new = {table.place: table for table in tables if not store.has(table.place)}
        if not new:
            return True
        later = store.tables_from(min(new))
        ratings = store.of({player for table in new.values() for player in table.players})
        for table in reversed(later):
            ratings.update(zip(table.players, table.before, strict=True))
        ordered = sorted((new | {table.place: table for table in later}).values())
        replayed = replay(ordered, ratings, store.rules())
        return store.write(revision, replayed, ratings) or None

    retry(attempt, "ratings")


def set_hidden(env: RatingsEnv, player: PlayerId, is_hidden: bool) -> None:
    """Suspended and erased players keep their ratings, but are on no leaderboard."""
    for board in (env.ratings, *map(env.ratings.of_period, shown_periods(env.now()))):
        board.set_hidden(player, is_hidden)


def update_hidden(env: RatingsEnv, players: Iterable[str]) -> None:
    """Hide or show each player as their record says. An imported player has none."""
    for player in map(PlayerId, players):
        # It looks again after a change, in case an operator acted meanwhile.
        while (wanted := _must_hide(env, player)) != env.ratings.is_hidden(player):
            set_hidden(env, player, wanted)


def _must_hide(env: RatingsEnv, player: PlayerId) -> bool:
    record = env.players.get(player)
    return record is None or record.suspended


def _rate_closed_tables(env: RatingsEnv, commits: list[Commit]) -> None:
    for commit in commits:
        if (loaded := env.tables.load_if_any(commit.id)) and as_rated(loaded):
            rate(env, loaded.id)


RATINGS = Follower("ratings", {TABLES: {"table_closed"}}, _rate_closed_tables)
