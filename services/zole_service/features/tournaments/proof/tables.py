"""Checking that a tournament's history and its tables' histories tell the same story."""

from dataclasses import dataclass, field

from zole import events as table_events
from zole.instants import Instant
from zole.state import Table
from zole.terms import Occupant
from zole.tournaments import Command, Tournament, decide
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.tables import creations, intervention_in, result_of, scores_of, table_id
from zole_service.features.audit.chain import Link
from zole_service.features.audit.reports import Report, UnsoundError

# On Redis Cluster, a tournament and its table can be timed by different clocks.
_CLOCK_SKEW_MS = 1_000


@dataclass
class TableRecord:
    """What one table's own history shows."""

    verdict: Report
    first: Table | None = None
    reports: list[c.Report] = field(default_factory=list)
    called_at: Instant | None = None
    stopped_at: Instant | None = None

    def observe(self, links: list[Link], table: Table) -> None:
        self.first = self.first or table
        if (fixture := table.fixture) is None:
            return
        for link in links:
            if intervention := intervention_in(fixture, link.event, link.head.seq):
                self.reports.append(intervention)
            match link.event:
                case table_events.DealFinished():
                    self.reports.append(scores_of(fixture, table))
                case table_events.LastDealCalled():
                    self.called_at = link.head.at
                case table_events.DealVoided(reason="round_ended"):
                    self.stopped_at = link.head.at
                case table_events.TableClosed(reason):
                    if reason == "round_ended" and link.by.kind == "service":
                        self.stopped_at = link.head.at  # Perhaps between deals, with none voided.
                    self.reports.append(result_of(fixture, table, link.head.hash))


class CrossCheck:
    """Goes through a tournament's commands beside its tables' records. It raises `UnsoundError`."""

    def __init__(self, tournament_id: str, records: dict[str, TableRecord]) -> None:
        self._id, self._records = tournament_id, records
        self._seated_seq: dict[int, int] = {}
        self._called_at: dict[int, Instant] = {}
        self._noted: set[c.Report] = set()
        self.written_off: list[str] = []

    def check(self, links: list[Link], before: Tournament | None) -> None:
        for link in links:
            match link.event:
                case e.RoundSeated():
                    self._seated_seq[link.event.round] = link.head.seq
                case e.TimeCalled():
                    self._called_at[link.event.round] = link.head.at
                case e.ScoresChanged(round, table, deals, points):
                    self._require(link, c.RecordScores(round, table, deals, points))
                case e.OperatorIntervened(round, table, seq, act, reason):
                    self._require(link, c.RecordIntervention(round, table, seq, act, reason))
                case e.TableFinished(round, table, head=None):
                    self.written_off.append(table_id(self._id, round, table))
                case e.TableFinished():
                    self._check_result(links, before)

    def finish(self, tournament: Tournament) -> list[Report]:
        """Check how each table was made and ended. Returns the verdicts on those that count."""
        verdicts: list[Report] = []
        if tournament.is_hall:
            return verdicts
        for round in tournament.rounds:
            seq, is_latest = self._seated_seq[round.number], round is tournament.rounds[-1]
            stopped_at = round.stopped_at
            if is_latest and tournament.status == "cancelled":
                stopped_at = stopped_at or tournament.ended_at
            for number, creation in creations(self._id, tournament, round).items():
                id = table_id(self._id, round.number, number)
                if id in self.written_off or (round.phase == "seating" and id not in self._records):
                    continue
                record, name = self._record(seq, round.number, number), _name(round.number, number)
                verdicts.append(record.verdict)
                if record.first is None:  # Its first deal is still sealed.
                    continue
                made, seats = record.first.created, record.first.seats
                occupants = tuple(Occupant(seat.player, seat.bot) for seat in seats)
                if (made.rules, made.private, record.first.fixture, occupants) != (
                    creation.rules, creation.private, creation.fixture, creation.occupants,
                ):  # fmt: skip
                    raise UnsoundError(seq, f"{name} has other players or rules than it was given")
                # A table that was exported later than its tournament may know of a later order.
                is_settled = round.tables[number - 1].result or tournament.ended_at
                if is_settled and not (
                    _follows(record.called_at, self._called_at.get(round.number))
                    and _follows(record.stopped_at, stopped_at)
                ):
                    raise UnsoundError(seq, f"{name} was ended before its round was")
        return verdicts

    def _record(self, seq: int, round: int, number: int) -> TableRecord:
        id = table_id(self._id, round, number)
        record = self._records.get(id)
        if record is None or record.verdict.fault:
            trouble = "is not sound" if record else "is missing"
            raise UnsoundError(seq, f"the history of {_name(round, number)}, {id}, {trouble}")
        return record

    def _require(self, link: Link, report: c.Report) -> None:
        if table_id(self._id, report.round, report.table) not in self._records:
            return  # `finish` objects, unless the table has been written off.
        record = self._record(link.head.seq, report.round, report.table)
        # The latest events of a table in play rest on sealed cards, and have not been judged.
        if record.verdict.closed and report not in record.reports:
            name = _name(report.round, report.table)
            raise UnsoundError(link.head.seq, f"the history of {name} does not show this")
        self._noted.add(report)

    def _check_result(self, links: list[Link], before: Tournament | None) -> None:
        """The table's own report must cause these very events, absences included."""
        first = links[0]
        seq, name = first.head.seq, _name(first.event.round, first.event.table)
        reports = self._record(seq, first.event.round, first.event.table).reports
        results = [report for report in reports if isinstance(report, c.RecordResult)]
        decided = [decide(before, Command(result, first.by, first.head.at)) for result in results]
        if decided != [[link.event for link in links]]:
            raise UnsoundError(seq, f"this is not the result that the history of {name} gives")
        if any(isinstance(x, c.RecordIntervention) and x not in self._noted for x in reports):
            raise UnsoundError(seq, f"an operator's act at {name} was left out before this")


def _follows(done: Instant | None, ordered: Instant | None) -> bool:
    return done is None or (ordered is not None and ordered <= done + _CLOCK_SKEW_MS)


def _name(round: int, number: int) -> str:
    return f"table {number} of round {round}"
