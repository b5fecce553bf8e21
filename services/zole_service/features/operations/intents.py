"""An intervention takes three steps: its entry in the log, the act, and an entry for the outcome.

So a crash can leave an entry whose act never happened, which shows as unconfirmed, and never an
act with no entry. A retry with the same Idempotency-Key finishes the first try's entry.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from zole import ZoleError
from zole.codec import Json
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operators.log import LogEntry
from zole_service.problems import ProblemError

OUTCOME = "outcome"


class Intent(NamedTuple):
    """The entry of an intervention. What the act puts into `outcome` is logged when it is done."""

    entry: LogEntry
    outcome: Json


@contextmanager
def intervention(
    env: OperationsEnv, actor: Actor, action: str, details: Json, *, is_new: bool = False
) -> Iterator[Intent]:
    """Log the act, let the block do it, and log whether it was done or refused.

    `is_new` says that the request is known not to have been carried out, as when its key has
    expired and is used again. An entry that has an outcome is then not taken for its first try.
    """
    earlier = partial(first_try, env, action, details, is_new=is_new)
    intent = Intent(env.log.record_once(actor, action, details, earlier), {})
    try:
        yield intent
    except (ZoleError, ProblemError) as error:
        # After a 503 the act may have happened, so its entry stays unconfirmed.
        if isinstance(error, ZoleError) or error.status < 500:
            _record_outcome(env, actor, intent.entry, {"result": "refused", "code": error.code})
        raise
    _record_outcome(env, actor, intent.entry, {"result": "done", **intent.outcome})


def request_mark(env: OperationsEnv, subject: str, key: IdempotencyKey | None) -> Json:
    """The detail by which a retry finds its first try."""
    if key is None:
        return {}
    return {"request": env.keyring.mac("log-request", subject.encode() + key.digest).hex()[:24]}


def first_try(
    env: OperationsEnv, action: str, details: Json, *, is_new: bool = False
) -> LogEntry | None:
    """The entry of this very request, if it has been sent before and was not refused."""
    if "request" not in details:
        return None
    for entry in [*env.log.entries(request=details["request"])][::-1]:
        outcome = outcome_of(env, entry)
        if outcome and (is_new or outcome.details["result"] == "refused"):
            continue
        if (entry.action, entry.details) != (action, details):
            detail = "You sent this Idempotency-Key with another request. Use a new key."
            raise ProblemError(422, "idempotency_key_reused", detail)
        return entry
    return None


def outcome_of(env: OperationsEnv, entry: LogEntry) -> LogEntry | None:
    return next(env.log.entries(of=entry.seq), None)


def _record_outcome(env: OperationsEnv, actor: Actor, entry: LogEntry, outcome: Json) -> None:
    subject = {name: entry.details.get(name) for name in ("table", "player")}
    details = {"of": entry.seq, **subject, **outcome}
    env.log.record_once(actor, OUTCOME, details, partial(outcome_of, env, entry))
