"""Rules of thumb for the bid and the burial."""

from collections.abc import Collection, Sequence
from itertools import combinations

from zole_bots.pack import PLACE, PLAIN_SUITS, SUIT, TRUMP, of_suit, points

# What each trump adds to a declarer's hand, from the queen of clubs down.
_TRUMP_WORTH = (19, 17, 16, 15, 13, 12, 12, 11, 12, 12, 10, 9, 9, 9)
_ACE_WORTH = 8
_LIELAIS_FROM = 74
_ZOLE_FROM = 104


def choose_bid(hand: Sequence[str], allowed: Collection[str]) -> str:
    worth = hand_worth(hand)
    if worth >= _ZOLE_FROM:
        return "zole"
    if "lielais" in allowed and worth >= _LIELAIS_FROM:
        return "lielais"
    if "mazais" in allowed and _can_duck_everything(hand):
        return "mazais"
    return "pass"


def hand_worth(hand: Sequence[str]) -> int:
    """A count of trumps and plain aces, in which a middling trump is about ten."""
    trumps = sum(_TRUMP_WORTH[PLACE[card]] for card in of_suit(hand, TRUMP))
    return trumps + sum(_ACE_WORTH for card in hand if _is_plain_ace(card))


def choose_burial(hand: Sequence[str]) -> list[str]:
    """Bank points and empty a suit, keeping trumps and aces."""

    def merit(pair: tuple[str, str]) -> int:
        kept = [card for card in hand if card not in pair]
        voids = sum(not of_suit(kept, suit) for suit in PLAIN_SUITS)
        trumps = sum(45 - PLACE[card] for card in of_suit(pair, TRUMP))
        return points(pair) + 7 * voids - 11 * sum(map(_is_plain_ace, pair)) - trumps

    return list(max(combinations(hand, 2), key=merit))


def _is_plain_ace(card: str) -> bool:
    return card[0] == "A" and SUIT[card] != TRUMP


def _can_duck_everything(hand: Sequence[str]) -> bool:
    trumps = of_suit(hand, TRUMP)
    if len(trumps) > 3 or any(PLACE[card] < PLACE["AD"] for card in trumps):
        return False
    if trumps and PLACE[trumps[-1]] < PLACE["9D"]:
        return False
    suits = (of_suit(hand, suit) for suit in PLAIN_SUITS)
    return all(cards[-1][0] == "9" for cards in suits if cards)
