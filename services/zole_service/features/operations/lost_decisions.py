"""After a restore: logging again the suspensions or mutes that a saved feed tells of."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from zole.codec import Json
from zole.instants import Instant, parse_instant
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import intervention
from zole_service.features.operations.justification import Justification
from zole_service.features.operators.log import PUBLISHED, LogEntry
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Rebuilt
from zole_service.problems import ProblemError


class Sanction(NamedTuple):
    """The log's actions that impose and lift it. `apply` makes a player's record follow the log."""

    counted_as: str
    actions: Collection[str]
    apply: Callable[[PlayerId], object]


def repeat_decisions(
    env: OperationsEnv,
    sanction: Sanction,
    entries: Sequence[Json],
    operator: Actor,
    note: str,
    report: Rebuilt,
) -> None:
    """Only each player's last decision counts, and not if the store has that or a later one."""
    acts = (entry for entry in entries if entry["type"] == "operator_acted")
    latest = {act["player"]: act for act in acts if act["action"] in sanction.actions}
    for player, lost in latest.items():
        try:
            if _is_news(env, sanction, lost):
                details = _details(lost) | Justification("other", note).details()
                with intervention(env, operator, lost["action"], details):
                    sanction.apply(player)
                report.counts[sanction.counted_as] += 1
            else:
                sanction.apply(player)  # An earlier run may have been cut short.
        except (*UNREADABLE, ProblemError) as error:
            report.damaged[f"entry {lost['index']}"] = str(error)


def decided_at(entry: LogEntry) -> Instant:
    """For an entry that repeats a lost one, the time of that one."""
    return parse_instant(entry.details["decided_at"]) if "repeats" in entry.details else entry.at


def _is_news(env: OperationsEnv, sanction: Sanction, lost: Json) -> bool:
    at = parse_instant(lost.get("decided_at") or lost["at"])
    return not any(
        lost["log_head"] in (own.hash, own.details.get("repeats")) or decided_at(own) > at
        for own in env.log.entries(player=lost["player"])
        if own.action in sanction.actions
    )


def _details(lost: Json) -> Json:
    terms = {"decided_at": lost.get("decided_at") or lost["at"]}
    terms |= {"minutes": lost["minutes"]} if "minutes" in lost else {}
    return {"player": lost["player"], "repeats": lost["log_head"], **terms, PUBLISHED: [*terms]}
