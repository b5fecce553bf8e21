"""Statements, for an operator's accounts."""

from flask import Response

from zole.codec import Json
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.schemas import Balances, BalancesQuery, Statement, StatementQuery
from zole_service.features.ledger.statements import Span
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.paging import page_of
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Chips", LedgerEnv)


@routes.operation(
    "GET",
    "/v1/operator/statement",
    Access.OPERATOR,
    scope=("read", "chips"),
    query=StatementQuery(),
    answer=Statement,
    costly=True,
    errors={404: "player_not_found", 503: "register_damaged"},
    doc={"responses": {"200": {"content": {"text/csv": {"schema": {"type": "string"}}}}}},
)
def get_statement(call: Call[LedgerEnv]) -> Json | Response:
    """Get a statement

    Every movement of chips that was booked in a period, between its opening and closing balances.
    The list has ended only when `next` is null.
    """
    query, statements = call.query, call.env.statements
    span = Span.of(query.get("since"), query.get("until"), query["zone"])
    if player := query.get("player"):
        call.env.lookup.require(player)
    statement = statements.open(span, player)
    if query["format"] == "csv":
        chunks = statements.csv(statement, query["separator"])
        return download(chunks, "text/csv", "zole-statement.csv")
    return statements.page(statement, query.get("after", -1), query["limit"])


@routes.operation(
    "GET",
    "/v1/operator/balances",
    Access.OPERATOR,
    scope=("read", "chips"),
    query=BalancesQuery(),
    answer=Balances,
    costly=True,
    errors={503: "register_damaged"},
)
def list_balances(call: Call[LedgerEnv]) -> Json:
    """List every balance at a date

    Players' wallets, tournaments' pools and the house's accounts, as the register has booked them.
    """
    query, limit = call.query, call.query["limit"]
    span = Span.until_end_of(query.get("at"), query["zone"])
    summary, listed = call.env.statements.balances(span, query.get("after", ""))
    page = page_of(listed, limit, lambda balance: balance["account"])
    return summary | {"balances": page.items, "next": page.next}
