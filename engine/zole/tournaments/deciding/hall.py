"""A hall: its secretary enters people, seats the rounds, types in the sheets, and finishes."""

from typing import assert_never

from zole.errors import IllegalError, InvalidError, NotAllowedError
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.deciding import ending, entries, reports, rounds
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.scoring import match_points
from zole.tournaments.state import Round, RoundTable
from zole.tournaments.terms import (
    FEWEST_PLAYERS,
    MOST_ASSISTANTS,
    MOST_POINTS,
    MOST_SHEET_VERSIONS,
    RANGES,
)


def run(draft: Draft, action: c.HallAction) -> None:
    """The caller has checked that the sender may do it."""
    draft.require_venue("hall")
    match action:
        case c.AddEntrants():
            entries.add_entrants(draft, action.entrants)
        case c.WithdrawEntrant():
            draft.require_status("open", "playing")
            entries.withdraw(draft, draft.require_entrant(action.entrant).id)
        case c.SeatRound():
            _seat_next_round(draft)
        case c.SwapSeats():
            _swap_seats(draft, action)
        case c.SetClock():
            _set_clock(draft, action)
        case c.Finish():
            _finish(draft)
        case c.Reopen():
            draft.require_status("finished")
            draft.add(e.TournamentReopened(action.note))
        case c.AddAssistant():
            _add_assistant(draft, action.player)
        case c.RemoveAssistant():
            if action.player in draft.tournament.assistants:
                draft.add(e.AssistantRemoved(action.player))
        case _:
            assert_never(action)


def enter_sheet(draft: Draft, sheet: c.EnterSheet) -> None:
    """A table's first result, or a correction. Neither replaces another unless it says so."""
    tournament, by = draft.tournament, draft.command.by
    if not (tournament.may_organise(by) or tournament.is_assistant(by)):
        detail = "Only the organiser, an assistant or an operator may enter a result."
        raise NotAllowedError("not_organiser", detail)
    draft.require_venue("hall")
    draft.require_status("playing")
    table = _table(draft, sheet.round, sheet.table)
    reports.check_points(sheet.points, table.entrants)
    if any(abs(points) > MOST_POINTS for points in sheet.points):
        raise InvalidError("invalid_result", f"A score is from -{MOST_POINTS} to {MOST_POINTS}.")
    if table.sheets and table.sheets[-1].points == sheet.points:
        return
    _check_correction(table, sheet)
    won = match_points(sheet.points, tournament.regulations.match_points)
    draft.add(e.SheetEntered(sheet.round, sheet.table, sheet.points, won, by, sheet.note))
    if (round := draft.tournament.running_round) and not round.unfinished:
        draft.add(e.RoundFinished(round.number))


def _check_correction(table: RoundTable, sheet: c.EnterSheet) -> None:
    version = len(table.sheets)
    has = f"the result {list(table.sheets[-1].points)}" if version else "no result"
    if sheet.replaces not in (None, version):
        detail = f"Table {sheet.table} now has {has}, as version {version}. Check the sheet again."
        raise IllegalError("result_changed", detail)
    if version and sheet.note is None:
        detail = f"Table {sheet.table} has {has} already. To correct it, add a note."
        raise IllegalError("result_exists", detail)
    if version >= MOST_SHEET_VERSIONS:
        detail = f"A table's result has at most {MOST_SHEET_VERSIONS} versions."
        raise IllegalError("too_many_corrections", detail)


def _table(draft: Draft, round_number: int, number: int) -> RoundTable:
    tables = draft.require_round(round_number).tables
    if not 1 <= number <= len(tables):
        raise IllegalError("no_such_table", f"Round {round_number} has tables 1 to {len(tables)}.")
    return tables[number - 1]


def _require_every_sheet(draft: Draft) -> None:
    draft.require_status("playing")
    if round := draft.tournament.running_round:
        missing = ", ".join(map(str, round.unfinished))
        detail = f"Round {round.number} has no result yet for these tables: {missing}."
        raise IllegalError("results_missing", detail)


def _seat_next_round(draft: Draft) -> None:
    _require_every_sheet(draft)
    if not draft.tournament.rounds_to_come:
        raise IllegalError("no_more_rounds", "The last round has been played. Finish instead.")
    if len(draft.tournament.active) < FEWEST_PLAYERS:
        detail = f"A round needs {FEWEST_PLAYERS} players. Enter more, or finish."
        raise IllegalError("too_few_players", detail)
    rounds.seat_round(draft)


def _finish(draft: Draft) -> None:
    _require_every_sheet(draft)
    if not draft.tournament.rounds_to_come:
        ending.finish(draft, "completed")
    elif len(draft.tournament.active) < FEWEST_PLAYERS:
        ending.finish(draft, "too_few_players")
    else:
        ending.finish(draft, "organiser")


def _running_round(draft: Draft, number: int) -> Round:
    draft.require_status("playing")
    round = draft.tournament.running_round
    if round is None or round.number != number:
        raise IllegalError("round_not_running", f"Round {number} is not being played.")
    return round


def _swap_seats(draft: Draft, swap: c.SwapSeats) -> None:
    round = _running_round(draft, swap.round)
    for entrant in (swap.first, swap.second):
        if (seat := round.seats.get(entrant)) is None:
            raise IllegalError("not_seated", f"{entrant} has no seat in round {round.number}.")
        if seat.table not in round.unfinished:
            detail = f"Table {seat.table} has its result, so its seats cannot change."
            raise IllegalError("result_exists", detail)
    if swap.first != swap.second:
        draft.add(e.SeatsSwapped(swap.round, swap.first, swap.second))


def _set_clock(draft: Draft, clock: c.SetClock) -> None:
    _running_round(draft, clock.round)
    minutes = clock.minutes or draft.tournament.regulations.round_minutes
    least, most = RANGES["round_minutes"]
    if minutes is None or not least <= minutes <= most:
        raise InvalidError("invalid_clock", f"Give the round's minutes, from {least} to {most}.")
    draft.add(e.ClockSet(clock.round, minutes))


def _add_assistant(draft: Draft, player: str) -> None:
    draft.require_status("open", "playing")
    if player in draft.tournament.assistants:
        return
    if len(draft.tournament.assistants) >= MOST_ASSISTANTS:
        detail = f"A tournament has at most {MOST_ASSISTANTS} assistants."
        raise IllegalError("too_many_assistants", detail)
    draft.add(e.AssistantAdded(player))
