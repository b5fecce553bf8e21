"""A player's balance, and the lines that make it up."""

from zole.codec import Json
from zole_service.features.ledger import schemas
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.lines import ledger_lines
from zole_service.http.callers import Access, PlayerId
from zole_service.http.paging import PageQuery, cursor_text, page_of
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Results", LedgerEnv)
OWN_ACCOUNT_ERRORS = {403: "not_your_account", 404: "player_not_found"}


@routes.operation(
    "GET",
    "/v1/players/<player_id>/balance",
    Access.SIGNED_IN,
    scope=("read", "chips"),
    answer=schemas.Balance,
    errors=OWN_ACCOUNT_ERRORS,
)
def get_balance(call: Call[LedgerEnv], player_id: PlayerId) -> Json:
    """Get a chip balance

    For the player and operators. `me` stands for your own id.
    """
    player = find_player(call, player_id)
    wallet = call.env.accounts.wallet(player)
    return {
        "player": player,
        "chips": wallet.chips,
        "from_tables": wallet.from_tables,
        "from_corrections": wallet.from_corrections,
        "from_transfers": wallet.from_transfers,
        "held": wallet.held,
        "available": wallet.available,
        "credit_limit": call.env.bookkeeper.credit_of(player, call.caller),
    }


@routes.operation(
    "GET",
    "/v1/players/<player_id>/ledger",
    Access.SIGNED_IN,
    scope=("read", "chips"),
    query=PageQuery(),
    answer=schemas.Ledger,
    errors=OWN_ACCOUNT_ERRORS,
)
def get_ledger(call: Call[LedgerEnv], player_id: PlayerId) -> Json:
    """List what makes up a balance

    A line for each staked table and each transfer. For the player and operators. `me` stands for
    your own id.
    """
    player, limit = find_player(call, player_id), call.query["limit"]
    found = ledger_lines(call.env.accounts, player, call.query.get("after"), page=limit + 1)
    page = page_of(found, limit, lambda line: cursor_text(line[0]))
    return {
        "lines": [line for _, line in page.items],
        "next": page.next,
    }


def find_player(call: Call[LedgerEnv], player_id: PlayerId) -> PlayerId:
    if call.caller.role != "operator" and player_id not in ("me", call.caller.player):
        detail = "A wallet is shown only to its player and to operators."
        raise ProblemError(403, "not_your_account", detail)
    return call.env.lookup.find(call.caller, player_id)
