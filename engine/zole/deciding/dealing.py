"""From one deal to the next: the draw, the cut, the cards, and the result."""

from zole import events as e
from zole.buy_in import shortfalls
from zole.deciding.closing import close, reason_to_close
from zole.deciding.draft import Draft
from zole.deciding.revealing import await_reveals, open_reveals
from zole.errors import InvalidError
from zole.rules import SittingOut
from zole.scoring import score_deal
from zole.shuffle import (
    CUT_POSITIONS,
    Layout,
    auto_cut,
    cut_and_deal,
    draw_for_dealer,
    shuffled_pack,
)

_PLACES_FROM_DEALER = {
    "third": {3: (1, 2, 0), 4: (1, 2, 3), 5: (1, 2, 4)},
    "second": {3: (1, 2, 0), 4: (1, 2, 3), 5: (1, 3, 4)},
}


def players_for(dealer: int, seats: int, sitting_out: SittingOut = "third") -> tuple[int, ...]:
    """The three who play, forehand first.

    >>> players_for(0, 3), players_for(0, 4), players_for(0, 5)
    ((1, 2, 0), (1, 2, 3), (1, 2, 4))
    >>> players_for(0, 5, "second")
    (1, 3, 4)
    """
    return tuple((dealer + step) % seats for step in _PLACES_FROM_DEALER[sitting_out][seats])


def start_first_deal(draft: Draft) -> None:
    open_reveals(draft)
    if draft.table.owing:
        await_reveals(draft)
    else:
        start_deal(draft)


def start_deal(draft: Draft) -> None:
    table = draft.table
    seats, dealer = len(table.seats), table.next_dealer
    if dealer is None:
        dealer, rounds = draw_for_dealer(table.next_seed.secret, table.next_pool, seats)
        draft.add(e.DealerDrawn(dealer, rounds))
    players = players_for(dealer, seats, table.rules.sitting_out)
    draft.add(e.DealStarted(table.deals_started + 1, dealer, players))
    draft.commit_next_seed()
    open_reveals(draft)

    deal, cutter = draft.table.current_deal, (dealer - 1) % seats
    if table.presets:
        _give_out(draft, table.presets[0])
    elif table.rules.cut == "manual":
        draft.start_turn(cutter)
    else:
        cut(draft, cutter, auto_cut(deal.seed.secret, deal.entropy))


def cut(draft: Draft, seat: int, position: int) -> None:
    if position not in CUT_POSITIONS:
        raise InvalidError("invalid_cut", "position must be from 1 to 25.")
    deal = draft.table.current_deal
    draft.add(e.PackCut(seat, position))
    _give_out(draft, cut_and_deal(shuffled_pack(deal.seed.secret, deal.entropy), position))


def finish_deal(draft: Draft) -> None:
    table = draft.table
    draft.add(score_deal(table.current_deal, table.pules, table.rules, table.rulebook))
    deal_again_or_close(draft)


def deal_again_or_close(draft: Draft) -> None:
    """Between deals. The next one waits for its reveals, and then for seats that must top up."""
    table = draft.table
    if reason := reason_to_close(table):
        close(draft, reason)
    elif table.owing:
        await_reveals(draft)
    elif not (short := shortfalls(table)):
        start_deal(draft)
    elif table.turn is None or table.turn.seat not in short:
        seat = min(short)
        draft.add(e.TopUpRequested(seat, short[seat]))
        draft.start_turn(seat)


def _give_out(draft: Draft, layout: Layout) -> None:
    deal, face_down = draft.table.current_deal, draft.table.rules.melnais
    draft.add(e.CardsDealt(deal.number, deal.players, face_down, layout.hands, layout.talon))
    draft.start_turn(deal.players[0])
