"""How a tournament's table ends when its round does."""

from zole import events as e
from zole.commands import EndRound
from zole.deciding.closing import close
from zole.deciding.draft import Draft
from zole.errors import IllegalError
from zole.timing import LAST_DEAL_TURN_SECONDS


def end_round(draft: Draft, action: EndRound) -> None:
    """A repeat, or a table that has closed meanwhile, changes nothing."""
    table = draft.table
    if table.fixture is None:
        raise IllegalError("no_round", "This table is not part of a tournament.")
    if table.status == "closed":
        return
    if action.at_once:
        if table.deal is not None:
            draft.add(e.DealVoided(table.deal.number, "round_ended", None))
        close(draft, "round_ended")
    elif not table.last_deal:
        turn = table.current_turn
        # A paused table's clock stands still, and resuming moves the deadline on.
        now = draft.command.at if table.paused_at is None else table.paused_at
        untimed = max(now, turn.ready) + LAST_DEAL_TURN_SECONDS * 1000
        draft.add(e.LastDealCalled(turn.deadline or untimed))
