"""Suspensions, mutes and freezes as the operator log has them. It is the truth of all three."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from zole.instants import Instant, parse_instant
from zole_service.features.operators.log import LogEntry, OperatorLog
from zole_service.features.players.accounts import FOR_GOOD
from zole_service.http.callers import PlayerId

Sanction: TypeAlias = Literal["suspension", "mute", "freeze"]


class Actions(NamedTuple):
    impose: str
    lift: str


ACTIONS: dict[Sanction, Actions] = {
    "suspension": Actions("suspend_player", "reinstate_player"),
    "mute": Actions("mute_player", "unmute_player"),
    "freeze": Actions("freeze_wallet", "unfreeze_wallet"),
}
SANCTION_OF = {action: sanction for sanction, pair in ACTIONS.items() for action in pair}


def latest_decisions(entries: Iterable[LogEntry]) -> dict[tuple[PlayerId, Sanction], LogEntry]:
    decisions = (entry for entry in entries if entry.action in SANCTION_OF)
    return {(entry.details["player"], SANCTION_OF[entry.action]): entry for entry in decisions}


def latest_decision(log: OperatorLog, player: PlayerId, sanction: Sanction) -> LogEntry | None:
    return latest_decisions(log.entries(player=player)).get((player, sanction))


def end_of(decision: LogEntry | None) -> Instant:
    """Until when the decision keeps its sanction in force. 0 for one that lifts it."""
    if decision is None or decision.action == ACTIONS[SANCTION_OF[decision.action]].lift:
        return 0
    if minutes := decision.details.get("minutes"):
        return decided_at(decision) + int(minutes) * 60_000
    return parse_instant(until) if (until := decision.details.get("until")) else FOR_GOOD


def decided_at(entry: LogEntry) -> Instant:
    """For an entry that repeats a lost one, the time of that one."""
    return parse_instant(entry.details["decided_at"]) if "repeats" in entry.details else entry.at
