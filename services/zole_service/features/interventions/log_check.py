"""Verifying the operator log, and repairing what is derived from it."""

from typing import NamedTuple

from zole.codec import Json
from zole_service.features.interventions.env import InterventionsEnv
from zole_service.features.operators.log import DamagedLogError, LogEntry, OperatorLog
from zole_service.features.register.entries import OPERATOR_LOG, History
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError

OUTCOME = "outcome"
SUSPENDS = {"suspend_player": True, "reinstate_player": False}
# These are logged, then done, and then their outcome is logged.
TWO_STEP = {"pause_table", "resume_table", "void_deal", "close_table", *SUSPENDS}
TWO_STEP |= {"mute_player", "unmute_player", "rename_player", "close_report"}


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


def verify_log(env: InterventionsEnv, known_head: str | None = None) -> LogVerdict:
    """Check every entry, the index and the suspensions.

    The register catches a log that was cut short, and so does a `known_head`.
    """
    log, registered = env.log, _registered_head(env)
    count, head, indexed, fault = 0, None, 0, None
    unconfirmed: set[int] = set()
    suspensions: dict[str, LogEntry] = {}
    try:
        # Both only grow, so counting the index first gives no false alarm during a write.
        members = log.index_size()
        for entry in log.entries():
            if not log.is_indexed(entry):
                raise DamagedLogError(entry.seq, "is missing from the index")
            count, head, indexed = entry.seq, entry.hash, indexed + len(entry.index_members())
            known_head = None if known_head == head else known_head
            registered = None if registered == head else registered
            if entry.action in TWO_STEP:
                unconfirmed.add(entry.seq)
            elif entry.action == OUTCOME:
                unconfirmed.discard(entry.details["of"])
            if entry.action in SUSPENDS:
                suspensions[entry.details["player"]] = entry
        for entry in suspensions.values():
            if entry.seq not in unconfirmed:
                _check_suspension(env, entry)
        if known_head is not None:
            fault = f"No entry has the hash {known_head}: the log was cut short, or is another."
        elif registered is not None:
            fault = f"The register has an entry with the hash {registered}: the log was cut short."
        elif members > indexed:
            fault = "The index names entries that the log does not hold: it may have been cut."
    except DamagedLogError as error:
        fault = error.detail
    return LogVerdict(count, head, sorted(unconfirmed), fault)


def rebuild_from_log(env: InterventionsEnv) -> None:
    """Make the index and the suspensions agree with the log."""
    log = env.log
    suspended: dict[PlayerId, bool] = {}
    for entry in log.entries():
        log.index(entry)
        if entry.action in SUSPENDS:
            suspended[entry.details["player"]] = SUSPENDS[entry.action]
    _drop_strays(log)
    for player, flag in suspended.items():
        if env.players.get(player):
            env.players.set_suspended(player, flag)


def _registered_head(env: InterventionsEnv) -> str | None:
    try:
        entry = env.register.latest_of(History(OPERATOR_LOG))
    except ProblemError:
        return None  # The register's own check names its damage.
    return str(entry["log_head"]) if entry else None


def _drop_strays(log: OperatorLog) -> None:
    for member in log.index_members():
        number = member.rpartition(b"|")[2]
        entry = log.entry(int(number)) if number.isdigit() and len(number) <= 15 else None
        if entry is None or member.decode(errors="replace") not in entry.index_members():
            log.unindex(member)


def _check_suspension(env: InterventionsEnv, entry: LogEntry) -> None:
    player = env.players.get(entry.details["player"])
    if player is None or player.suspended == SUSPENDS[entry.action]:
        return
    # Unless an operator has decided otherwise while the log was being read.
    if not any(later.action in SUSPENDS for later in env.log.entries(entry.seq, player=player.id)):
        raise DamagedLogError(entry.seq, f"is contradicted by the record of player {player.id}")
