"""Where the stored ratings disagree with the histories. It only reads, and play may go on."""

from collections.abc import Iterator, Mapping

from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.judging import judged
from zole_service.features.results.ratings.periods import shown_periods
from zole_service.features.results.ratings.rating import RATINGS, replay
from zole_service.features.results.ratings.store import (
    RatedTable,
    Rating,
    Ratings,
    stored_form,
    table_at,
)
from zole_service.lifecycle import Disagreement
from zole_service.store_format import FORMAT, stored_format


def disagreements(env: RatingsEnv) -> Iterator[Disagreement]:
    judgements = (judged(env, loaded) for loaded in env.tables.load_readable(env.tables.ids()))
    rated = {table.place: table for table in judgements if table}
    # A table that the follower has yet to rate is late. An earlier format does not say which are.
    late = {history.id for history in env.outbox.owed(RATINGS)}
    is_migrated = stored_format(env.redis) == FORMAT
    owed = {place for place in rated if is_migrated and table_at(place) not in late}
    found = list(_in_edition(env, env.ratings, rated, owed))
    yield from found
    # A period's ratings are made from the same tables, so they would repeat each finding.
    for period in [] if found else shown_periods(env.now()):
        within = {place for place in owed if period.holds(rated[place].closed_at)}
        for each in _in_edition(env, env.ratings.of_period(period), rated, within):
            yield each._replace(detail=f"{each.detail}, for the {period.name}")


def _in_edition(
    env: RatingsEnv, edition: Ratings, known: Mapping[str, RatedTable], owed: set[str]
) -> Iterator[Disagreement]:
    stored, board, order = edition.read_all()
    newer = env.tables.load_readable(table_at(place) for place in order if place not in known)
    rated = {**known} | {t.place: t for loaded in newer if (t := judged(env, loaded))}
    for place in sorted(owed - set(order)):
        yield Disagreement("rating", "this table has not been rated", table_at(place))
    for place in sorted(set(order) - rated.keys()):
        yield Disagreement("rating", "this table was rated, but must not be", table_at(place))

    true: dict[str, Rating] = {}
    replay((rated[place] for place in order if place in rated), true, edition.rules())
    for player in sorted(true.keys() | stored.keys() | board.keys()):
        rating = true.get(player)
        if (stored.get(player), board.get(player)) != (
            rating and stored_form(rating),
            None if rating is None or edition.is_hidden(player) else rating.ordinal,
        ):
            yield Disagreement("rating", "differs from what the rated tables give", player=player)
