"""A referee's rulings, in a hall or online: warnings, penalties and disqualifications."""

from zole.errors import IllegalError, InvalidError
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.terms import MOST_POINTS, MOST_RULINGS


def make_ruling(draft: Draft, action: c.MakeRuling) -> None:
    tournament, kind = draft.tournament, action.kind
    draft.require_status("playing")
    entrant = draft.require_entrant(action.entrant).id
    round = draft.require_round(len(tournament.rounds) if action.round is None else action.round)
    taken = action.points, action.match_points
    if any(taken) != (kind == "penalty") or not all(0 <= x <= MOST_POINTS for x in taken):
        detail = (
            f"A penalty takes off 1 to {MOST_POINTS} points or match_points. No other kind does."
        )
        raise InvalidError("invalid_ruling", detail)
    if kind == "round_disqualification" and entrant not in round.seats:
        raise IllegalError("not_seated", f"{entrant} has no seat in round {round.number}.")
    if (kind == "disqualification" and entrant in tournament.barred) or (
        kind == "round_disqualification" and entrant in tournament.disqualified_in(round.number)
    ):
        raise IllegalError("already_disqualified", f"{entrant} is disqualified already.")
    if len(tournament.rulings) >= MOST_RULINGS:
        raise IllegalError("too_many_rulings", f"A tournament has at most {MOST_RULINGS} rulings.")
    number = len(tournament.rulings) + 1
    draft.add(e.RulingMade(number, kind, entrant, round.number, *taken, action.note))


def revoke_ruling(draft: Draft, number: int) -> None:
    """Someone whose disqualification is revoked counts as withdrawn, and may return."""
    tournament = draft.tournament
    draft.require_status("playing")
    if not 1 <= number <= len(tournament.rulings):
        raise IllegalError("no_such_ruling", "This tournament has no ruling with that number.")
    ruling = tournament.rulings[number - 1]
    if ruling.revoked:
        return
    entrant = draft.require_entrant(ruling.made.entrant)
    owes_fee = entrant.bot is None and entrant.paid < tournament.regulations.entry_fee
    if ruling.made.kind == "disqualification" and owes_fee:
        raise IllegalError("fee_due", "Their entry fee was charged back, so they cannot return.")
    draft.add(e.RulingRevoked(number))
