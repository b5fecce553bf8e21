"""An intervention takes three steps: its entry in the log, the act, and an entry for the outcome.

So a crash can leave an entry whose act never happened, which shows as unconfirmed, and never an
act with no entry. A retry with the same Idempotency-Key finishes the first try's entry.
"""

from typing import Any

from zole.codec import Json
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.interventions.env import InterventionsEnv
from zole_service.features.interventions.log_check import OUTCOME
from zole_service.features.operators.log import LogEntry, topic
from zole_service.problems import ProblemError


def request_mark(env: InterventionsEnv, subject: str, key: IdempotencyKey | None) -> Json:
    """The detail by which a retry finds its first try."""
    if key is None:
        return {}
    return {"request": env.keyring.mac("log-request", subject.encode() + key.digest).hex()[:24]}


def earlier_tries(env: InterventionsEnv, details: Json) -> list[LogEntry]:
    if "request" not in details:
        return []
    return list(env.log.about(topic("request", details["request"])))


def first_try(env: InterventionsEnv, action: str, details: Json) -> LogEntry | None:
    """The entry of this very request, if it has been sent before."""
    for entry in earlier_tries(env, details):
        if (entry.action, entry.details) != (action, details):
            detail = "You sent this Idempotency-Key with another request. Use a new key."
            raise ProblemError(422, "idempotency_key_reused", detail)
        return entry
    return None


def outcome_of(env: InterventionsEnv, intent: LogEntry) -> LogEntry | None:
    return next(env.log.about(topic("of", intent.seq)), None)


def record_outcome(
    env: InterventionsEnv, actor: Actor, intent: LogEntry, result: str, **details: Any
) -> None:
    subject = {name: intent.details.get(name) for name in ("table", "player")}
    outcome = {"of": intent.seq, "result": result, **subject, **details}
    env.log.record_once(actor, OUTCOME, outcome, lambda: outcome_of(env, intent))
