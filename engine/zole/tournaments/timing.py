"""When things fall due in a tournament."""

from zole.instants import Instant
from zole.rules import Rules
from zole.timing import LAST_DEAL_TURN_SECONDS
from zole.tournaments.state import Round, Tournament
from zole.tournaments.terms import LATEST_RULES_VERSION

# A cut, three bids, the burial and 24 cards, and one to spare.
_TURNS_IN_A_DEAL = 30
# Where there are fees, these keep them from waiting for ever on an organiser or a player.
_DAY_SECONDS = 24 * 3600
_LONGEST_WAIT_MS = 30 * _DAY_SECONDS * 1000
_LONGEST_PAUSE_MS = 7 * _DAY_SECONDS * 1000


def next_due(tournament: Tournament) -> Instant | None:
    """When the service should next send `Advance`. A hall waits only for its secretary."""
    if tournament.is_hall:
        return None
    if tournament.reveals and tournament.awaits_reveals:
        return tournament.reveals.deadline
    if tournament.status == "open":
        lapses = tournament.created_at + _LONGEST_WAIT_MS if tournament.guards_fees else None
        return tournament.regulations.starts_at or lapses
    if round := tournament.running_round:
        if round.phase == "playing":
            return round.ends_at or _latest_end(tournament, round)
        return round.stops_at if round.phase == "last_deal" else None
    if tournament.paused and tournament.guards_fees:
        break_ends = next_round_at(tournament._replace(paused=False))
        return break_ends and break_ends + _LONGEST_PAUSE_MS
    return next_round_at(tournament)


def upgrade_due(tournament: Tournament) -> Instant | None:
    """When one with fees, under earlier rules, is upgraded even though nothing happens in it."""
    is_outdated = tournament.ended_at is None and tournament.rules_version < LATEST_RULES_VERSION
    if is_outdated and tournament.regulations.entry_fee:
        return tournament.created_at + _LONGEST_WAIT_MS
    return None


def table_rules(tournament: Tournament, round: Round) -> Rules:
    """Where there are fees and no clock of any kind, a turn may take a day."""
    regulations = tournament.regulations
    if round.seated_at is None or regulations.round_minutes or regulations.rules.turn_seconds:
        return regulations.rules
    return regulations.rules._replace(turn_seconds=_DAY_SECONDS)


def _latest_end(tournament: Tournament, round: Round) -> Instant | None:
    """When time is called in a round with no limit. It never cuts short the clock that was set."""
    since, rules = round.seated_at or tournament.upgraded_at, tournament.regulations.rules
    if since is None or not tournament.guards_fees:
        return None
    return since + max(_LONGEST_WAIT_MS, (rules.deals or 0) * overtime_ms(rules))


def next_round_at(tournament: Tournament) -> Instant | None:
    """When the break ends. None unless the tournament is in a break, and not paused."""
    if tournament.is_hall:
        return None
    if tournament.status != "playing" or tournament.paused or not tournament.rounds:
        return None
    finished_at = tournament.rounds[-1].finished_at
    return (
        None if finished_at is None else finished_at + tournament.regulations.break_seconds * 1000
    )


def overtime_ms(rules: Rules) -> int:
    """How long the last deal may take: as long as its clock allows, so stalling escapes nothing."""
    turn_ms = (rules.turn_seconds or LAST_DEAL_TURN_SECONDS) * 1000 + rules.bot_delay_ms
    return rules.deal_pause_ms + _TURNS_IN_A_DEAL * turn_ms
