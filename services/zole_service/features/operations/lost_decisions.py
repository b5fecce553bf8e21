"""After a restore: repeating the sanctions and the house's policy that a saved feed tells of."""

from collections.abc import Sequence

from zole.codec import Json
from zole.instants import parse_instant
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.operations.credit import set_credit_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.house_terms import set_house_terms
from zole_service.features.operations.intents import intervention
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.sanction_log import ACTIONS, Sanction, decided_at
from zole_service.features.operations.sanctions import apply
from zole_service.features.operators.log import PUBLISHED
from zole_service.features.operators.terms import HouseTerms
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
                details = (
                    _details(lost) | Justification(lost.get("reason", "other"), note).details()
                )
                with intervention(env, operator, lost["action"], details):
                    apply(env, player, sanction)
                report.counts[f"{sanction}s"] += 1
            else:
                apply(env, player, sanction)  # An earlier run may have been cut short.
        except (*UNREADABLE, ProblemError) as error:
            report.damaged[f"entry {lost['index']}"] = str(error)


def repeat_policy(
    env: OperationsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    """Set the last terms and the last credit limit, unless the store has later ones."""
    before = env.bookkeeper.house.policy()
    if lost := _last_unless_overruled(env, entries, "set_house_terms", "rake_basis_points"):
        given = {name: lost[name] for name in HouseTerms._fields if name in lost}
        if "stakes" in given:
            given["stakes"] = tuple(given["stakes"])
        set_house_terms(env, operator, HouseTerms(**given))
    if lost := _last_unless_overruled(env, entries, "set_credit_limit", "credit_limit"):
        chips = None if lost["credit_limit"] == "unlimited" else lost["credit_limit"]
        why = Justification("other", note)
        try:
            # A write-off's corrections are in the feed, and must not be made a second time.
            set_credit_limit(env, operator, chips, why, "keep" if "balances" in lost else None)
        except (*UNREADABLE, ProblemError) as error:
            report.damaged[f"entry {lost['index']}"] = str(error)
    after = env.bookkeeper.house.policy()
    if changes := (after.terms != before.terms) + (after.credit_limit != before.credit_limit):
        report.counts["policy_changes"] += changes


def _last_unless_overruled(
    env: OperationsEnv, entries: Sequence[Json], action: str, field: str
) -> Json | None:
    """The last entry of that action that has the field, if the store has logged none since."""
    acts = [entry for entry in entries if entry.get("action") == action and field in entry]
    if not acts or any(env.log.entries(action=action, since=parse_instant(acts[-1]["at"]))):
        return None
    return acts[-1]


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
    return {
        "player": lost["player"],
        "repeats": lost["log_head"],
        **terms,
        PUBLISHED: ["reason", *terms],
    }
