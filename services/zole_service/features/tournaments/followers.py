"""Following tournaments to run their tables and pay out, and following tables to score them."""

import structlog

from zole import ZoleError
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tournaments.aggregate import TOURNAMENTS
from zole_service.features.tournaments.announcing import ANNOUNCED, announce
from zole_service.features.tournaments.director import REPORTED_EVENTS, Director
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.treasury import PAYING
from zole_service.problems import ProblemError

_log = structlog.get_logger()


def _direct(env: TournamentsEnv, commits: list[Commit]) -> None:
    for tournament_id in dict.fromkeys(commit.id for commit in commits):
        if loaded := env.tournaments.load_if_any(tournament_id):
            env.director.direct(loaded)


def _pay_out(env: TournamentsEnv, commits: list[Commit]) -> None:
    for tournament_id in dict.fromkeys(commit.id for commit in commits):
        if loaded := env.tournaments.load_if_any(tournament_id):
            env.treasury.post(loaded)


def _report(director: Director, commits: list[Commit]) -> None:
    for commit in commits:
        try:
            director.report(commit)
        except ZoleError as error:
            _log.error("history_skipped", table=commit.id, finding=str(error))
        except ProblemError as problem:
            # A table can be imported without its tournament.
            if problem.status != 404:
                raise


DIRECTING = Follower(
    "direct_round",
    {TOURNAMENTS: {"round_seated", "time_called", "round_stopped", "tournament_cancelled"}},
    _direct,
    reads_imports=False,
)
PAYOUTS = Follower(
    "tournament_payouts",
    {TOURNAMENTS: PAYING | {"tournament_finished", "tournament_cancelled"}},
    _pay_out,
    reads_imports=False,
)
# It announces more than rounds, but a release has this name in its metrics.
ANNOUNCING = Follower("round_notices", {TOURNAMENTS: ANNOUNCED}, announce, reads_imports=False)
SCORING = Follower("tournament_scores", {TABLES: REPORTED_EVENTS}, _report, reads_imports=False)
