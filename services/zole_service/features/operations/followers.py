"""Enforcing a sanction that was logged by a request that was then cut short."""

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.operations import sanctions
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import outcome_of
from zole_service.features.operations.sanction_log import latest_decisions
from zole_service.features.operators.acts import ACTED
from zole_service.features.operators.log import LogEntry
from zole_service.features.operators.repository import LOG


def _enforce(env: OperationsEnv, commits: list[Commit]) -> None:
    for (player, sanction), decision in latest_decisions(map(LogEntry.of, commits)).items():
        if outcome_of(env, decision) is None:
            sanctions.apply(env, player, sanction)


SANCTIONS = Follower("sanctions", {LOG: {ACTED}}, _enforce)
