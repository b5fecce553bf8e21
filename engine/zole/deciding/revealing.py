"""Entropy chains: giving a tip, fixing the tips that count for a deal, and revealing values.

The tips are fixed by an event of their own, before any value is asked for. If the first value
fixed them, the service could read it, and slip a tip of its own in ahead of it.
"""

from zole import events as e
from zole.deciding.draft import Draft
from zole.errors import IllegalError
from zole.shuffle import check_link, check_tip
from zole.timing import REVEAL_MS, timeout_due


def commit_chain(draft: Draft, seat: int, tip: str | None) -> None:
    """Record a seat's tip, if there is one. A table that takes no chains ignores it."""
    if tip is None or not draft.table.takes_chains:
        return
    check_tip(tip)
    draft.add(e.ChainCommitted(seat, tip))
    if draft.table.deal is not None:
        open_reveals(draft)


def give_chain(draft: Draft, tip: str) -> None:
    """A seated player starts a chain, or replaces theirs."""
    seat = draft.senders_seat()
    draft.require_status("waiting", "playing", "paused")
    draft.require_not_left(seat)
    commit_chain(draft, seat, tip)


def open_reveals(draft: Draft) -> None:
    """Fix the tips of the next deal, unless they are fixed already or there are none."""
    table = draft.table
    tips = tuple(None if seat.left else seat.tip for seat in table.seats)
    if table.reveals is None and any(tips):
        draft.add(e.RevealsOpened(table.deals_started + 1, tips))


def reveal(draft: Draft, value: str) -> None:
    seat = draft.senders_seat()
    draft.require_status("playing", "paused")
    reveals = draft.table.reveals
    if reveals is None or seat not in reveals.owing:
        raise IllegalError("no_reveal_due", "You owe no value now. See the view's reveal.")
    check_link(value, reveals.tips[seat])
    draft.add(e.ValueRevealed(reveals.deal, seat, value))


def await_reveals(draft: Draft) -> None:
    """The first seat that owes a value has the turn. All who owe one share its deadline."""
    table, turn = draft.table, draft.table.turn
    if turn is None or turn.seat not in table.owing:
        running = turn.deadline if turn and table.status == "playing" else None
        deadline = running or draft.command.at + REVEAL_MS
        draft.add(e.TurnStarted(table.turns_started + 1, table.owing[0], deadline))


def miss_reveals(draft: Draft) -> None:
    table, due = draft.table, timeout_due(draft.table)
    if due is None or draft.command.at < due:
        raise IllegalError("not_due", "The time for reveals has not run out.")
    for seat in table.owing:
        draft.add(e.RevealMissed(table.deals_started + 1, seat))


def end_chains(draft: Draft) -> None:
    """After a restore. Values revealed since the backup are known to whoever picks the new seed."""
    if draft.table.reveals or any(seat.tip for seat in draft.table.seats):
        draft.add(e.ChainsEnded())
