"""Score sheets, ledger lines and ratings as JSON."""

from collections.abc import Mapping

from zole import sight
from zole.codec import Json
from zole.instants import format_instant
from zole_service.app import Service
from zole_service.eventstore.repository import Loaded
from zole_service.features.ratings.store import Rating, Ratings
from zole_service.features.results.ledger import LedgerLine
from zole_service.features.results.score_sheet import Line, debts
from zole_service.features.results.sheets import chips_a_point, sheet_lines
from zole_service.features.tables.views import with_context


def present_sheet(service: Service, loaded: Loaded, after: int, limit: int) -> Json:
    table, lines = loaded.table, sheet_lines(service, loaded, after, limit + 1)
    view = with_context(service, loaded, sight.view(table))
    owed = [
        debt._asdict() | {"chips": debt.points * chips_a_point(table)}
        for debt in debts(table.scores)
    ]
    return {
        "table": loaded.id,
        "version": loaded.head.seq,
        "status": table.status,
        "stake": table.rules.stake,
        "counts": table.counts,
        "seats": view["seats"],
        "lines": [_line(*numbered) for numbered in enumerate(lines[:limit], start=after + 1)],
        "totals": table.scores,
        "pules": view["pules"],
        "debts": owed if table.status == "closed" else None,
        "next": after + limit if len(lines) > limit else None,
    }


def present_ledger_line(line: LedgerLine) -> Json:
    share = line.share
    return {
        "kind": "table" if share else "correction",
        "at": format_instant(line.at),
        "chips": line.chips,
        "table": line.table,
        "points": share and share.counts.get("points", 0),
        "stake": share and share.chips_a_point,
        "final": share is None or share.is_final,
        "reason": line.reason,
    }


def present_ratings(service: Service, ranks: Mapping[str, int | None]) -> list[Json]:
    """The ratings of these players, each given with their rank."""
    ratings, names = Ratings(service.redis).of(ranks), service.players.names(ranks)
    shown = []
    for player, rank in ranks.items():
        rating = ratings.get(player, Rating())
        who = {"player": player, "name": names[player], "rank": rank}
        shown.append(who | {"rating": rating.ordinal} | rating._asdict())
    return shown


def _line(number: int, line: Line) -> Json:
    written = {"at": format_instant(line.at), "pules": line.pules._asdict()}
    return {"line": number} | line._asdict() | written
