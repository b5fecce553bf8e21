"""Recovering the chips of a table whose real ending the store lost, as in a restore.

The stored history is never rewritten: the register and players' receipts may already tell of it.
The table is closed, and logged corrections bring each player's chips to those of the real ending.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zole.state import Table
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.audit.chain import Link
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.importing import why_unproved
from zole_service.features.audit.judging import Observer
from zole_service.features.audit.reading import Line
from zole_service.features.audit.reports import Report
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import verify_tables
from zole_service.features.ledger.transfers import player_of, table_account
from zole_service.features.operations.corrections import correct_balance
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.lost_chips import RECOVERY
from zole_service.features.operations.table_interventions import intervene
from zole_service.features.operators.log import LogEntry
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError


class Recovered(NamedTuple):
    """The correction of each player's chips, or why the table was refused."""

    table: str
    corrections: dict[str, int]
    refusal: str | None = None


class _RealHistory:
    """The first link and the last state of the history that is being verified."""

    first: Link
    table: Table

    def start(self, _: str) -> Observer:
        def observe(links: list[Link], after: Table) -> None:
            if links[0].head.seq == 1:
                self.first = links[0]
            self.table = after

        return observe


def recover_tables(
    env: AuditEnv, lines: Iterable[Line], operator: Actor, justification: Justification
) -> Iterator[Recovered]:
    """Only a history that this service signed will do. It is safe to repeat."""
    trust, real = Trust([key.public_key for key in env.keyring.public_keys]), _RealHistory()
    for report in verify_tables(lines, trust, real.start):
        try:
            yield Recovered(report.table, _recover(env, report, real, operator, justification))
        except (*UNREADABLE, ProblemError) as error:
            yield Recovered(report.table, {}, str(error))


def _recover(
    env: AuditEnv, report: Report, real: _RealHistory, operator: Actor, justification: Justification
) -> dict[str, int]:
    if report.verdict != "proved":
        raise _refusal(why_unproved(report))
    if (stored := env.tables.load_if_any(report.table)) is None:
        raise _refusal("The store has no such table. Use `zole audit import`.")
    if stored.head.hash == report.head:
        return {}
    if env.tables.replay(stored.id, 1).head.hash != real.first.head.hash:
        raise _refusal("It is another table than the stored one of that id.")
    operations = env.parts.get(OperationsEnv)
    for player in _chips(real.table):
        if env.players.get(PlayerId(player)) is None:
            raise _refusal(f"The store does not know its player {player}. Correct by hand.")

    details = {"table": stored.id, "head": report.head, **justification.details()}

    def earlier() -> LogEntry | None:
        return next((e for e in env.log.entries(table=report.table) if e.action == RECOVERY), None)

    entry = env.log.record_once(operator, RECOVERY, details, earlier)
    if entry.details["head"] != report.head:
        raise _refusal(f"Entry {entry.seq} of the operator log recovered another ending of it.")
    if stored.table.status != "closed":
        stored = intervene(operations, operator, stored.id, "close_table", justification)
    owed = _chips(real.table)
    owed.subtract(_chips(stored.table))
    for reconciled in env.accounts.of_kind(table_account(stored.id), "recovered"):
        owed[str(player_of(reconciled.account))] += reconciled.chips
    for seat, rake in zip(real.table.seats, real.table.rake_chips(real.table.scores), strict=True):
        if seat.player and real.table.rake:
            operations.bookkeeper.settle(PlayerId(seat.player), table_account(stored.id))
            paid = env.accounts.rake_paid(seat.player, stored.id)
            owed[seat.player] -= rake + sum(each.chips for each in paid)
    corrections = {player: chips for player, chips in owed.items() if chips}
    for player, chips in corrections.items():
        correct_balance(
            operations,
            operator,
            PlayerId(player),
            chips,
            f"recovered {stored.id}",
            justification,
            table=stored.id,
            overdraw=True,
        )
    return corrections


def _chips(table: Table) -> Counter[str]:
    stake = table.rules.stake * table.counts
    return Counter({s.player: s.score * stake for s in table.seats if s.player and s.score * stake})


def _refusal(detail: str) -> ProblemError:
    return ProblemError(409, "not_recoverable", detail)
