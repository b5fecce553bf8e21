"""Reversing what a finished deal or a whole table paid. It is all made at once."""

from collections import Counter
from collections.abc import Iterable

from zole.codec import Json
from zole.terms import Actor
from zole_service.features.ledger.account import Account
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.rake import paid_to, rake_due
from zole_service.features.ledger.table_results import Payment, takings_first
from zole_service.features.ledger.transfers import Transfer, table_account, wallet_of
from zole_service.features.operations.corrections import recall_chips
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operators.log import REVERSAL, LogEntry
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import Caller, PlayerId
from zole_service.problems import ProblemError


def reverse_payments(
    env: OperationsEnv,
    actor: Actor,
    table_id: TableId,
    justification: Justification,
    *,
    deal: int | None = None,
    overdraw: bool = False,
) -> LogEntry:
    """With no `deal`, all that is not reversed yet. A repeat returns the first entry."""
    loaded, account, books = env.tables.load(table_id), table_account(table_id), env.bookkeeper
    payments, reference = _payments(env, loaded, deal), f"{table_id}/{deal or 'all'}"
    reversal = Transfer("reversal", 0, "", reference, table_id, deal, justification.reason)
    permit: str | None = None

    def logged(chips: dict[PlayerId, int] | None = None) -> LogEntry | None:
        entries = (e for e in env.log.entries(table=table_id) if e.action == REVERSAL)
        same = [e for e in entries if e.details.get("deal") == deal]
        return same[-1] if same and chips in (None, same[-1].details["chips_by_player"]) else None

    def steps(_: Account) -> list[Make]:
        nonlocal permit
        undone = {each.deal for each in books.accounts.of_kind(account, "reversal")}
        if deal in undone:
            return []
        gains = _gains(loaded, payments, undone)
        losses = _to_reserve(env, loaded, reversal, gains)
        permit = books.reserve(account, losses, Caller("operator", actor.id), overdraw=overdraw)
        details: Json = {"table": table_id, "deal": deal, "chips_by_player": gains}
        details |= {"reference": reference, "account": account, **justification.details()}
        env.log.record_once(actor, REVERSAL, details, lambda: logged(gains))
        return takings_first(
            [reversal._replace(chips=-chips, account=wallet_of(p)) for p, chips in gains.items()]
        )

    for player in loaded.players:
        books.settle(player, account)
    with books.settling(account, loaded.players):
        books.accounts.take(account, steps, actor, permit=lambda: permit)
    for player in loaded.players if overdraw else ():
        recall_chips(env, actor, player, justification)
    if (entry := logged()) is None:  # It was reconciled after a restore.
        raise _already_reversed()
    return entry


def _payments(env: OperationsEnv, loaded: Loaded, deal: int | None) -> list[Payment]:
    if not loaded.table.is_for_chips:
        raise ProblemError(409, "nothing_to_reverse", "This table is not played for chips.")
    if deal is None and loaded.table.status != "closed":
        raise ProblemError(409, "table_open", "Close the table first, or name one `deal`.")
    found = [each for each in env.table_results.payments(loaded) if deal in (None, each.deal)]
    if deal is not None and not found:
        raise ProblemError(409, "deal_not_finished", f"This table has no finished deal {deal}.")
    return found


def _gains(
    loaded: Loaded, payments: Iterable[Payment], undone: set[int | None]
) -> dict[PlayerId, int]:
    if None in undone:
        raise _already_reversed()
    chips: Counter[PlayerId] = Counter()
    for payment in payments:
        if payment.deal not in undone:
            chips.subtract(dict(zip(loaded.players, payment.chips, strict=True)))
    if not any(chips.values()):
        raise ProblemError(409, "nothing_to_reverse", "That comes to no chips for any player.")
    return {player: each for player, each in chips.items() if each}


def _to_reserve(
    env: OperationsEnv, loaded: Loaded, reversal: Transfer, gains: dict[PlayerId, int]
) -> dict[PlayerId, int]:
    """What each player must cover: their loss, less the rake that they get back.

    Whoever's rake changes has a reservation, so that a task settles it if the request dies.
    """
    rake, needed = loaded.table.rake if loaded.table.status == "closed" else None, {}
    for player, chips in gains.items():
        returned = 0
        if rake:
            paid = paid_to(env.bookkeeper.accounts, player, loaded.id)
            after = [*paid, reversal._replace(chips=-chips)]
            returned = rake_due(rake, paid) - rake_due(rake, after)
        if chips < 0 or returned:
            needed[player] = max(0, -chips - returned)
    return needed


def _already_reversed() -> ProblemError:
    detail = "That has been reversed already, alone or with the whole table."
    return ProblemError(409, "already_reversed", detail)
