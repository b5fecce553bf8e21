"""How the operator log's index and the suspensions are rebuilt and verified."""

from collections.abc import Iterator, Sequence
from functools import partial

from zole.codec import Json
from zole.terms import Actor
from zole_service.features.interventions.env import InterventionsEnv
from zole_service.features.interventions.log_check import SUSPENDS, rebuild_from_log, verify_log
from zole_service.features.interventions.lost_chips import LostChips
from zole_service.features.interventions.lost_decisions import Sanction, repeat_decisions
from zole_service.features.interventions.players import apply_suspension, suspended_in_log
from zole_service.features.operators.acts import LOG_ID
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.players.extension_points import ARRIVAL
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import (
    REBUILD,
    RECONCILE,
    RECONCILE_PEOPLE,
    VERIFY,
    Disagreement,
    OnProgress,
    Rebuilt,
)


@REBUILD
def rebuild(env: InterventionsEnv, report: Rebuilt, progress: OnProgress) -> None:
    try:
        rebuild_from_log(env)
    except DamagedLogError as error:
        report.damaged[LOG_ID] = error.detail
    if LOG_ID in report.damaged:  # Its id would tell an operator nothing.
        report.damaged["operator log"] = report.damaged.pop(LOG_ID)


@VERIFY
def verify(env: InterventionsEnv) -> Iterator[Disagreement]:
    if fault := verify_log(env).fault:
        yield Disagreement("operator_log", fault)


@RECONCILE
def book_lost_chips(
    env: InterventionsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    LostChips(env, operator, note, report).book(entries)


@RECONCILE_PEOPLE
def repeat_lost_suspensions(
    env: InterventionsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    suspension = Sanction("suspensions", SUSPENDS, partial(apply_suspension, env))
    repeat_decisions(env, suspension, entries, operator, note, report)


@ARRIVAL
def suspend_as_logged(env: InterventionsEnv, player: PlayerId) -> None:
    if suspended_in_log(env, player):
        apply_suspension(env, player)
