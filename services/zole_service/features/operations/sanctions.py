"""Suspending, muting and renaming a player, and freezing their wallet.

A decision is logged, and then copied to where it is enforced: the player's record, or the wallet.
The request does both, and a follower does the second if the request is cut short.
"""

from collections.abc import Iterator

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.ledger.events import WalletFrozen
from zole_service.features.ledger.stopping import stop_forbidden_play
from zole_service.features.ledger.transfers import wallet_of
from zole_service.features.messages.notice_types import Notice, SanctionImposed, SanctionLifted
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import intervention, outcome_of, request_mark
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.sanction_log import (
    ACTIONS,
    Sanction,
    end_of,
    latest_decision,
    latest_decisions,
)
from zole_service.features.operators.log import PUBLISHED, LogEntry
from zole_service.features.players.accounts import FOR_GOOD
from zole_service.features.players.extension_points import SUSPENSION
from zole_service.features.tables.listings import open_tables_of
from zole_service.http.callers import PlayerId
from zole_service.problems import invalid_field, not_found

LONGEST_MINUTES = 366 * 24 * 60
_END_TASK = "end_suspension"
_STATE = {"suspension": "suspended", "mute": "muted", "freeze": "frozen"}


def impose(
    env: OperationsEnv,
    operator: Actor,
    player: PlayerId,
    sanction: Sanction,
    why: Justification,
    key: IdempotencyKey | None = None,
    *,
    minutes: int | None = None,
    until: Instant | None = None,
) -> Json:
    """It replaces any earlier one of its kind. With no end, it lasts until it is lifted."""
    if minutes and until is not None:
        raise invalid_field("until", "Give `until` or `minutes`, not both.")
    if until is not None and not env.now() < until < FOR_GOOD:
        raise invalid_field("until", "Must be in the future, and before the year 9999.")
    end: Json = (
        {"minutes": minutes} if minutes else {"until": format_instant(until)} if until else {}
    )
    details = _about(env, player, key, may_be_erased=sanction == "freeze") | why.details()
    details |= end | {PUBLISHED: ["reason", *end]}
    with intervention(env, operator, ACTIONS[sanction].impose, details):
        return _standing(env, player, sanction, apply(env, player, sanction))


def lift(
    env: OperationsEnv,
    operator: Actor,
    player: PlayerId,
    sanction: Sanction,
    why: Justification,
    key: IdempotencyKey | None = None,
) -> Json:
    details = _about(env, player, key, may_be_erased=sanction == "freeze") | why.details()
    with intervention(env, operator, ACTIONS[sanction].lift, details):
        return _standing(env, player, sanction, apply(env, player, sanction))


def apply(env: OperationsEnv, player: PlayerId, sanction: Sanction) -> Instant:
    """Apply the log's latest decision, so that neither a late retry nor a race can undo it.

    The player is told of it once. Returns its end.
    """
    applied: LogEntry | None = None
    while (latest := latest_decision(env.log, player, sanction)) and (
        applied is None or latest.seq != applied.seq
    ):
        applied, until = latest, end_of(latest)
        is_in_force = env.now() < until
        enforce(env, player, sanction, until)
        if sanction == "freeze":
            stop_forbidden_play(env.ledger, player)
        for react in env.hooks.of(SUSPENSION) if sanction == "suspension" else ():
            react(player, is_in_force)
        if is_in_force or not until:
            env.ledger.notices.send(player, _notice(sanction, latest), latest.hash)
    return end_of(applied)


def enforce(env: OperationsEnv, player: PlayerId, sanction: Sanction, until: Instant) -> None:
    """Copy a decision to where it is enforced. It lapses there by the clock alone."""
    if sanction == "mute":
        env.players.set_muted_until(player, until)
    elif sanction == "freeze":
        env.bookkeeper.accounts.take(wallet_of(player), lambda _: [WalletFrozen(until)])
    else:
        now = env.now()
        env.players.set_suspended(player, now < until, None if until == FOR_GOOD else until)
        # At its end, a task puts the player back on the leaderboards.
        env.schedule.drop(player, _END_TASK)
        if now < until < FOR_GOOD:
            env.schedule.wake(_END_TASK, {player: until}, until)


def is_enforced(env: OperationsEnv, player: PlayerId, sanction: Sanction) -> bool:
    if sanction == "suspension":
        return bool((record := env.players.get(player)) and record.suspended)
    if sanction == "mute":
        until = env.players.muted_until(player)
    else:
        until = env.bookkeeper.accounts.wallet(player).frozen_until
    return bool(until) and env.now() < until


def in_force(env: OperationsEnv, player: PlayerId) -> Iterator[tuple[Sanction, LogEntry]]:
    for (_, sanction), decision in latest_decisions(env.log.entries(player=player)).items():
        if env.now() < end_of(decision):
            yield sanction, decision


def present(sanction: Sanction, decision: LogEntry) -> Json:
    until = _shown(end_of(decision))
    return {"kind": sanction, "reason": decision.details.get("reason"), "until": until}


def pass_on(env: OperationsEnv, erased: PlayerId, successor: PlayerId) -> None:
    """Log for a login's new player what was in force for its erased one, without naming that."""
    for sanction, decision in in_force(env, erased):
        if latest_decision(env.log, successor, sanction) is None:
            note = "It was in force when this login's earlier account was erased."
            details = {"player": successor, "reason": decision.details["reason"], "note": note}
            end = {"until": until} if (until := _shown(end_of(decision))) else {}
            details |= end | {PUBLISHED: ["reason", *end]}
            with intervention(env, decision.by, decision.action, details):
                apply(env, successor, sanction)


def rename(
    env: OperationsEnv,
    operator: Actor,
    player: PlayerId,
    name: str,
    justification: Justification,
    key: IdempotencyKey | None = None,
) -> None:
    details = justification.details() | ({"asked": key.fingerprint.hex()} if key else {})
    with intervention(env, operator, "rename_player", _about(env, player, key) | details) as intent:
        if outcome_of(env, intent.entry) is None:  # A late retry must not undo a later change.
            env.players.rename(player, name)


def _standing(env: OperationsEnv, player: PlayerId, sanction: Sanction, until: Instant) -> Json:
    is_in_force = env.now() < until
    standing: Json = {"player": player, _STATE[sanction]: is_in_force}
    standing["until"] = _shown(until) if is_in_force else None
    if sanction == "suspension":
        standing["open_tables"] = [id for _, id in env.tables.index.walk(open_tables_of(player))]
    return standing


def _notice(sanction: Sanction, decision: LogEntry) -> Notice:
    if not end_of(decision):
        return SanctionLifted(None, sanction)
    return SanctionImposed(None, **present(sanction, decision))


def _shown(until: Instant) -> str | None:
    return None if until == FOR_GOOD else format_instant(until)


def _about(
    env: OperationsEnv, player: PlayerId, key: IdempotencyKey | None, *, may_be_erased: bool = False
) -> Json:
    """The details that name the player, who must exist, and the request."""
    if not (env.lookup.is_known(player) if may_be_erased else env.players.get(player)):
        raise not_found("player")
    return {"player": player, **request_mark(env, player, key)}
