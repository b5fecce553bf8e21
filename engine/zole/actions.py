"""Moves as JSON: listing the legal ones, and reading one back."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, get_args

from zole import commands as c
from zole.cards import Card, parse_card
from zole.codec import Json
from zole.deciding.bidding import legal_bids
from zole.errors import InvalidError
from zole.shuffle import CUT_POSITIONS
from zole.state import Table
from zole.terms import BidName
from zole.tricks import legal_cards

_PLAIN_MOVES: dict[str, c.Move] = {"look": c.Look(), "concede": c.Concede(), "resume": c.Resume()}
MOVE_TYPES = ("bid", "bury", "play", "cut", *_PLAIN_MOVES)


def legal_actions(table: Table, seat: int | None) -> list[Json]:
    """Every move that the seat may send now, each with its guard."""
    if seat is None or table.status != "playing" or table.seats[seat].left:
        return []
    if table.deal is None:
        return [{"type": "resume"}] if table.seats[seat].away else []
    deal = table.current_deal
    actions = moves_on_turn(table) if seat == table.current_turn.seat else []
    if seat in deal.face_down:
        actions.insert(0, {"type": "look", "deal": deal.number})
    if deal.phase == "playing" and seat == deal.declarer:
        actions.append({"type": "concede", "deal": deal.number})
    if table.seats[seat].away:
        actions.append({"type": "resume"})
    return actions


def parse_move(action: Mapping[str, Any]) -> c.Move:
    """The move that a JSON action names. Its guards belong in the `Command`.

    >>> parse_move({"type": "play", "card": "10d"})
    Play(card='TD')
    """
    match action:
        case {"type": "play", "card": card}:
            return c.Play(_card(card))
        case {"type": "bid", "contract": contract} if contract in get_args(BidName):
            return c.Bid(contract)
        case {"type": "bury", "cards": [*cards]}:
            return c.Bury(tuple(map(_card, cards)))
        case {"type": "cut", "position": int(position)}:
            return c.Cut(position)
        case {"type": str(name)} if name in _PLAIN_MOVES:
            return _PLAIN_MOVES[name]
    raise InvalidError("invalid_action", f"{action!r:.80} is not an action. See legal_actions.")


def _card(text: object) -> Card:
    return parse_card(str(text))


def moves_on_turn(table: Table) -> list[Json]:
    """The moves that would end the turn, whoever makes them for the seat."""
    deal, seat, turn = table.current_deal, table.current_turn.seat, table.current_turn.number
    match deal.phase:
        case "playing":
            cards = legal_cards(deal.hand_of(seat), deal.trick)
            return [{"type": "play", "card": card, "turn": turn} for card in cards]
        case "bidding":
            bids = legal_bids(table, seat)
            return [{"type": "bid", "contract": bid, "turn": turn} for bid in bids]
        case "burying":
            pairs = combinations(deal.hand_of(seat), 2)
            return [{"type": "bury", "cards": list(pair), "turn": turn} for pair in pairs]
        case "cutting":
            return [{"type": "cut", "position": at, "turn": turn} for at in CUT_POSITIONS]
