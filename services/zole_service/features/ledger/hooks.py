"""The wallet's part in sitting down, in erasure, and in rebuilding and verifying."""

from collections.abc import Iterator

from zole_service.features.ledger.bookkeeper import Bookkeeper, left_to_expiry
from zole_service.features.ledger.checking import BooksCheck
from zole_service.features.ledger.env import WalletEnv
from zole_service.features.ledger.extension_points import FEES_AT_STAKE
from zole_service.features.ledger.rebuilding import rebuild_wallets
from zole_service.features.ledger.repository import Wallets
from zole_service.features.players.extension_points import CONFIRM_ERASURE, HAS_HISTORY
from zole_service.features.tables.funding import RESERVE_CHIPS, SETTLE_RESERVATION
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import Caller, PlayerId
from zole_service.lifecycle import REBUILD, VERIFY, Disagreement
from zole_service.problems import ProblemError

rebuild = REBUILD(rebuild_wallets)


@VERIFY
def verify(check: BooksCheck) -> Iterator[Disagreement]:
    return check.disagreements()


@RESERVE_CHIPS
def reserve(bookkeeper: Bookkeeper, caller: Caller, table_id: TableId, chips: int) -> str:
    return bookkeeper.reserve_for_seat(caller, table_id, chips)


@SETTLE_RESERVATION
def settle(bookkeeper: Bookkeeper, player: PlayerId, table_id: TableId) -> None:
    with left_to_expiry():
        bookkeeper.follow_table(player, table_id)


@HAS_HISTORY
def has_a_wallet(wallets: Wallets, player: PlayerId) -> bool:
    return bool(wallets.streams.last_seq(player))


@CONFIRM_ERASURE
def ask_about_chips_left(env: WalletEnv, player: PlayerId) -> None:
    if env.bookkeeper.house.policy().credit_limit is None:
        return
    in_pools = sum(fees_of(player) for fees_of in env.hooks.of(FEES_AT_STAKE))
    env.bookkeeper.catch_up(player)
    if (chips := env.wallets.of(player).chips + in_pools) > 0:
        fees = f", {in_pools:,} of them in entry fees" if in_pools else ""
        detail = (
            f"You have {chips:,} chips{fees}, which you could never use again. Withdraw them "
            "first, or give them up with forfeit_chips=true."
        )
        raise ProblemError(409, "chips_left", detail, chips=chips)
