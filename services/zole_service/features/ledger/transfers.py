"""Accounts' names, and the transfers that move chips between two accounts."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from zole.instants import Instant
from zole.terms import Reason
from zole_service.eventstore.envelope import digest
from zole_service.http.callers import PlayerId
from zole_service.redis import layout

# The house's accounts never refuse, and may be below zero.
PAYMENTS = "house:payments"  # Deposits and withdrawals.
CORRECTIONS = "house:corrections"
RAKE = "house:rake"
REMAINDERS = "house:tournaments"  # What pools did not pay out.

# `carried_over` is all that a table had paid before it had an account. An `adjustment` follows a
# table that lost events in a failover and went on differently.
ResultKind: TypeAlias = Literal["deal", "pules", "carried_over", "adjustment"]
# `recovered` is the result of a deal whose history was lost in a restore.
TransferKind: TypeAlias = Literal[
    "deposit",
    "withdrawal",
    "correction",
    "reversal",
    "fee",
    "refund",
    "prize",
    "remainder",
    "recovered",
    "rake",
]
Kind: TypeAlias = Literal[ResultKind, TransferKind]
_RESULT_KINDS = get_args(ResultKind)


def wallet_of(player: str) -> str:
    return f"player:{player}"


def table_account(table_id: str) -> str:
    """It takes from a deal's losers and pays its winners in one step, so it is always at zero."""
    return f"table:{table_id}"


def pool_of(tournament_id: str) -> str:
    return f"tournament:{tournament_id}"


def id_in(account: str, kind: Literal["player", "table", "tournament", "house"]) -> str | None:
    """Whose account it is, if it is of that kind."""
    own_kind, _, id = account.partition(":")
    return id if own_kind == kind else None


def player_of(account: str) -> PlayerId | None:
    player = id_in(account, "player")
    return None if player is None else PlayerId(player)


def history_id(account: str) -> str:
    """A wallet's is its player's id. A table's or a pool's is on the shard of what it serves."""
    owner = account.partition(":")[2]
    if player_of(account):
        return owner
    return (owner[:2] if layout.is_id(owner) else "00") + digest(account)[:18]


class TableTerms(NamedTuple):
    """What a player's ledger shows of a table."""

    made_at: Instant
    stake: int


class LoggedAct(NamedTuple):
    """The entry of the operator log that asked for a transfer."""

    operator: str | None
    seq: int
    hash: str


class Transfer(NamedTuple):
    """A transfer as one of its accounts sees it: `chips` come from `account`, or below 0 go to it.

    It never changes, and happens at most once for its two accounts, its kind and its `reference`.
    """

    kind: Kind
    chips: int
    account: str
    reference: str
    table: str | None = None
    deal: int | None = None
    reason: Reason | None = None
    terms: TableTerms | None = None  # Of a result.
    act: LoggedAct | None = None  # Of a correction.

    @property
    def id(self) -> str:
        """Deposits and withdrawals share their references."""
        family = "deposit" if self.kind == "withdrawal" else self.kind
        return digest([family, self.account, self.reference])[:20]

    @property
    def is_result(self) -> bool:
        return self.kind in _RESULT_KINDS

    def other_side(self, own_account: str) -> "Transfer":
        return self._replace(chips=-self.chips, account=own_account)
