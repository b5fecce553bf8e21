"""What an operator does about a history that cannot be read. All of it is logged."""

from contextlib import suppress

from zole.codec import Json
from zole.commands import EndCredit
from zole.terms import SERVICE, Actor
from zole_service.eventstore.errors import UNREADABLE, DamagedHistoryError
from zole_service.eventstore.quarantine import end_quarantine, quarantine
from zole_service.features.ledger.extension_points import ENDED
from zole_service.features.ledger.transfers import pool_of, table_account
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import in_quarantine
from zole_service.problems import ProblemError


def quarantine_table(
    env: OperationsEnv, actor: Actor, table_id: TableId, why: Justification
) -> Json:
    """Its clock stops, it leaves its players' lists, and frees their chips. Payments stand."""
    try:
        env.tables.replay(table_id)
    except DamagedHistoryError as damage:
        found = {"table": table_id, "seq": damage.seq, "finding": damage.finding}
    else:
        detail = "This table's history can be read, so pause or close it instead."
        raise ProblemError(409, "history_readable", detail)
    env.log.record(actor, "quarantine_table", **found, **why.details())
    quarantine(env.tables, table_id, in_quarantine)
    env.bookkeeper.free(table_account(table_id))
    return found | {"quarantined": True}


def release_table(env: OperationsEnv, actor: Actor, table_id: TableId, why: Justification) -> Json:
    """For a history that has been repaired, or that this release can now read."""
    try:
        env.tables.replay(table_id)
    except DamagedHistoryError as damage:
        raise ProblemError(
            409, "history_unreadable", f"It still cannot be read: {damage}."
        ) from None
    env.log.record(actor, "release_table", table=table_id, **why.details())
    end_quarantine(env.tables, table_id)
    if env.tables.load(table_id).table.rules.buy_in:  # Its seats' chips are no longer held.
        env.tables.change(table_id, lambda _: CommandRequest(EndCredit(), SERVICE))
    return {"table": table_id, "seq": None, "finding": None, "quarantined": False}


def free_chips(env: OperationsEnv, actor: Actor, id: str, why: Justification) -> Json:
    """Give back what a table or a tournament keeps, whose history is damaged or missing."""
    books = env.bookkeeper
    for account in (table_account(id), pool_of(id)):
        if not (books.accounts.open_with(account) or books.accounts.named(account).answers):
            continue
        with suppress(*UNREADABLE):
            if books.post_history(account) is not ENDED:
                detail = "That history can be read, so close the table or cancel the tournament."
                raise ProblemError(409, "history_readable", detail)
        env.log.record(actor, "free_chips", account=account, **why.details())
        return {"account": account, "players": books.free(account)}
    raise ProblemError(404, "account_not_found", "No table or tournament of that id has any chips.")
