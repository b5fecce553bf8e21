"""What the passing of time alone does to a table, apart from a turn's timeout."""

from zole import events as e
from zole.commands import GiveTimeBack
from zole.deciding.closing import close
from zole.deciding.draft import Draft
from zole.deciding.seating import start_if_full
from zole.errors import IllegalError, InvalidError
from zole.timing import earliest_bot_fill, needs_short_clock, short_turn_seconds, wait_ends


def end_wait(draft: Draft) -> None:
    table, due = draft.table, wait_ends(draft.table)
    if due is None or draft.command.at < due:
        raise IllegalError("not_due", "This table has not waited that long.")
    if table.status == "playing" and needs_short_clock(table):
        _shorten_clock(draft)
    elif table.awaits_top_up:
        close(draft, "out_of_chips")
    elif table.status == "paused":
        _close_as_idle(draft)
    elif table.status == "playing":
        _abandon(draft)
    elif fill := earliest_bot_fill(table):
        for seat in table.empty_seats:
            draft.add(e.BotSeated(seat, fill.level))
        start_if_full(draft)
    else:
        close(draft, "expired")


def give_time_back(draft: Draft, outage: GiveTimeBack) -> None:
    """Extend the turn by the part of the outage that its clock ran through, once."""
    if outage.until > draft.command.at:
        raise InvalidError("invalid_outage", "An outage is made up for only after it has ended.")
    turn = draft.table.turn
    if draft.table.status != "playing" or turn is None or turn.deadline is None:
        return
    since = max(outage.since, turn.running_since)
    if since < min(outage.until, turn.deadline):
        deadline = turn.deadline + outage.until - since
        draft.add(e.TurnExtended(turn.number, deadline, since, outage.until))


def _shorten_clock(draft: Draft) -> None:
    table, turn = draft.table, draft.table.current_turn
    short = max(draft.command.at, turn.ready) + short_turn_seconds(table) * 1000
    draft.add(e.ClockShortened(min(turn.deadline or short, short)))


def _close_as_idle(draft: Draft) -> None:
    if (deal := draft.table.deal) is not None:
        draft.add(e.DealVoided(deal.number, "idle", None))
    close(draft, "idle")


def _abandon(draft: Draft) -> None:
    if draft.table.current_deal.contract is None:
        _close_as_idle(draft)
        return
    # Voiding now would let a loser escape by stalling, so the service plays the deal out.
    for number, seat in enumerate(draft.table.seats):
        if not seat.is_automatic:
            draft.add(e.SeatWentAway(number, "idle"))
