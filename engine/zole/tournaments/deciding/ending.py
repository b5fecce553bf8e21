"""The end of a tournament, and what is paid then."""

from collections import Counter
from collections.abc import Iterable

from zole.tournaments import events as e
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.scoring import prize_chips
from zole.tournaments.standings import standings
from zole.tournaments.state import Entrant, Tournament
from zole.tournaments.terms import EndReason

# Someone who entered so shortly before a start was there to see it.
_STILL_THERE_MS = 10 * 60_000


def finish(draft: Draft, reason: EndReason) -> None:
    """Refund those who had no chance to play, or all if nobody can win. Then award the prizes."""
    tournament = draft.tournament
    seated = {x for round in tournament.rounds for table in round.tables for x in table.entrants}
    people = [x for x in tournament.entrants if x.bot is None]
    if tournament.rules_version == 1:
        took_part, eligible = seated, seated.intersection(x.id for x in people)
    else:
        took_part = _took_part(tournament)
        eligible = took_part.intersection(x.id for x in people if x.status != "removed")
    had_a_chance = took_part | (seated - _not_told_the_start(tournament))
    refund(draft, [x for x in people if x.id not in had_a_chance or not eligible])

    final = standings(tournament)
    winners = [row.entrant for row in final if row.entrant in eligible]
    prizes = prize_chips(draft.tournament.pool, tournament.regulations.prizes)
    for place, (player, chips) in enumerate(zip(winners, prizes, strict=False), start=1):
        if chips:
            draft.add(e.PrizeAwarded(player, place, chips))
    _end(draft, e.TournamentFinished(reason, *zip(*final, strict=True)))


def _not_told_the_start(tournament: Tournament) -> set[str]:
    """Those who could not know when to come. An organiser may have waited for them to go."""
    if (start := tournament.unannounced_start) is None:
        return set()
    return {x.id for x in tournament.entrants if start - (x.paid_at or 0) > _STILL_THERE_MS}


def _took_part(tournament: Tournament) -> set[str]:
    """Those who played for themselves at some table."""
    took_part: set[str] = set()
    unrecorded: Counter[str] = Counter()
    for table in (table for round in tournament.rounds for table in round.tables):
        if table.result is None or table.result.took_part is None:
            unrecorded.update(table.entrants)
        else:
            took_part.update(table.entrants[seat] for seat in table.result.took_part)
    # Of the rounds before an upgrade, it is only known that someone who is absent missed one.
    unrecorded.subtract(x.id for x in tournament.entrants if x.status == "absent")
    return took_part.union(+unrecorded)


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
