"""The 26 cards, written rank then suit: `QC`, `TD`, `9H`."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from zole.errors import InvalidError

Card: TypeAlias = str
Hand: TypeAlias = tuple[Card, ...]
Suit: TypeAlias = Literal["trumps", "clubs", "spades", "hearts"]

_SUITS: dict[Suit, str] = {
    "trumps": "QC QS QH QD JC JS JH JD AD TD KD 9D 8D 7D",
    "clubs": "AC TC KC 9C",
    "spades": "AS TS KS 9S",
    "hearts": "AH TH KH 9H",
}
SUIT: dict[Card, Suit] = {card: suit for suit, cards in _SUITS.items() for card in cards.split()}
PACK: Hand = tuple(SUIT)
_PLACE = {card: place for place, card in enumerate(PACK)}
_POINTS = {card: {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}.get(card[0], 0) for card in PACK}

# The last two are the variation selectors that phone keyboards put after a suit symbol.
_AS_TYPED = str.maketrans("♣♧♠♤♥♡♦♢Ø", "CCSSHHDDT", " \ufe0e\ufe0f")


def parse_card(text: str) -> Card:
    """Read a card as people type it.

    >>> [parse_card(text) for text in ("qc", "10d", "Q♣", "Øh")]
    ['QC', 'TD', 'QC', 'TH']
    """
    if text in SUIT:
        return text
    card = text.strip().upper().translate(_AS_TYPED).replace("10", "T")
    if card not in SUIT:
        raise InvalidError(
            "unknown_card",
            f"{text[:12]!r} is not one of the 26 cards. Write a rank (A, T, K, Q, J, 9; "
            "8 and 7 in diamonds only) and then a suit (C, S, H, D).",
        )
    return card


def sort_cards(cards: Iterable[Card]) -> Hand:
    """High to low within trumps, clubs, spades and hearts.

    >>> sort_cards(["AH", "7D", "AC", "QH"])
    ('QH', '7D', 'AC', 'AH')
    """
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def card_points(cards: Iterable[Card]) -> int:
    """What the cards count.

    >>> card_points(PACK)
    120
    """
    return sum(map(_POINTS.__getitem__, cards))


def beats(card: Card, best: Card) -> bool:
    """Whether a card takes the trick from the best card in it so far."""
    return _PLACE[card] < _PLACE[best] and SUIT[card] in (SUIT[best], "trumps")


def draw_strength(card: Card) -> int:
    """A card's worth in the draw for dealer, where plain cards of one rank are equal."""
    return len(PACK) - _PLACE[card] if SUIT[card] == "trumps" else "9KTA".index(card[0])
