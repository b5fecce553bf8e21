"""`zole audit verify` for tournaments: the lot, every seating and the standings."""

from collections.abc import Iterator
from itertools import pairwise

from zole.instants import format_instant
from zole.shuffle import NO_ENTROPY
from zole.tournaments import Tournament
from zole.tournaments import events as e
from zole.tournaments.events import RoundSeated
from zole.tournaments.tables import table_id
from zole_service.eventstore.envelope import Commit
from zole_service.features.audit.chain import Link
from zole_service.features.audit.judging import Observer
from zole_service.features.audit.reading import Line
from zole_service.features.audit.reports import LOT, Caveat, Fault, Report, Shuffles, UnsoundError
from zole_service.features.audit.spanning import SpanningVerifier
from zole_service.features.audit.trust import Trust
from zole_service.features.tournaments.proof.history import HistoryCheck
from zole_service.features.tournaments.proof.tables import CrossCheck, TableRecord


class TournamentVerifier(SpanningVerifier):
    kind = "tournament"

    def __init__(self, trust: Trust) -> None:
        super().__init__(trust)
        self._histories: dict[str, HistoryCheck] = {}
        self._faults: dict[str, Fault] = {}
        self._states: dict[str, Tournament] = {}
        self._seated: set[str] = set()
        self._records: dict[str, TableRecord] = {}

    def take(self, line: Line) -> None:
        id = str(line.event[self.kind])[:40]
        if id not in self._histories:
            self._histories[id] = HistoryCheck(id, self.trust)
        if id in self._faults:
            return
        try:
            event = self._histories[id].take(line)
        except UnsoundError as error:
            self._faults[id] = Fault(error.seq, error.reason)
            return
        if isinstance(event, RoundSeated):
            self._seated.update(table_id(id, event.round, n + 1) for n in range(len(event.tables)))

    def observer_of(self, table: str) -> Observer | None:
        if table not in self._seated:
            return None
        self._records[table] = TableRecord(Report(table))
        return self._records[table].observe

    def note(self, table: Report) -> None:
        if record := self._records.get(table.table):
            record.verdict = table

    def finish(self) -> Iterator[Report]:
        for id, history in self._histories.items():
            report = Report(id, events=history.head.seq, head=history.head.hash, kind=self.kind)
            if id not in self._faults:
                try:
                    report = self._judge(history, report)
                except UnsoundError as error:
                    self._faults[id] = Fault(error.seq, error.reason)
            yield report._replace(fault=self._faults.get(id))

    def history(self, id: str) -> tuple[list[Commit], Tournament]:
        return self._histories[id].commits, self._states[id]

    def _judge(self, history: HistoryCheck, report: Report) -> Report:
        tables = CrossCheck(history.id, self._records)
        acts: list[Caveat] = []
        for links, before, after in history.judge():
            tables.check(links, before)
            if before is not None and before.status != "open":
                acts += filter(None, map(interference_in, links))
            elif before is not None and before.awaits_reveals:
                acts += _departures(links)
            if before is not None and before.lot_seed.commitment != after.lot_seed.commitment:
                told = "the service replaced the lot's seed, as it does after a restore"
                acts.append(Caveat("intervention", f"At seq {links[-1].head.seq}, {told}."))
            self._states[history.id] = after
        tournament = self._states[history.id]
        verdicts = tables.finish(tournament)
        caveats = [*history.signatures.caveats(), *_caveats(tournament, verdicts, tables), *acts]
        return report._replace(
            deals=sum(verdict.deals for verdict in verdicts),
            closed=tournament.ended_at is not None,
            signed_through=history.signatures.signed_through,
            caveats=tuple(caveats),
            shuffles=_lot(tournament),
        )


def _caveats(
    tournament: Tournament, verdicts: list[Report], tables: CrossCheck
) -> Iterator[Caveat]:
    if tournament.ended_at is None:
        yield Caveat("no_close", "It has not ended, so later events may be missing.")
    elif unproved := sum(verdict.verdict != "proved" for verdict in verdicts):
        yield Caveat("unproved_tables", f"It rests on {unproved} tables that are not proved.")
    if tournament.rounds:
        yield from _lot_caveats(tournament)
    if tournament.is_hall:
        yield from _hall_caveats(tournament)
    for table in tables.written_off:
        detail = f"The service says that table {table} could not be read. It scored no points."
        yield Caveat("written_off", detail)


def _hall_caveats(tournament: Tournament) -> Iterator[Caveat]:
    yield Caveat(
        "reported_results",
        "It was played in a hall, so its results are the secretary's word. The lot, the seating "
        "and the standings follow from them, but no card is proved.",
    )
    for round in tournament.rounds:
        for number, table in enumerate(round.tables, start=1):
            for old, new in pairwise(table.sheets):
                yield Caveat(
                    "corrected_result",
                    f"The result of table {number} in round {round.number} was corrected from "
                    f"{list(old.points)} to {list(new.points)} by {new.by.kind} {new.by.id}, "
                    f"at {format_instant(new.at)}.",
                )


def _lot_caveats(tournament: Tournament) -> Iterator[Caveat]:
    reveals = tournament.reveals
    if tournament.lot_pool == NO_ENTROPY:
        detail = "No entrant's entropy counts. The lot follows from a seed that the service chose."
        yield Caveat("no_player_entropy", detail)
    elif reveals is None:
        detail = "Only loose entropy went into the lot. Whoever sent it last could have chosen it."
        yield Caveat("loose_entropy", detail)
    if reveals and reveals.missed:
        detail = "For whoever knew the seed, each missed reveal was a choice between two lots."
        yield Caveat("missed_reveals", detail)


def _lot(tournament: Tournament) -> tuple[Shuffles, ...]:
    if not (tournament.rounds and (reveals := tournament.reveals)):
        return ()
    return (Shuffles(LOT, LOT, tuple(sorted(reveals.values)), reveals.missed, False),)


def _departures(links: list[Link]) -> Iterator[Caveat]:
    """For a command during the lot's reveals, when the values may be known."""
    for link in links:
        match link.event:
            case e.PlayerWithdrew(entrant) | e.EntrantRemoved(entrant):
                told = f"{entrant} left the field while the lot was being drawn"
                yield Caveat("intervention", f"At seq {link.head.seq}, {told}.")


def interference_in(link: Link) -> Caveat | None:
    """For an event of a tournament that has started: what an organiser or an operator did."""
    if isinstance(event := link.event, e.OperatorIntervened):
        act = f"{event.act.replace('_', ' ')} ({event.reason})"
        told = f"an operator intervened at table {event.table} of round {event.round}: {act}"
    elif link.by.kind != "service" and (done := _describe(event)):
        who = "operator" if link.by.kind == "operator" else "organiser"
        told = f"{who} {link.by.id} {done}"
    elif isinstance(event, e.EntrantRemoved):
        told = f"the service removed {event.entrant}, whose fee was charged back"
    else:
        return None
    return Caveat("intervention", f"At seq {link.head.seq}, {told}.")


def _describe(event: e.Event) -> str | None:
    match event:
        case e.EntrantRemoved():
            return f"removed {event.entrant}"
        case e.BotEntered():
            return f"added {event.entrant} ({event.level})"
        case e.TournamentPaused():
            return "paused the tournament"
        case e.TournamentResumed():
            return "resumed the tournament"
        case e.TimeCalled():
            return f"called time in round {event.round}"
        case e.RoundStopped():
            return f"stopped round {event.round}"
        case e.TournamentCancelled():
            return "cancelled the tournament"
        case e.TournamentReopened():
            return "reopened the tournament after it had finished"
        case e.SeatsSwapped():
            return f"swapped the seats of {event.first} and {event.second} in round {event.round}"
        case e.RulingMade():
            what = event.kind.replace("_", " ")
            if event.kind == "penalty":
                what += f" of {event.points} points and {event.match_points} match points"
            return f"gave {event.entrant} a {what} in round {event.round} (ruling {event.number})"
        case e.RulingRevoked():
            return f"revoked ruling {event.number}"
    return None
