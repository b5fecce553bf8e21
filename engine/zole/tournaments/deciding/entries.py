"""Joining a tournament's field, and leaving it."""

from zole.errors import IllegalError
from zole.tournaments import events as e
from zole.tournaments.commands import Enter
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.deciding.ending import refund
from zole.tournaments.deciding.revealing import commit_chain, require_not_drawing
from zole.tournaments.state import Entrant
from zole.tournaments.terms import MOST_BOTS


def enter(draft: Draft, player: str, action: Enter) -> None:
    tournament, fee = draft.tournament, draft.tournament.regulations.entry_fee
    if _admit(draft, player) is not None:
        draft.add(e.PlayerReturned(player))
        commit_chain(draft, player, action.chain)
        return
    if fee and action.payment is None:
        raise IllegalError("fee_due", "The entry fee has not been paid. Enter again.")
    for_lot = action.entropy if tournament.status == "open" else None
    draft.add(e.PlayerEntered(player, fee, action.payment if fee else None, for_lot))
    commit_chain(draft, player, action.chain)


def add_entrants(draft: Draft, ids: tuple[str, ...]) -> None:
    """A hall's people, all or none."""
    draft.require_status("open", "playing")
    _require_a_round_to_come(draft)
    known = {entrant.id: entrant for entrant in draft.tournament.entrants}
    if not set(draft.tournament.barred).isdisjoint(ids):
        raise IllegalError("entrant_removed", "That person was removed from this tournament.")
    if len(set(ids)) < len(ids) or any(known[x].status == "active" for x in ids if x in known):
        raise IllegalError("already_entered", "That person is in this tournament already.")
    for returning in (x for x in ids if x in known):
        draft.add(e.PlayerReturned(returning))
    if new := tuple(x for x in ids if x not in known):
        _require_room(draft, len(new))
        draft.add(e.EntrantsAdded(new))


def request_fee(draft: Draft, player: str, payment: str) -> None:
    is_due = _admit(draft, player) is None and draft.tournament.regulations.entry_fee
    if is_due and draft.tournament.pending_entry(player) is None:
        draft.add(e.FeeRequested(player, payment))


def abandon_entry(draft: Draft, payment: str) -> None:
    for entry in draft.tournament.paying:
        if entry.payment == payment:
            draft.add(e.EntryAbandoned(entry.player, payment))


def recall_fee(draft: Draft, player: str) -> None:
    entrant, status = draft.tournament.entrant(player), draft.tournament.status
    if entrant is not None and entrant.payment and draft.tournament.ended_at is None:
        draft.add(e.PlayerWithdrew(player) if status == "open" else e.EntrantRemoved(player))
        refund(draft, [entrant])


def withdraw(draft: Draft, player: str) -> None:
    """An entrant is never refused. If they are out already, or it is over, nothing changes."""
    entrant = draft.tournament.entrant(player)
    if entrant is None:
        raise IllegalError("not_entered", "You have not entered this tournament.")
    if entrant.status == "active" and draft.tournament.ended_at is None:
        _take_out(draft, entrant, e.PlayerWithdrew(player))


def add_bot(draft: Draft, level: str) -> None:
    tournament = draft.tournament
    draft.require_status("open", "playing")
    _require_a_round_to_come(draft)
    _require_room(draft)
    if sum(entrant.bot is not None for entrant in tournament.active) >= MOST_BOTS:
        raise IllegalError("too_many_bots", f"A tournament has at most {MOST_BOTS} bots.")
    draft.add(e.BotEntered(f"bot-{tournament.bots_added + 1}", level))


def remove(draft: Draft, entrant_id: str) -> None:
    draft.require_status("open", "playing")
    if entrant_id in draft.tournament.barred:
        return
    _take_out(draft, draft.require_entrant(entrant_id), e.EntrantRemoved(entrant_id))


def _admit(draft: Draft, player: str) -> Entrant | None:
    """Refuse whoever may not enter now. Returns their place in the field, if they are returning."""
    draft.require_venue("online")
    draft.require_status("open", "playing")
    if player in draft.tournament.barred:
        raise IllegalError("entrant_removed", "You were removed from this tournament.")
    entrant = draft.tournament.entrant(player)
    if entrant is not None and entrant.status == "active":
        raise IllegalError("already_entered", "You are in this tournament already.")
    _require_a_round_to_come(draft)
    if entrant is None:
        _require_room(draft)
    return entrant


def _take_out(draft: Draft, entrant: Entrant, event: e.Event) -> None:
    draft.add(event)
    if draft.tournament.status == "open":
        refund(draft, [entrant])


def _require_a_round_to_come(draft: Draft) -> None:
    require_not_drawing(draft)
    if not draft.tournament.rounds_to_come:
        raise IllegalError("entries_closed", "The last round has been seated.")


def _require_room(draft: Draft, places: int = 1) -> None:
    entered, most = len(draft.tournament.entrants), draft.tournament.regulations.max_entrants
    if entered + places > most:
        detail = f"This tournament takes at most {most} entrants, and has {entered}."
        raise IllegalError("tournament_full", detail)
