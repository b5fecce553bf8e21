"""The end of a tournament, and what is paid then."""

from collections.abc import Iterable

from zole.tournaments import events as e
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.scoring import prize_chips
from zole.tournaments.standings import standings
from zole.tournaments.state import Entrant
from zole.tournaments.terms import EndReason


def finish(draft: Draft, reason: EndReason) -> None:
    """Prizes go to the people who played. A latecomer who was never seated gets their fee back."""
    tournament = draft.tournament
    played = {x for round in tournament.rounds for table in round.tables for x in table.entrants}
    refund(draft, [entrant for entrant in tournament.entrants if entrant.id not in played])

    final = standings(tournament)
    eligible = played.intersection(x.id for x in tournament.entrants if x.bot is None)
    people = [row.entrant for row in final if row.entrant in eligible]
    prizes = prize_chips(draft.tournament.pool, tournament.regulations.prizes)
    for place, (player, chips) in enumerate(zip(people, prizes, strict=False), start=1):
        if chips:
            draft.add(e.PrizeAwarded(player, place, chips))
    _end(draft, e.TournamentFinished(reason, *zip(*final, strict=True)))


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
