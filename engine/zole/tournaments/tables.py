"""Between a tournament and its tables: how each is made and ended, and what it reports back."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from zole import commands as table_commands
from zole import events as table_events
from zole.state import Seat, Table
from zole.terms import Fixture, Occupant
from zole.tournaments.commands import RecordIntervention, RecordResult, RecordScores
from zole.tournaments.state import Round, Tournament
from zole.tournaments.terms import TableAct
from zole.tournaments.timing import table_rules


def table_id(tournament_id: str, round: int, number: int) -> str:
    """A table's id follows from its place, so making it twice is harmless."""
    return sha256(f"zole-table-v1\n{tournament_id}\n{round}\n{number}".encode()).hexdigest()[:20]


def creations(
    tournament_id: str, tournament: Tournament, round: Round
) -> dict[int, table_commands.CreateTable]:
    """The commands that make a round's tables, already seated, by table number."""
    regulations = tournament.regulations
    occupants = {
        x.id: Occupant(player=x.id) if x.bot is None else Occupant(bot=x.bot)
        for x in tournament.entrants
    }
    return {
        number: table_commands.CreateTable(
            rules=table_rules(tournament, round),
            seats=len(table.entrants),
            origin="tournament",
            private=regulations.private,
            fixture=Fixture(tournament_id, round.number, number, regulations.rated),
            occupants=tuple(occupants[entrant] for entrant in table.entrants),
        )
        for number, table in enumerate(round.tables, start=1)
    }


def tables_with_chains(tournament_id: str, tournament: Tournament, number: int) -> list[str]:
    """The tables of the round before, whose chains go on at this table of the latest round."""
    *earlier, round = tournament.rounds
    if tournament.chains_from_round is None or len(earlier) < tournament.chains_from_round:
        return []
    seated = set(round.tables[number - 1].entrants)
    return [
        table_id(tournament_id, earlier[-1].number, old)
        for old, table in enumerate(earlier[-1].tables, start=1)
        if not seated.isdisjoint(table.entrants)
    ]


def with_chains(
    creation: table_commands.CreateTable, tournament: Tournament, earlier: Iterable[Table]
) -> table_commands.CreateTable:
    """Each player's chain goes on from their entry, or else from where their last table left it."""
    tips = {seat.player: seat.tip for table in earlier for seat in table.seats}
    tips |= {entrant.id: entrant.tip for entrant in tournament.entrants if entrant.tip}
    return replace(creation, tips=tuple(tips.get(x.player) for x in creation.occupants))


def ending(tournament: Tournament, round: Round) -> table_commands.EndRound | None:
    """What a round's open tables must be told, if its time is up."""
    if round.phase == "stopped" or tournament.status == "cancelled":
        return table_commands.EndRound(at_once=True)
    return table_commands.EndRound() if round.phase == "last_deal" else None


def scores_of(fixture: Fixture, table: Table) -> RecordScores:
    """The report of a table that has finished a deal."""
    return RecordScores(fixture.round, fixture.table, table.deals_played, table.scores)


def result_of(fixture: Fixture, table: Table, head: str) -> RecordResult:
    """The report of a closed table, whose last event has the hash `head`."""
    absent = tuple(n for n, seat in enumerate(table.seats) if seat.away and not seat.has_moved)
    took_part = tuple(n for n, seat in enumerate(table.seats) if _took_part(table, seat))
    return RecordResult(
        fixture.round, fixture.table, table.scores, absent, head, table.deals_played, took_part
    )


def _took_part(table: Table, seat: Seat) -> bool:
    """Whether a person made a move toward the result, or was there and never had a turn.

    Without the second, whoever bid first and conceded could be the only one to qualify for a prize.
    """
    if seat.player is None or not table.deals_played:
        return False
    everyone_had_a_turn = table.deals_played >= len(table.seats)
    return seat.has_moved or not (everyone_had_a_turn or seat.away or seat.timeouts)


def intervention_in(
    fixture: Fixture, event: table_events.Event, seq: int
) -> RecordIntervention | None:
    """The report of a table's event, if it is an operator's act."""
    act: TableAct
    match event:
        case table_events.TablePaused(reason=reason):
            act = "paused"
        case table_events.TableResumed(reason=reason):
            act = "resumed"
        case table_events.DealVoided(reason="operator" | "restored"):
            act, reason = "deal_voided", event.operator_reason or "other"
        case table_events.TableClosed(reason="operator"):
            act, reason = "closed", event.operator_reason or "other"
        case _:
            return None
    return RecordIntervention(fixture.round, fixture.table, seq, act, reason)
