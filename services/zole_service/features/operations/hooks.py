"""How sanctions and reports are rebuilt and verified, and their part in erasure and downloads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from zole.codec import Json
from zole.terms import Actor
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.log_check import SUSPENDS, rebuild_from_log, verify_log
from zole_service.features.operations.lost_chips import LostChips
from zole_service.features.operations.lost_decisions import Sanction, repeat_decisions
from zole_service.features.operations.report_store import Reports, by
from zole_service.features.operations.reports import as_its_reporter_sees_it
from zole_service.features.operations.sanctions import (
    apply_mute,
    apply_suspension,
    muted_in_log,
    mutes_in,
    suspended_in_log,
)
from zole_service.features.operators.acts import LOG_ID
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.players.extension_points import ARRIVAL, ERASE, OWN_DATA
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
def rebuild_suspensions(env: OperationsEnv, report: Rebuilt, progress: OnProgress) -> None:
    try:
        rebuild_from_log(env)
    except DamagedLogError as error:
        report.damaged[LOG_ID] = error.detail
    if LOG_ID in report.damaged:  # Its id would tell an operator nothing.
        report.damaged["operator log"] = report.damaged.pop(LOG_ID)


@VERIFY
def verify_suspensions(env: OperationsEnv) -> Iterator[Disagreement]:
    if fault := verify_log(env).fault:
        yield Disagreement("operator_log", fault)


@RECONCILE
def book_lost_chips(
    env: OperationsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    LostChips(env, operator, note, report).book(entries)


@RECONCILE_PEOPLE
def repeat_lost_suspensions(
    env: OperationsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    suspension = Sanction("suspensions", SUSPENDS, partial(apply_suspension, env))
    repeat_decisions(env, suspension, entries, operator, note, report)


@ARRIVAL
def suspend_as_logged(env: OperationsEnv, player: PlayerId) -> None:
    if suspended_in_log(env, player):
        apply_suspension(env, player)


@ERASE
def forget_words(reports: Reports, player: PlayerId) -> None:
    reports.erase_words(player)


@OWN_DATA
def own_reports(reports: Reports, player: PlayerId) -> Json:
    return {"reports": [as_its_reporter_sees_it(report) for report in reports.walk(by(player))]}


@REBUILD
def rebuild_reports(env: OperationsEnv, report: Rebuilt, progress: OnProgress) -> None:
    env.reports.reindex()
    for player in _ever_muted(env):
        apply_mute(env, player)


@VERIFY
def verify_reports(env: OperationsEnv) -> Iterator[Disagreement]:
    for player in _ever_muted(env):
        if env.players.get(player) and env.players.muted_until(player) != muted_in_log(env, player):
            yield Disagreement("mute", "differs from what the operator log gives", player=player)


@RECONCILE_PEOPLE
def repeat_lost_mutes(
    env: OperationsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    mute = Sanction("mutes", ("mute_player", "unmute_player"), partial(apply_mute, env))
    repeat_decisions(env, mute, entries, operator, note, report)


@ARRIVAL
def mute_as_logged(env: OperationsEnv, player: PlayerId) -> None:
    if muted_in_log(env, player):
        apply_mute(env, player)


def _ever_muted(env: OperationsEnv) -> set[PlayerId]:
    with suppress(DamagedLogError):  # The log's own check reports that.
        return {player for player, _ in mutes_in(env.log.entries())}
    return set()
