"""Starting a tournament, seating its rounds, and bringing a round to an end."""

from zole.errors import IllegalError
from zole.shuffle import Seed
from zole.tournaments import events as e
from zole.tournaments.commands import EndRound
from zole.tournaments.deciding import ending, revealing
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.seating import draw_lot, seat_in_order, table_sizes
from zole.tournaments.standings import standings
from zole.tournaments.state import Round, Tournament
from zole.tournaments.terms import FEWEST_PLAYERS, CalledBy
from zole.tournaments.timing import next_due, overtime_ms, table_rules


def start(draft: Draft) -> None:
    draft.require_status("open")
    revealing.require_not_drawing(draft)
    tournament = draft.tournament
    if not _can_be_seated(tournament):
        raise IllegalError(
            "too_few_players",
            f"A tournament needs {FEWEST_PLAYERS} entrants, one of them a person. "
            f"This one has {len(tournament.entrants)}.",
        )
    revealing.open_reveals(draft)
    if draft.tournament.awaits_reveals:
        return
    seed = tournament.lot_seed
    if Seed.of(bytes.fromhex(seed.secret)) != seed:
        raise IllegalError("wrong_seed", "The lot's seed is not the one that was committed to.")
    entrants = [entrant.id for entrant in tournament.entrants]
    draft.add(e.TournamentStarted(draw_lot(seed.secret, tournament.lot_pool, entrants)))
    seat_round(draft)


def start_once_revealed(draft: Draft) -> None:
    if draft.tournament.awaits_reveals:
        return
    if _can_be_seated(draft.tournament):
        start(draft)
    else:
        ending.cancel(draft, "too_few_players")


def advance(draft: Draft) -> None:
    tournament, due = draft.tournament, next_due(draft.tournament)
    if due is None or draft.command.at < due:
        raise IllegalError("not_due", "Nothing is due in this tournament yet.")
    if round := tournament.running_round:
        _end(draft, round, "clock", at_once=round.phase == "last_deal")
    elif tournament.awaits_reveals:
        revealing.miss_reveals(draft)
        start_once_revealed(draft)
    elif tournament.status == "open":
        if tournament.regulations.starts_at is None:
            ending.cancel(draft, "not_started")
        elif _can_be_seated(tournament):
            start(draft)
        else:
            ending.cancel(draft, "too_few_players")
    elif _can_be_seated(tournament):
        set_paused(draft, False)
        seat_round(draft)
    else:
        ending.finish(draft, "too_few_players")


def start_round(draft: Draft, number: int) -> None:
    round, minutes = draft.tournament.running_round, draft.tournament.regulations.round_minutes
    if round is not None and round.number == number and round.phase == "seating":
        ends_at = None if minutes is None else draft.command.at + minutes * 60_000
        draft.add(e.RoundStarted(number, ends_at))


def set_paused(draft: Draft, paused: bool) -> None:
    draft.require_status("playing")
    if paused != draft.tournament.paused:
        draft.add(e.TournamentPaused() if paused else e.TournamentResumed())


def end_early(draft: Draft, action: EndRound) -> None:
    draft.require_status("playing")
    round = draft.tournament.running_round
    if round is None or round.number != action.round or round.phase == "seating":
        raise IllegalError("round_not_running", f"Round {action.round} is not being played.")
    _end(draft, round, "organiser", action.at_once)


def _end(draft: Draft, round: Round, called_by: CalledBy, at_once: bool) -> None:
    if at_once and round.phase != "stopped":
        draft.add(e.RoundStopped(round.number, called_by))
    elif round.phase == "playing":
        stops_at = draft.command.at + overtime_ms(table_rules(draft.tournament, round))
        draft.add(e.TimeCalled(round.number, called_by, stops_at))


def _can_be_seated(tournament: Tournament) -> bool:
    active = tournament.active
    return len(active) >= FEWEST_PLAYERS and any(entrant.bot is None for entrant in active)


def seat_round(draft: Draft) -> None:
    tournament, regulations = draft.tournament, draft.tournament.regulations
    active = {entrant.id for entrant in tournament.active}
    ranked = [row.entrant for row in standings(tournament) if row.entrant in active]
    sizes = table_sizes(len(ranked), regulations.seats, regulations.spare_tables)
    draft.add(e.RoundSeated(len(tournament.rounds) + 1, seat_in_order(ranked, sizes)))
    if tournament.is_hall:  # It has no tables to wait for.
        start_round(draft, len(draft.tournament.rounds))
