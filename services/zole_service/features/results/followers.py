"""Projecting a table's results whenever it finishes a deal or closes."""

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.projecting import project_table
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId


def _project(env: ResultsEnv, commits: list[Commit]) -> None:
    for table_id in dict.fromkeys(commit.id for commit in commits):
        project_table(env, TableId(table_id))


RESULTS = Follower("results", {TABLES: {"deal_finished", "table_closed"}}, _project)
