"""The ledger's part in sitting down, in erasure, and in rebuilding, verifying and restoring."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress

from zole.codec import Json
from zole.instants import format_instant
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.account import EMPTY, Account
from zole_service.features.ledger.arrears import pay_arrears, queue_arrears
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.checking import BooksCheck
from zole_service.features.ledger.deciding import AdoptLimits, Step
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.events import TotalsInherited
from zole_service.features.ledger.extension_points import FEES_AT_STAKE, POST_HISTORY, PlayState
from zole_service.features.ledger.limit_views import present_limits
from zole_service.features.ledger.lines import ledger_lines
from zole_service.features.ledger.repository import Accounts
from zole_service.features.ledger.restrictions import frozen
from zole_service.features.ledger.transfers import id_in, table_account, wallet_of
from zole_service.features.operators.house import StoreRestored
from zole_service.features.players.extension_points import (
    CONFIRM_ERASURE,
    HAS_HISTORY,
    MAY_ERASE_ONESELF,
    OWN_DATA,
    SANCTIONS,
    SUCCESSION,
)
from zole_service.features.players.records import Profile
from zole_service.features.tables.funding import HAS_LOSS_LIMIT, RESERVE_CHIPS, SETTLING
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import closed_tables_of
from zole_service.http.callers import Caller, PlayerId
from zole_service.lifecycle import REBUILD, RESTORED, VERIFY, Disagreement, OnProgress, Rebuilt
from zole_service.problems import ProblemError

_JUST_CLOSED = 20  # So many of a player's latest tables may not have reached their wallet yet.


@POST_HISTORY
def post_table(env: LedgerEnv, account: str) -> PlayState | None:
    loaded = env.tables.load_if_any(id_in(account, "table") or "")
    return loaded and env.table_results.post(loaded)


@RESERVE_CHIPS
def reserve(bookkeeper: Bookkeeper, caller: Caller, table_id: TableId, chips: int) -> str:
    return bookkeeper.reserve(table_account(table_id), {caller.player_id: chips}, caller)


@HAS_LOSS_LIMIT
def has_loss_limit(accounts: Accounts, player: PlayerId) -> bool:
    limit = accounts.wallet(player).limits.loss
    return bool(limit.cap and limit.caps(accounts.now()))


@SETTLING
def settling(
    bookkeeper: Bookkeeper, table_id: TableId, players: list[PlayerId]
) -> AbstractContextManager[None]:
    return bookkeeper.settling(table_account(table_id), players)


@REBUILD
def rebuild(env: LedgerEnv, report: Rebuilt, progress: OnProgress) -> None:
    with suppress(ProblemError):  # The register's own rebuild names its damage.
        env.balances.rebuild()
    queue_arrears(env)


@RESTORED
def catch_up(env: LedgerEnv, operator: Actor) -> None:
    """A backup has every cause of what it holds, but perhaps not yet every effect."""
    env.bookkeeper.house.record(operator, StoreRestored())
    pay_arrears(env)


@VERIFY
def verify(check: BooksCheck) -> Iterator[Disagreement]:
    return check.disagreements()


@HAS_HISTORY
def has_a_wallet(accounts: Accounts, player: PlayerId) -> bool:
    return bool(accounts.streams.last_seq(player)) and accounts.wallet(player).name is None


@OWN_DATA
def own_chips(accounts: Accounts, player: PlayerId) -> Json:
    lines = [line for _, line in ledger_lines(accounts, player)]
    limits = {"limits": present_limits(accounts, player)}
    return {"chips": accounts.wallet(player).chips, "ledger": lines} | limits


@SANCTIONS
def own_exclusion(accounts: Accounts, player: PlayerId) -> list[Json]:
    with suppress(*UNREADABLE):  # A damaged wallet stakes nothing, and its player can still play.
        if (until := accounts.wallet(player).limits.excluded_until) and accounts.now() < until:
            return [{"kind": "exclusion", "reason": None, "until": format_instant(until)}]
    return []


@SUCCESSION
def pass_limits_on(accounts: Accounts, erased: PlayerId, successor: PlayerId) -> None:
    old = accounts.wallet(erased)

    def steps(new: Account) -> Iterator[Step]:
        if new == EMPTY:
            yield TotalsInherited(old.lost, old.deposited)
        yield AdoptLimits(old.limits)

    if old.limits.any_in_force(accounts.now()):
        accounts.take(wallet_of(successor), steps)


@MAY_ERASE_ONESELF
def refuse_with_a_debt(env: LedgerEnv, profile: Profile) -> None:
    """A guest can walk away anyway, but a login would come back with a clean slate."""
    if profile.login is not None and (chips := _final_balance(env, profile.player.id)) < 0:
        detail = f"You owe {-chips:,} chips. Settle with the operator, who can also erase you."
        raise ProblemError(409, "chips_owed", detail)


@MAY_ERASE_ONESELF
def refuse_while_frozen(accounts: Accounts, profile: Profile) -> None:
    if refusal := frozen(accounts.wallet(profile.player.id), accounts.now(), 403):
        raise refusal


@CONFIRM_ERASURE
def ask_about_chips_left(env: LedgerEnv, player: PlayerId) -> None:
    if env.bookkeeper.house.policy().credit_limit is None:
        return
    in_pools = sum(fees_of(player) for fees_of in env.hooks.of(FEES_AT_STAKE))
    if (chips := _final_balance(env, player) + in_pools) > 0:
        fees = f", {in_pools:,} of them in entry fees" if in_pools else ""
        detail = (
            f"You have {chips:,} chips{fees}, which you could never use again. Withdraw them "
            "first, or give them up with forfeit_chips=true."
        )
        raise ProblemError(409, "chips_left", detail, chips=chips)


def _final_balance(env: LedgerEnv, player: PlayerId) -> int:
    latest = env.tables.index.page(closed_tables_of(player), _JUST_CLOSED, newest_first=True)
    for loaded in env.tables.load_readable(id for _, id in latest):
        if loaded.table.is_for_chips:
            env.bookkeeper.settle(player, table_account(loaded.id))
    return env.bookkeeper.settle_wallet(player).chips
