"""When a table closes, and what is settled then."""

from zole.buy_in import shortfalls
from zole.deciding.draft import Draft
from zole.events import PulesSettled, TableClosed
from zole.scoring import closing_payments
from zole.state import Table
from zole.terms import ClosedReason, Reason


def reason_to_close(table: Table) -> ClosedReason | None:
    """Why the table ends with the deal that has just ended, if it does."""
    rules = table.rules
    people = [seat for seat in table.seats if seat.player is not None]
    if table.deals_played == rules.deals or (table.created.preset_deals and not table.presets):
        return "completed"
    if table.last_deal:
        return "round_ended" if table.fixture else "out_of_chips"
    if rules.deals is None and any(seat.left for seat in people):
        return "player_left"
    # Otherwise whoever is ahead in a tournament's round could end it by leaving.
    plays_out = table.fixture is not None and table.rulebook.plays_out_rounds
    if people and all(seat.away for seat in people) and not plays_out:
        return "all_away"
    if rules.stake and any(seat.deals_away >= len(table.seats) for seat in people):
        return "away_too_long"
    if any(table.seats[seat].left for seat in shortfalls(table)):
        return "out_of_chips"
    return None


def close(draft: Draft, reason: ClosedReason, operator_reason: Reason | None = None) -> None:
    if draft.table.pules.any_open:
        draft.add(PulesSettled(closing_payments(draft.table.pules)))
    draft.add(TableClosed(reason, operator_reason, draft.table.scores))
