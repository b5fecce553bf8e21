"""Correcting a balance, and suspending and reinstating a player."""

from zole.codec import Json
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.transfers import CORRECTIONS, Transfer
from zole_service.features.operations.env import InterventionsEnv
from zole_service.features.operations.intents import first_try, intervention, request_mark
from zole_service.features.operations.justification import Justification, require_words
from zole_service.features.operations.log_check import SUSPENDS
from zole_service.features.operations.overdrafts import recall_chips
from zole_service.features.operators.log import CORRECTION, LogEntry
from zole_service.features.players.extension_points import SUSPENSION
from zole_service.features.tables.listings import open_tables_of
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError, not_found

MOST_CHIPS = 10**12
LONGEST_REFERENCE = 100


def correct_balance(
    env: InterventionsEnv,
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
        detail = f"chips: Must be from -{MOST_CHIPS} to {MOST_CHIPS}, and not 0."
        raise ProblemError(422, "invalid_request", detail)
    env.lookup.require(player)
    reference, table = reference.strip(), table and env.tables.load(table).id
    correction = Transfer("correction", chips, CORRECTIONS, reference, table)
    make_correction(env, actor, player, correction, justification, overdraw=overdraw, key=key)
    if overdraw and chips < 0:
        recall_chips(env, actor, player, justification)
    return _asked_for(env, player, correction)[-1]


def make_correction(
    env: InterventionsEnv,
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


def _asked_for(env: InterventionsEnv, player: PlayerId, correction: Transfer) -> list[LogEntry]:
    wanted = correction.reference, correction.chips
    logged = env.log.entries(player=player, action=CORRECTION)
    return [x for x in logged if (x.details["reference"], x.details["chips"]) == wanted]


def set_suspension(
    env: InterventionsEnv,
    actor: Actor,
    player: PlayerId,
    suspended: bool,
    justification: Justification,
    key: IdempotencyKey | None = None,
) -> Json:
    """Returns the player's standing, with the tables that they still sit at."""
    if env.players.get(player) is None:
        raise not_found("player")
    action = "suspend_player" if suspended else "reinstate_player"
    details = {"player": player, **justification.details(), **request_mark(env, player, key)}
    with intervention(env, actor, action, details):
        applied = apply_suspension(env, player)
    open_tables = [id for _, id in env.tables.index.walk(open_tables_of(player))]
    return {"player": player, "suspended": applied, "open_tables": open_tables}


def apply_suspension(env: InterventionsEnv, player: PlayerId) -> bool:
    """Apply the log's latest decision, so that neither a late retry nor a race can undo it."""
    applied = None
    while (latest := suspended_in_log(env, player)) != applied:
        env.players.set_suspended(player, latest)
        for react in env.hooks.of(SUSPENSION):
            react(player, latest)
        applied = latest
    return latest


def suspended_in_log(env: InterventionsEnv, player: PlayerId) -> bool:
    actions = [e.action for e in env.log.entries(player=player) if e.action in SUSPENDS]
    return bool(actions) and SUSPENDS[actions[-1]]
