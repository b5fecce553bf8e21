"""A table's score sheet, and a player's history and statistics."""

from zole import sight
from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.ledger.transfers import table_account
from zole_service.features.results import schemas
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.player_totals import read_total
from zole_service.features.results.score_sheet import Line, debts
from zole_service.features.results.sheets import sheet_lines
from zole_service.features.results.statistics import add, statistics
from zole_service.features.tables import listings
from zole_service.features.tables.browsing import browse
from zole_service.features.tables.finished_deals import explained_deal
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.features.tables.schemas.views import DealResult, TableList
from zole_service.http.callers import Access, PlayerId
from zole_service.http.paging import PageQuery, page_of
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Results", ResultsEnv)

_OF_A_PLAYER = {404: "player_not_found"}
_OF_HISTORY = _OF_A_PLAYER | {403: "history_hidden"}


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/score-sheet",
    Access.VIEWER,
    query=schemas.SheetQuery(),
    answer=schemas.ScoreSheet,
    costly=True,
)
def get_score_sheet(call: Call[ResultsEnv], table_id: TableId) -> Json:
    """Get the score sheet

    A line a deal, with running totals and pules, and who owes whom once the table has closed.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    return present_sheet(call.env, loaded, call.query["after"], call.query["limit"])


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/deals/<int:number>",
    Access.VIEWER,
    query=ShareQuery(),
    answer=DealResult,
    errors={404: "deal_not_found", 409: "deal_not_finished deal_voided"},
)
def get_deal_result(call: Call[ResultsEnv], table_id: TableId, number: int) -> Json:
    """Get a finished deal's result

    Any line of the score sheet in full: the cards, the tricks, and the `parts` of its payments.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    return explained_deal(call.env.tables, loaded, number)


@routes.operation(
    "GET",
    "/v1/players/<player_id>/history",
    Access.VIEWER,
    query=PageQuery(),
    answer=TableList,
    costly=True,
    errors=_OF_HISTORY,
)
def get_history(call: Call[ResultsEnv], player_id: PlayerId) -> Json:
    """List a player's closed tables

    The last to close comes first. Only the player and operators get private tables, and those that
    never began. `me` stands for your own id.
    """
    player = _find_history(call, player_id)
    tables_of = listings.closed_tables_of if _sees_all(call, player) else listings.public_history_of
    page = browse(call.env.tables, tables_of(player), call.query["limit"], call.query.get("after"))
    return call.env.views.page(page, call.caller)


@routes.operation(
    "GET",
    "/v1/players/<player_id>/statistics",
    Access.VIEWER,
    answer=schemas.Statistics,
    errors=_OF_HISTORY,
)
def get_statistics(call: Call[ResultsEnv], player_id: PlayerId) -> Json:
    """Get a player's statistics

    By contract. Only the player and operators get private tables counted in. `me` stands for your
    own id.
    """
    player = _find_history(call, player_id)
    total = read_total(call.env, player)
    counts = add(total.public, total.private) if _sees_all(call, player) else total.public
    return {"player": player} | statistics(counts)


@routes.operation("GET", "/v1/players/me/privacy", Access.PLAYER, answer=schemas.PrivacySettings)
def get_privacy(call: Call[ResultsEnv]) -> Json:
    """See whether your history is hidden"""
    return call.env.privacy.of(call.caller.player_id)


@routes.operation(
    "PUT",
    "/v1/players/me/privacy",
    Access.PLAYER,
    body=schemas.NewPrivacy(),
    answer=schemas.PrivacySettings,
)
def set_privacy(call: Call[ResultsEnv]) -> Json:
    """Hide or show your history

    While it is hidden, only you and operators get your history and statistics. A public table still
    shows who sat at it, and what they won.
    """
    call.env.privacy.hide(call.caller.player_id, hidden=call.body["hide_history"])
    return call.env.privacy.of(call.caller.player_id)


def _find_history(call: Call[ResultsEnv], player_id: PlayerId) -> PlayerId:
    player = call.env.lookup.find(call.caller, player_id)
    if not _sees_all(call, player):
        call.env.privacy.require_public(player)
    return player


def _sees_all(call: Call[ResultsEnv], player: PlayerId) -> bool:
    return call.caller.role == "operator" or call.caller.player == player


def present_sheet(env: ResultsEnv, loaded: Loaded, after: int, limit: int) -> Json:
    table, lines = loaded.table, sheet_lines(env, loaded, after, limit + 1)
    page = page_of(enumerate(lines, start=after + 1), limit, lambda numbered: numbered[0])
    view = env.views.with_context(loaded, sight.view(table))
    reversals = _reversals(env, loaded)
    payable = _payable(env, loaded, set(reversals))
    owed = [
        debt._asdict() | {"chips": debt.points * table.rules.stake * table.counts}
        for debt in debts(payable)
    ]
    return {
        "table": loaded.id,
        "version": loaded.head.seq,
        "status": table.status,
        "stake": table.rules.stake,
        "counts": table.counts,
        "seats": view["seats"],
        "lines": [_present_line(*numbered) for numbered in page.items],
        "totals": table.scores,
        "pules": view["pules"],
        "closing_parts": view["closing_parts"],
        "reversals": [{"deal": deal, "reason": reason} for deal, reason in reversals.items()],
        "payable": payable,
        "rake": view["rake"],
        "rake_chips": table.rake_chips(map(min, table.scores, payable)),
        "debts": owed if table.status == "closed" else None,
        "next": page.next,
    }


def _reversals(env: ResultsEnv, loaded: Loaded) -> dict[int | None, str | None]:
    """The reason for each reversal, by its deal. None stands for the whole table."""
    if not loaded.table.is_for_chips:
        return {}
    transfers = env.accounts.of_kind(table_account(loaded.id), "reversal")
    return {each.deal: each.reason for each in transfers}


def _payable(env: ResultsEnv, loaded: Loaded, reversed_deals: set[int | None]) -> list[int]:
    """The scores without the payments that were reversed."""
    scores = list(loaded.table.scores)
    if None in reversed_deals:
        return [0] * len(scores)
    for deal in filter(None, reversed_deals):
        # Every deal before it has one line, whether it was finished or voided.
        for line in sheet_lines(env, loaded, deal - 1, 1):
            scores = [score - paid for score, paid in zip(scores, line.payments, strict=True)]
    return scores


def _present_line(number: int, line: Line) -> Json:
    written = {"at": format_instant(line.at), "pules": line.pules._asdict()}
    return {"line": number} | line._asdict() | written
