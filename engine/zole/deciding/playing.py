"""Playing the tricks, with the talon as a fourth hand in galds and rondo, and conceding."""

from zole import events as e
from zole.cards import SUIT, Card, Hand, card_points
from zole.deciding.dealing import finish_deal
from zole.deciding.draft import Draft
from zole.errors import IllegalError
from zole.scoring import TRICKS_PER_DEAL
from zole.state import Deal
from zole.tricks import legal_cards, trick_winner


def require_held(hand: Hand, card: Card) -> None:
    if card not in hand:
        raise IllegalError("card_not_held", f"You do not hold {card}.")


def play(draft: Draft, seat: int, card: Card) -> None:
    deal = draft.table.current_deal
    hand = deal.hand_of(seat)
    require_held(hand, card)
    if card not in (legal := legal_cards(hand, deal.trick)):
        led = SUIT[deal.trick[0].card]
        raise IllegalError(
            "must_follow_suit", f"You must follow suit ({led}): play one of {', '.join(legal)}."
        )
    draft.add(e.CardPlayed(seat, card))

    talon_led = bool(deal.trick) and deal.trick[0].seat is None
    if len(deal.trick) + 1 - talon_led < len(deal.players):
        draft.start_turn(deal.player_after(seat))
        return
    if not talon_led:
        _turn_up_talon(draft, deal)
    _take_trick(draft)


def concede(draft: Draft, seat: int) -> None:
    if seat != draft.table.current_deal.declarer:
        raise IllegalError("not_declarer", "Only the declarer may concede.")
    draft.add(e.DealConceded(seat))
    finish_deal(draft)


def lead(draft: Draft, winner: int | None) -> None:
    """Start a trick. The talon leads if it won the last, and always in rondo, while it can."""
    deal = draft.table.current_deal
    talon_led = (winner is None or deal.contract == "rondo") and _turn_up_talon(draft, deal)
    draft.start_turn(deal.players[0] if talon_led or winner is None else winner)


def _turn_up_talon(draft: Draft, deal: Deal) -> bool:
    if deal.contract not in ("galds", "rondo") or len(deal.tricks) >= len(deal.dealt.talon):
        return False
    card = deal.dealt.talon[len(deal.tricks)]
    draft.add(e.CardPlayed(None, card))
    return True


def _take_trick(draft: Draft) -> None:
    trick = draft.table.current_deal.trick
    winner = trick_winner(trick)
    draft.add(e.TrickTaken(winner, card_points([played.card for played in trick])))

    deal = draft.table.current_deal
    mazais_lost = deal.contract == "mazais" and winner == deal.declarer
    if mazais_lost or len(deal.tricks) == TRICKS_PER_DEAL:
        finish_deal(draft)
    else:
        lead(draft, winner)
