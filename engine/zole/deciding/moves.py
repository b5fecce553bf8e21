"""Who may move, and when: the checks that people, bots and timeouts all pass through."""

from typing import assert_never

from zole import commands as c
from zole import events as e
from zole.deciding import bidding, dealing, playing
from zole.deciding.draft import Draft
from zole.errors import IllegalError, NotAllowedError
from zole.terms import Phase
from zole.timing import automatic_move_due, timeout_due

_PHASE_OF: dict[type[c.Move], Phase] = {
    c.Cut: "cutting",
    c.Look: "bidding",
    c.Bid: "bidding",
    c.Bury: "burying",
    c.Play: "playing",
    c.Concede: "playing",
}


def make(draft: Draft, move: c.Move) -> None:
    kind = draft.command.by.kind
    seat = _admit_player(draft, move) if kind == "player" else _admit_service(draft, move)
    if isinstance(move, c.Resume):
        return

    draft.require_deal()
    deal, turn = draft.table.current_deal, draft.table.current_turn
    if seat != turn.seat and not isinstance(move, c.Look | c.Concede):
        raise IllegalError("not_your_turn", f"It is seat {turn.seat}'s turn, not yours.")
    if deal.phase != _PHASE_OF[type(move)]:
        name = type(move).__name__.lower()
        raise IllegalError("wrong_phase", f"You cannot {name} now: the phase is {deal.phase}.")
    if kind in ("timeout", "away") and seat in deal.face_down:
        bidding.look(draft, seat)

    match move:
        case c.Play():
            playing.play(draft, seat, move.card)
        case c.Bid():
            bidding.bid(draft, seat, move.contract)
        case c.Bury():
            bidding.bury(draft, seat, move.cards)
        case c.Look():
            bidding.look(draft, seat)
        case c.Cut():
            dealing.cut(draft, seat, move.position)
        case c.Concede():
            playing.concede(draft, seat)
        case _:
            assert_never(move)


def _admit_player(draft: Draft, move: c.Move) -> int:
    seat = draft.senders_seat()
    _require_current(draft)
    if isinstance(move, c.Resume) and not draft.table.seats[seat].away:
        raise IllegalError("not_away", "You are not away, so there is nothing to resume.")
    draft.return_to(seat)
    return seat


def _admit_service(draft: Draft, move: c.Move) -> int:
    """The seat that a bot, a timeout or an away move is for: always the one on turn."""
    kind = draft.command.by.kind
    if kind not in ("bot", "timeout", "away"):
        raise NotAllowedError("not_seated", "Only those who sit at a table may move at it.")
    _require_current(draft)
    table, turn = draft.table, draft.table.current_turn
    seat = table.seats[turn.seat]

    due = timeout_due(table) if kind == "timeout" else automatic_move_due(table)
    if due is None or draft.command.at < due:
        raise IllegalError("not_due", f"No {kind} move is due for turn {turn.number}.")
    if kind != "timeout" and (kind == "bot") != (seat.bot is not None):
        raise NotAllowedError("forbidden", f"Seat {turn.seat} takes no {kind} move.")
    harmless = isinstance(move, c.Play | c.Bury | c.Cut) or move == c.Bid("pass")
    if isinstance(move, c.Resume) or not (harmless or kind == "bot"):
        raise NotAllowedError("forbidden", "The service never bids or concedes for a player.")

    if kind == "timeout":
        draft.add(e.TurnTimedOut(turn.number, turn.seat))
        if not seat.is_automatic and seat.timeouts + 1 >= table.rulebook.timeouts_until_away:
            draft.add(e.SeatWentAway(turn.seat, "timeouts"))
    return turn.seat


def _require_current(draft: Draft) -> None:
    table, command = draft.table, draft.command
    if table.status != "waiting":
        for name, guard, now in (
            ("turn", command.turn, table.turn),
            ("deal", command.deal, table.deal),
        ):
            if guard is not None and (now is None or guard != now.number):
                over = "the table is closed" if table.status == "closed" else "that deal is over"
                state = over if now is None else f"this is {name} {now.number}"
                raise IllegalError(
                    "stale_turn", f"That was meant for {name} {guard}, but {state}. Fetch the view."
                )
    draft.require_status("playing")
