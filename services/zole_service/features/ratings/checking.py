"""Where the stored ratings disagree with the histories. It only reads, and play may go on."""

from collections.abc import Iterator

from zole_service.features.ratings.env import RatingsEnv
from zole_service.features.ratings.rating import as_rated, replay
from zole_service.features.ratings.store import Rating, stored_form
from zole_service.features.results.followers import RESULTS
from zole_service.lifecycle import Disagreement


def disagreements(env: RatingsEnv) -> Iterator[Disagreement]:
    rated, owed, tables = {}, set(), env.tables
    for loaded in tables.load_readable(tables.ids()):
        if table := as_rated(loaded):
            rated[table.place] = table
            if not env.schedule.is_pending(loaded.id, RESULTS.name):
                owed.add(table.place)
    stored, board, order = env.ratings.read_all()
    newer = env.tables.load_readable(_table_at(place) for place in order if place not in rated)
    rated = rated | {table.place: table for loaded in newer if (table := as_rated(loaded))}
    for place in sorted(owed - set(order)):
        yield Disagreement("rating", "this table has not been rated", _table_at(place))
    for place in sorted(set(order) - rated.keys()):
        yield Disagreement("rating", "this table was rated, but must not be", _table_at(place))

    true: dict[str, Rating] = {}
    replay((rated[place] for place in order if place in rated), true)
    for player in sorted(true.keys() | stored.keys() | board.keys()):
        rating = true.get(player)
        if (stored.get(player), board.get(player)) != (
            rating and stored_form(rating),
            rating and rating.ordinal,
        ):
            yield Disagreement("rating", "differs from what the rated tables give", player=player)


def _table_at(place: str) -> str:
    return place.rpartition("|")[2]
