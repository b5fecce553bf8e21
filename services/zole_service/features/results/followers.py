"""Projecting a table's results whenever it finishes a deal or closes."""

from zole_service.eventstore.followers import StreamFollower
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.projecting import project_table
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId


def _project(env: ResultsEnv, task: ScheduledTask) -> int:
    # A history that lost its tail can end before the task's seq, which must still be cleared.
    return max(project_table(env, TableId(task.id)), task.seq)


# Few enough share a job that an easy bot, on the same worker, does not wait long behind them.
RESULTS = StreamFollower(
    "results", TABLES, frozenset({"deal_finished", "table_closed"}), _project, "results", batch=8
)
