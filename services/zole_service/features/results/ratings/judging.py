"""Which tables are rated, and how. Passing and conceding earn nothing."""

from zole.events import DealConceded, DealFinished
from zole_service.eventstore.index import Listing
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.store import RatedTable
from zole_service.features.tables.repository import Loaded


def as_rated(loaded: Loaded) -> RatedTable | None:
    """None unless people alone finished a deal here, and it has closed.

    The service must have chosen who met: by quick match, or in a rated tournament.
    """
    table = loaded.table
    matched = table.created.origin in ("quick_match", "tournament") and table.counts
    if not (matched and table.status == "closed" and table.deals_played):
        return None
    players = [seat.player for seat in table.seats if seat.player is not None]
    return RatedTable(Listing(table.touched_at, loaded.id).cursor, players, list(table.scores))


def judged(env: RatingsEnv, loaded: Loaded) -> RatedTable | None:
    """As `as_rated`, where a deal was played to its last card.

    Otherwise only those who conceded are rated, or conceding would be a way to dodge a loss.
    """
    rated = as_rated(loaded)
    if rated is None or env.ratings.rules().at(rated.place) == 1:
        return rated
    conceders, is_conceded = set(), False
    for commit in env.tables.streams.commits(loaded.id, loaded.head.seq):
        for _, event in commit.events({"deal_conceded", "deal_finished"}):
            if isinstance(event, DealConceded):
                conceders.add(event.seat)
            elif isinstance(event, DealFinished) and event.contract and not is_conceded:
                return rated
            is_conceded = isinstance(event, DealConceded)
    return rated._replace(conceders=sorted(conceders)) if conceders else None
