"""How reports and mutes are rebuilt and verified, and their part in erasure and downloads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from zole.codec import Json
from zole.terms import Actor
from zole_service.features.interventions.lost_decisions import Sanction, repeat_decisions
from zole_service.features.moderation.env import ModerationEnv
from zole_service.features.moderation.reports import as_its_reporter_sees_it
from zole_service.features.moderation.sanctions import follow_log, muted_in_log, mutes_in
from zole_service.features.moderation.store import Reports, by
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.players.extension_points import ARRIVAL, ERASE, OWN_DATA
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import (
    REBUILD,
    RECONCILE_PEOPLE,
    VERIFY,
    Disagreement,
    OnProgress,
    Rebuilt,
)


@ERASE
def forget_words(reports: Reports, player: PlayerId) -> None:
    reports.erase_words(player)


@OWN_DATA
def own_reports(reports: Reports, player: PlayerId) -> Json:
    return {"reports": [as_its_reporter_sees_it(report) for report in reports.walk(by(player))]}


@REBUILD
def rebuild(env: ModerationEnv, report: Rebuilt, progress: OnProgress) -> None:
    env.reports.reindex()
    for player in _ever_muted(env):
        follow_log(env, player)


@VERIFY
def verify(env: ModerationEnv) -> Iterator[Disagreement]:
    for player in _ever_muted(env):
        if env.players.get(player) and env.players.muted_until(player) != muted_in_log(env, player):
            yield Disagreement("mute", "differs from what the operator log gives", player=player)


@RECONCILE_PEOPLE
def repeat_lost_mutes(
    env: ModerationEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    mute = Sanction("mutes", ("mute_player", "unmute_player"), partial(follow_log, env))
    repeat_decisions(env, mute, entries, operator, note, report)


@ARRIVAL
def mute_as_logged(env: ModerationEnv, player: PlayerId) -> None:
    if muted_in_log(env, player):
        follow_log(env, player)


def _ever_muted(env: ModerationEnv) -> set[PlayerId]:
    with suppress(DamagedLogError):  # The log's own check reports that.
        return {player for player, _ in mutes_in(env.log.entries())}
    return set()
