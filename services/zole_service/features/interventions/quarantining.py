"""Taking a table whose history cannot be read out of play, and putting it back. Both are logged."""

from zole.codec import Json
from zole.terms import Actor
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.eventstore.quarantine import end_quarantine, quarantine
from zole_service.features.interventions.env import InterventionsEnv
from zole_service.features.interventions.justification import Justification
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import in_quarantine
from zole_service.problems import ProblemError


def quarantine_table(
    env: InterventionsEnv, actor: Actor, table_id: TableId, why: Justification
) -> Json:
    """Its clock stops and it leaves its players' lists. What it has paid so far stands."""
    try:
        env.tables.replay(table_id)
    except DamagedHistoryError as damage:
        found = {"table": table_id, "seq": damage.seq, "finding": damage.finding}
    else:
        detail = "This table's history can be read, so pause or close it instead."
        raise ProblemError(409, "history_readable", detail)
    env.log.record(actor, "quarantine_table", **found, **why.details())
    quarantine(env.tables, table_id, in_quarantine)
    return found | {"quarantined": True}


def release_table(
    env: InterventionsEnv, actor: Actor, table_id: TableId, why: Justification
) -> Json:
    """For a history that has been repaired, or that this release can now read."""
    try:
        env.tables.replay(table_id)
    except DamagedHistoryError as damage:
        raise ProblemError(
            409, "history_unreadable", f"It still cannot be read: {damage}."
        ) from None
    env.log.record(actor, "release_table", table=table_id, **why.details())
    end_quarantine(env.tables, table_id)
    return {"table": table_id, "seq": None, "finding": None, "quarantined": False}
