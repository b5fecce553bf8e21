"""Suspending, muting and renaming a player. The operator log is the truth of the first two."""

from collections.abc import Iterable, Iterator

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import (
    intervention,
    outcome_of,
    request_mark,
)
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.log_check import SUSPENDS
from zole_service.features.operations.lost_decisions import decided_at
from zole_service.features.operators.log import PUBLISHED, LogEntry
from zole_service.features.players.accounts import FOR_GOOD
from zole_service.features.players.extension_points import SUSPENSION
from zole_service.features.tables.listings import open_tables_of
from zole_service.http.callers import PlayerId
from zole_service.problems import not_found

LONGEST_MUTE_MINUTES = 366 * 24 * 60


def set_suspension(
    env: OperationsEnv,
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


def apply_suspension(env: OperationsEnv, player: PlayerId) -> bool:
    """Apply the log's latest decision, so that neither a late retry nor a race can undo it."""
    applied = None
    while (latest := suspended_in_log(env, player)) != applied:
        env.players.set_suspended(player, latest)
        for react in env.hooks.of(SUSPENSION):
            react(player, latest)
        applied = latest
    return latest


def suspended_in_log(env: OperationsEnv, player: PlayerId) -> bool:
    actions = [e.action for e in env.log.entries(player=player) if e.action in SUSPENDS]
    return bool(actions) and SUSPENDS[actions[-1]]


def set_mute(
    env: OperationsEnv,
    operator: Actor,
    player: PlayerId,
    justification: Justification,
    *,
    muted: bool,
    minutes: int | None = None,
    key: IdempotencyKey | None = None,
) -> Json:
    """With no `minutes`, a mute lasts until it is lifted."""
    action = "mute_player" if muted else "unmute_player"
    details = justification.details() | (
        {"minutes": minutes, PUBLISHED: ["minutes"]} if minutes else {}
    )
    with intervention(env, operator, action, _about(env, player, key) | details):
        until = apply_mute(env, player)
    is_muted = env.now() < until
    ends = format_instant(until) if is_muted and until != FOR_GOOD else None
    return {"player": player, "muted": is_muted, "until": ends}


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


def apply_mute(env: OperationsEnv, player: PlayerId) -> Instant:
    """Apply the log's latest decision, so that neither a late retry nor a race can undo it."""
    applied = None
    while (latest := muted_in_log(env, player)) != applied:
        env.players.set_muted_until(player, latest)
        applied = latest
    return latest


def muted_in_log(env: OperationsEnv, player: PlayerId) -> Instant:
    return dict(mutes_in(env.log.entries(player=player))).get(player, 0)


def mutes_in(entries: Iterable[LogEntry]) -> Iterator[tuple[PlayerId, Instant]]:
    """Each decision's player, and the time until which it mutes them."""
    for entry in entries:
        if entry.action == "mute_player":
            minutes = entry.details.get("minutes")
            until = decided_at(entry) + minutes * 60_000 if minutes else FOR_GOOD
            yield entry.details["player"], until
        elif entry.action == "unmute_player":
            yield entry.details["player"], 0


def _about(env: OperationsEnv, player: PlayerId, key: IdempotencyKey | None) -> Json:
    """The details that name the player, who must exist, and the request."""
    if env.players.get(player) is None:
        raise not_found("player")
    return {"player": player, **request_mark(env, player, key)}
