"""Verifying the operator log, and repairing what is derived from it."""

from contextlib import suppress
from typing import NamedTuple

from zole.codec import Json
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.tags import seq_of
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import OUTCOME
from zole_service.features.operations.sanction_log import (
    SANCTION_OF,
    Sanction,
    end_of,
    latest_decision,
    latest_decisions,
)
from zole_service.features.operations.sanctions import enforce, is_enforced
from zole_service.features.operators.log import DamagedLogError, LogEntry
from zole_service.features.register.entries import OPERATOR_LOG
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError

# These are logged, then done, and then their outcome is logged.
TWO_STEP = {"pause_table", "resume_table", "void_deal", "close_table", *SANCTION_OF}
TWO_STEP |= {"rename_player", "close_report"}


class LogVerdict(NamedTuple):
    """The result of verifying the operator log.

    `unconfirmed` are the interventions with no outcome: under way, or cut off by a crash.
    """

    entries: int
    head: str | None
    unconfirmed: list[int]
    fault: str | None = None

    @property
    def sound(self) -> bool:
        return self.fault is None

    def as_json(self) -> Json:
        return {"sound": self.sound, **self._asdict()}


def verify_log(env: OperationsEnv, known_head: str | None = None) -> LogVerdict:
    """Check every entry, the index and the sanctions.

    The register catches a log that was cut short, and so does a `known_head`.
    """
    log, registered = env.log, _registered_head(env)
    count, head, fault = 0, None, None
    unconfirmed: set[int] = set()
    decisions: dict[tuple[PlayerId, Sanction], LogEntry] = {}
    try:
        for entry in log.entries():
            count, head = entry.seq, entry.hash
            known_head = None if known_head == head else known_head
            registered = None if registered == head else registered
            if entry.action in TWO_STEP:
                unconfirmed.add(entry.seq)
            elif entry.action == OUTCOME:
                unconfirmed.discard(entry.details["of"])
            decisions |= latest_decisions([entry])
        unindexed, strays = log.index_differences()
        if unindexed:
            raise DamagedLogError(min(map(seq_of, unindexed)), "is missing from the index")
        for (player, sanction), entry in decisions.items():
            if entry.seq not in unconfirmed:
                _check_sanction(env, player, sanction, entry)
        if known_head is not None:
            fault = f"No entry has the hash {known_head}: the log was cut short, or is another."
        elif registered is not None:
            fault = f"The register has an entry with the hash {registered}: the log was cut short."
        elif strays:
            fault = "The index names entries that the log does not hold: it may have been cut."
    except DamagedLogError as error:
        fault = error.detail
    return LogVerdict(count, head, sorted(unconfirmed), fault)


def rebuild_from_log(env: OperationsEnv) -> None:
    """Make the index and the sanctions agree with the log."""
    env.log.rebuild_index()
    for (player, sanction), decision in latest_decisions(env.log.entries()).items():
        with suppress(*UNREADABLE):  # A wallet's damage is named by the ledger's own check.
            enforce(env, player, sanction, end_of(decision))


def _registered_head(env: OperationsEnv) -> str | None:
    try:
        entry = env.register.latest_of(OPERATOR_LOG)
    except ProblemError:
        return None  # The register's own check names its damage.
    return str(entry["log_head"]) if entry else None


def _check_sanction(
    env: OperationsEnv, player: PlayerId, sanction: Sanction, decision: LogEntry
) -> None:
    if sanction != "freeze" and env.players.get(player) is None:
        return
    with suppress(*UNREADABLE):
        was_due, enforced = env.now() < end_of(decision), is_enforced(env, player, sanction)
        if enforced in (was_due, env.now() < end_of(decision)):
            return
        # Unless an operator has decided otherwise while the log was being read.
        if (latest := latest_decision(env.log, player, sanction)) and latest.seq == decision.seq:
            raise DamagedLogError(decision.seq, f"is contradicted by the record of player {player}")
