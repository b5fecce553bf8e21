"""After a restore: logging again the sanctions that a saved feed tells of."""

from collections.abc import Sequence

from zole.codec import Json
from zole.instants import parse_instant
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import intervention
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.sanction_log import ACTIONS, Sanction, decided_at
from zole_service.features.operations.sanctions import apply
from zole_service.features.operators.log import PUBLISHED
from zole_service.lifecycle import Rebuilt
from zole_service.problems import ProblemError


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
    latest = {act["player"]: act for act in acts if act["action"] in ACTIONS[sanction]}
    for player, lost in latest.items():
        try:
            if _is_news(env, sanction, lost):
                details = _details(lost) | Justification("other", note).details()
                with intervention(env, operator, lost["action"], details):
                    apply(env, player, sanction)
                report.counts[f"{sanction}s"] += 1
            else:
                apply(env, player, sanction)  # An earlier run may have been cut short.
        except (*UNREADABLE, ProblemError) as error:
            report.damaged[f"entry {lost['index']}"] = str(error)


def _is_news(env: OperationsEnv, sanction: Sanction, lost: Json) -> bool:
    at = parse_instant(lost.get("decided_at") or lost["at"])
    return not any(
        lost["log_head"] in (own.hash, own.details.get("repeats")) or decided_at(own) > at
        for own in env.log.entries(player=lost["player"])
        if own.action in ACTIONS[sanction]
    )


def _details(lost: Json) -> Json:
    terms = {"decided_at": lost.get("decided_at") or lost["at"]}
    terms |= {end: lost[end] for end in ("minutes", "until") if end in lost}
    return {"player": lost["player"], "repeats": lost["log_head"], **terms, PUBLISHED: [*terms]}
