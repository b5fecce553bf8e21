"""Adding chips to a seat, and what ends the turn of a seat that is short of them."""

from zole import events as e
from zole.buy_in import chips_brought
from zole.deciding.closing import close
from zole.deciding.dealing import deal_again_or_close
from zole.deciding.draft import Draft
from zole.errors import IllegalError, InvalidError
from zole.rules import MOST_CHIPS
from zole.timing import timeout_due


def top_up(draft: Draft, chips: int) -> None:
    seat = draft.senders_seat()
    draft.require_status("playing", "paused")
    brought = chips_brought(draft.table, seat)
    if brought is None:
        raise IllegalError("no_buy_in", "This table holds no chips, so there is nothing to top up.")
    if type(chips) is not int or not 1 <= chips <= MOST_CHIPS - brought:
        detail = f"chips must be a whole number above 0, and a seat brings at most {MOST_CHIPS}."
        raise InvalidError("invalid_top_up", detail)
    draft.return_to(seat)
    draft.add(e.SeatToppedUp(seat, chips))
    if draft.table.awaits_top_up:
        deal_again_or_close(draft)


def time_out(draft: Draft) -> None:
    """The short seat's turn has run out, so the table closes."""
    due = timeout_due(draft.table) if draft.table.awaits_top_up else None
    if due is None or draft.command.at < due:
        raise IllegalError("not_due", "No turn to top up has run out.")
    turn = draft.table.current_turn
    draft.add(e.TurnTimedOut(turn.number, turn.seat))
    close(draft, "out_of_chips")


def end_credit(draft: Draft) -> None:
    """A repeat, or a table that has closed or no longer counts, changes nothing."""
    table = draft.table
    if table.is_for_chips and table.status != "closed" and not table.last_deal:
        draft.add(e.CreditEnded())
        if table.deal is None:
            close(draft, "out_of_chips")
