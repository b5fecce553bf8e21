"""How sanctions and reports are rebuilt and verified, and their part in erasure and downloads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from zole.codec import Json
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.operations import sanctions
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.log_check import rebuild_from_log, verify_log
from zole_service.features.operations.lost_chips import LostChips
from zole_service.features.operations.lost_decisions import repeat_decisions, repeat_policy
from zole_service.features.operations.report_store import Reports, by
from zole_service.features.operations.reports import as_its_reporter_sees_it
from zole_service.features.operations.sanction_log import ACTIONS
from zole_service.features.operators.acts import LOG_ID
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.players.extension_points import (
    ARRIVAL,
    ERASE,
    OWN_DATA,
    SANCTIONS,
    SUCCESSION,
)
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
def rebuild_sanctions(env: OperationsEnv, report: Rebuilt, progress: OnProgress) -> None:
    try:
        rebuild_from_log(env)
    except DamagedLogError as error:
        report.damaged[LOG_ID] = error.detail
    if LOG_ID in report.damaged:  # Its id would tell an operator nothing.
        report.damaged["operator log"] = report.damaged.pop(LOG_ID)


@VERIFY
def verify_sanctions(env: OperationsEnv) -> Iterator[Disagreement]:
    if fault := verify_log(env).fault:
        yield Disagreement("operator_log", fault)


@RECONCILE
def book_lost_chips(
    env: OperationsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    LostChips(env, operator, note, report).book(entries)


@RECONCILE_PEOPLE
def repeat_lost_sanctions(
    env: OperationsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    for sanction in ACTIONS:
        repeat_decisions(env, sanction, entries, operator, note, report)


repeat_lost_policy = RECONCILE_PEOPLE(repeat_policy)


@ARRIVAL
def sanction_as_logged(env: OperationsEnv, player: PlayerId) -> None:
    for sanction, _ in sanctions.in_force(env, player):
        sanctions.apply(env, player, sanction)


pass_sanctions_on = SUCCESSION(sanctions.pass_on)


@SANCTIONS
def operators_sanctions(env: OperationsEnv, player: PlayerId) -> list[Json]:
    """The log is read only for a player who has any. Damage there or in a wallet hides them."""
    with suppress(DamagedLogError, *UNREADABLE):
        if any(sanctions.is_enforced(env, player, sanction) for sanction in ACTIONS):
            return [sanctions.present(*each) for each in sanctions.in_force(env, player)]
    return []


@ERASE
def forget_words(reports: Reports, player: PlayerId) -> None:
    reports.erase_words(player)


@OWN_DATA
def own_reports(reports: Reports, player: PlayerId) -> Json:
    return {"reports": [as_its_reporter_sees_it(report) for report in reports.walk(by(player))]}


@REBUILD
def rebuild_reports(env: OperationsEnv, report: Rebuilt, progress: OnProgress) -> None:
    env.reports.reindex()
