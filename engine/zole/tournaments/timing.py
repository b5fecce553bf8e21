"""When things fall due in a tournament."""

from zole.instants import Instant
from zole.rules import Rules
from zole.timing import LAST_DEAL_TURN_SECONDS
from zole.tournaments.state import Tournament

# A cut, three bids, the burial and 24 cards, and one to spare.
_TURNS_IN_A_DEAL = 30
# Far longer than a request takes to charge a fee and enter.
_PAYING_MS = 30_000


def next_due(tournament: Tournament) -> Instant | None:
    """When the service should next send `Advance`."""
    if tournament.status == "open":
        return tournament.regulations.starts_at
    if round := tournament.running_round:
        return {"playing": round.ends_at, "last_deal": round.stops_at}.get(round.phase)
    return next_round_at(tournament)


def next_round_at(tournament: Tournament) -> Instant | None:
    """When the break ends. None unless the tournament is in a break, and not paused."""
    if tournament.status != "playing" or tournament.paused or not tournament.rounds:
        return None
    finished_at = tournament.rounds[-1].finished_at
    return (
        None if finished_at is None else finished_at + tournament.regulations.break_seconds * 1000
    )


def entry_lapses(tournament: Tournament) -> Instant | None:
    """When the oldest entry that still waits for its fee should be abandoned."""
    return tournament.paying[0].since + _PAYING_MS if tournament.paying else None


def overtime_ms(rules: Rules) -> int:
    """How long the last deal may take: as long as its clock allows, so stalling escapes nothing."""
    turn_ms = (rules.turn_seconds or LAST_DEAL_TURN_SECONDS) * 1000 + rules.bot_delay_ms
    return rules.deal_pause_ms + _TURNS_IN_A_DEAL * turn_ms
