"""Correcting a balance, and taking chips out of play once a wallet no longer covers them."""

from contextlib import suppress

from zole.codec import Json
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.extension_points import RECALL_FEES
from zole_service.features.ledger.restrictions import past_loss_limit
from zole_service.features.ledger.transfers import CORRECTIONS, Transfer
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import first_try, request_mark
from zole_service.features.operations.justification import Justification, require_words
from zole_service.features.operations.table_interventions import close_if_open
from zole_service.features.operators.log import CORRECTION, LogEntry
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.seating import leave_if_waiting
from zole_service.http.callers import PlayerId
from zole_service.problems import invalid_field

MOST_CHIPS = 10**12
LONGEST_REFERENCE = 100


def correct_balance(
    env: OperationsEnv,
    actor: Actor,
    player: PlayerId,
    chips: int,
    reference: str,
    justification: Justification,
    *,
    table: str | None = None,
    key: IdempotencyKey | None = None,
    overdraw: bool = False,
) -> LogEntry:
    """Returns its entry in the log. A player's `reference` is used once, so a retry adds nothing.

    It must stay within the credit limit, unless it may `overdraw`.
    """
    require_words("reference", reference, LONGEST_REFERENCE)
    if not 0 < abs(chips) <= MOST_CHIPS:
        raise invalid_field("chips", f"Must be from -{MOST_CHIPS} to {MOST_CHIPS}, and not 0.")
    env.lookup.require(player)
    reference, table = reference.strip(), table and env.tables.load(table).id
    correction = Transfer("correction", chips, CORRECTIONS, reference, table)
    make_correction(env, actor, player, correction, justification, overdraw=overdraw, key=key)
    if overdraw and chips < 0:
        recall_chips(env, actor, player, justification)
    return _asked_for(env, player, correction)[-1]


def make_correction(
    env: OperationsEnv,
    actor: Actor,
    player: PlayerId,
    correction: Transfer,
    why: Justification,
    *,
    overdraw: bool,
    key: IdempotencyKey | None = None,
) -> None:
    _, chips, account, reference, table, *_ = correction
    details: Json = {"player": player, "chips": chips, "reference": reference, "account": account}
    details |= ({"table": table} if table else {}) | why.details() | request_mark(env, player, key)

    def log() -> LogEntry:
        return env.log.record_once(actor, CORRECTION, details, earlier)

    def earlier() -> LogEntry | None:
        return first_try(env, CORRECTION, details) or next(
            iter(_asked_for(env, player, correction)), None
        )

    step = Make(correction._replace(reason=why.reason), env.bookkeeper.credit_of(player))
    env.cashier.make(actor, player, step._replace(force=overdraw), log, key)


def _asked_for(env: OperationsEnv, player: PlayerId, correction: Transfer) -> list[LogEntry]:
    wanted = correction.reference, correction.chips
    logged = env.log.entries(player=player, action=CORRECTION)
    return [x for x in logged if (x.details["reference"], x.details["chips"]) == wanted]


def recall_chips(env: OperationsEnv, operator: Actor, player: PlayerId, why: Justification) -> None:
    """After a chargeback or a restore: close the tables of a player who is overdrawn or past their
    loss limit, before they can lose any more.
    """
    if env.bookkeeper.is_overdrawn(player):
        for recall_fees in env.hooks.of(RECALL_FEES):
            recall_fees(player)
    elif not past_loss_limit(env.bookkeeper.accounts.wallet(player), 0, env.now()):
        return
    for table_id in map(TableId, env.bookkeeper.accounts.wallet(player).seats):
        with suppress(*UNREADABLE):
            if player in leave_if_waiting(env.tables, table_id, player).players:
                close_if_open(env, operator, table_id, why)
    env.bookkeeper.settle_wallet(player)
