"""The end of a tournament, and what is paid then."""

from collections import Counter
from collections.abc import Iterable

from zole.tournaments import events as e
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.scoring import prize_chips
from zole.tournaments.standings import standings
from zole.tournaments.state import Entrant, Tournament
from zole.tournaments.terms import EndReason


def finish(draft: Draft, reason: EndReason) -> None:
    """A latecomer who was never seated gets their fee back. So do all, if nobody can win."""
    tournament = draft.tournament
    seated = {x for round in tournament.rounds for table in round.tables for x in table.entrants}
    if tournament.rules_version == 1:
        eligible = seated.intersection(x.id for x in tournament.entrants if x.bot is None)
    else:
        eligible = _may_win_a_prize(tournament)
    refund(draft, [x for x in tournament.entrants if x.id not in seated or not eligible])

    final = standings(tournament)
    people = [row.entrant for row in final if row.entrant in eligible]
    prizes = prize_chips(draft.tournament.pool, tournament.regulations.prizes)
    for place, (player, chips) in enumerate(zip(people, prizes, strict=False), start=1):
        if chips:
            draft.add(e.PrizeAwarded(player, place, chips))
    _end(draft, e.TournamentFinished(reason, *zip(*final, strict=True)))


def _may_win_a_prize(tournament: Tournament) -> set[str]:
    """The people who took part at some table, and have not been removed."""
    took_part: set[str] = set()
    unrecorded: Counter[str] = Counter()
    for table in (table for round in tournament.rounds for table in round.tables):
        if table.result is None or table.result.took_part is None:
            unrecorded.update(table.entrants)
        else:
            took_part.update(table.entrants[seat] for seat in table.result.took_part)
    # Of the rounds before an upgrade, it is only known that someone who is absent missed one.
    unrecorded.subtract(x.id for x in tournament.entrants if x.status == "absent")
    took_part.update(+unrecorded)
    return took_part & {
        x.id for x in tournament.entrants if x.bot is None and x.status != "removed"
    }


def cancel(draft: Draft, reason: EndReason) -> None:
    refund(draft, draft.tournament.entrants)
    _end(draft, e.TournamentCancelled(reason))


def refund(draft: Draft, entrants: Iterable[Entrant]) -> None:
    for entrant in entrants:
        if entrant.payment:
            draft.add(e.FeeRefunded(entrant.id, entrant.paid, entrant.payment))


def _end(draft: Draft, last: e.Event) -> None:
    for entry in draft.tournament.paying:
        draft.add(e.EntryAbandoned(entry.player, entry.payment))
    draft.add(last)
