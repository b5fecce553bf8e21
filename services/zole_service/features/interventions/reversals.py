"""Reversing what a finished deal or a whole table paid. One entry of the log is the whole act."""

from collections import Counter

from zole.codec import Json
from zole.terms import Actor
from zole_service.features.interventions.env import InterventionsEnv
from zole_service.features.interventions.justification import Justification
from zole_service.features.interventions.overdrafts import recall_chips
from zole_service.features.ledger.sources import TablePayment, payments_of
from zole_service.features.operators.log import REVERSAL, LogEntry
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError, busy


def reverse_payments(
    env: InterventionsEnv,
    actor: Actor,
    table_id: TableId,
    justification: Justification,
    *,
    deal: int | None = None,
    overdraw: bool = False,
) -> LogEntry:
    """With no `deal`, all that is not reversed yet. A repeat returns the first entry."""
    loaded = env.tables.load(table_id)
    entry = _log_reversal(env, actor, loaded, justification, deal, overdraw)
    for player in loaded.players:
        recall_chips(env, actor, player, justification)
    return entry


def _log_reversal(
    env: InterventionsEnv,
    actor: Actor,
    loaded: Loaded,
    justification: Justification,
    deal: int | None,
    overdraw: bool,
) -> LogEntry:
    table_id, payments = loaded.id, _payments(env, loaded, deal)
    before = _reversals(env, table_id)
    if same := _same(before, deal):
        return same
    undone = {entry.details.get("deal") for entry in before}
    if None in undone:
        detail = "The whole of this table has been reversed, that deal included."
        raise ProblemError(409, "already_reversed", detail)
    chips: Counter[PlayerId] = Counter()
    for payment in payments:
        if payment.deal not in undone:
            chips.subtract(dict(zip(loaded.players, payment.chips, strict=True)))
    by_player = {player: each for player, each in chips.items() if each}
    if not by_player:
        raise ProblemError(409, "nothing_to_reverse", "That comes to no chips for any player.")

    def earlier() -> LogEntry | None:
        if (since := _reversals(env, table_id)) != before and not _same(since, deal):
            raise busy("table_busy", "Another reversal at this table came first.")
        return _same(since, deal)

    details: Json = {"table": table_id, "deal": deal, "chips_by_player": by_player}
    details |= {"reference": f"{table_id}/{deal or 'all'}", **justification.details()}
    purpose = f"reversal {details['reference']}"
    with env.bookkeeper.logging_act(purpose, by_player, actor, overdraw=overdraw):
        return env.log.record_once(actor, REVERSAL, details, earlier)


def _payments(env: InterventionsEnv, loaded: Loaded, deal: int | None) -> list[TablePayment]:
    if not loaded.table.is_for_chips:
        raise ProblemError(409, "nothing_to_reverse", "This table is not played for chips.")
    if deal is None and loaded.table.status != "closed":
        raise ProblemError(409, "table_open", "Close the table first, or name one `deal`.")
    found = [each for each in payments_of(env.tables, loaded) if deal in (None, each.deal)]
    if deal is not None and not found:
        raise ProblemError(409, "deal_not_finished", f"This table has no finished deal {deal}.")
    return found


def _reversals(env: InterventionsEnv, table_id: TableId) -> list[LogEntry]:
    return [entry for entry in env.log.entries(table=table_id) if entry.action == REVERSAL]


def _same(reversals: list[LogEntry], deal: int | None) -> LogEntry | None:
    return next((entry for entry in reversals if entry.details.get("deal") == deal), None)
