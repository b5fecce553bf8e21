"""Looking, bidding and burying."""

from zole import events as e
from zole.cards import Hand, sort_cards
from zole.deciding.dealing import finish_deal
from zole.deciding.draft import Draft
from zole.deciding.playing import lead, require_held
from zole.errors import IllegalError, InvalidError
from zole.state import Call, Deal, Table
from zole.terms import BidName, Contract


def legal_bids(table: Table, seat: int) -> tuple[BidName, ...]:
    if seat in table.current_deal.face_down:
        return ("melnais",)
    if _standing_bid(table.current_deal):
        return ("pass", "zole")
    usual: tuple[BidName, ...] = ("pass", "lielais", "zole")
    return (*usual, "mazais") if table.rules.mazais else usual


def look(draft: Draft, seat: int) -> None:
    deal = draft.table.current_deal
    if seat not in deal.players:
        raise IllegalError("sitting_out", "You sit this deal out, so you have no hand to look at.")
    if seat not in deal.face_down:
        raise IllegalError("already_looked", "Your hand is face up already.")
    draft.add(e.PlayerLooked(deal.number, seat, deal.hand_of(seat)))


def bid(draft: Draft, seat: int, contract: BidName) -> None:
    if contract not in legal_bids(draft.table, seat):
        raise _refusal(draft.table, seat, contract)
    draft.add(e.BidMade(seat, contract))
    deal, rules = draft.table.current_deal, draft.table.rules
    if contract != "pass" and not (contract == "mazais" and rules.mazais_overcall):
        _end_bidding(draft, contract, seat)
    elif len(deal.bids) < len(deal.players):
        draft.start_turn(deal.player_after(seat))
    elif mazais := _standing_bid(deal):
        _end_bidding(draft, "mazais", mazais.seat)
    elif rules.all_pass == "pule":
        finish_deal(draft)
    else:
        _end_bidding(draft, rules.all_pass, None)


def bury(draft: Draft, seat: int, cards: Hand) -> None:
    if len(cards) != 2 or cards[0] == cards[1]:
        raise InvalidError("invalid_burial", "Bury exactly two different cards.")
    deal = draft.table.current_deal
    for card in cards:
        require_held(deal.hand_of(seat), card)
    draft.add(e.CardsBuried(deal.number, seat, sort_cards(cards)))
    draft.start_turn(deal.players[0])


def _standing_bid(deal: Deal) -> Call | None:
    """A mazais that may still be overcalled. No other bid lets the bidding go on."""
    return next((call for call in deal.bids if call.contract == "mazais"), None)


def _end_bidding(draft: Draft, contract: Contract, declarer: int | None) -> None:
    deal = draft.table.current_deal
    draft.add(e.ContractSet(contract, declarer))
    for seat in deal.face_down:
        draft.add(e.HandShown(deal.number, seat, deal.hand_of(seat)))
    if contract == "lielais" and declarer is not None:
        draft.add(e.TalonTaken(deal.number, declarer, deal.dealt.talon))
        draft.start_turn(declarer)
    else:
        lead(draft, deal.players[0])


def _refusal(table: Table, seat: int, contract: str) -> IllegalError:
    if seat in table.current_deal.face_down:
        return IllegalError("must_look_first", "Look at your cards first, or bid melnais blind.")
    if contract == "melnais" and table.rules.melnais:
        return IllegalError("already_looked", "You have seen your cards, so melnais is gone.")
    allowed = ", ".join(legal_bids(table, seat))
    why = "does not overcall mazais" if _standing_bid(table.current_deal) else "is not played here"
    return IllegalError("bid_not_allowed", f"{contract} {why}. Bid one of {allowed}.")
