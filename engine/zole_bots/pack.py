"""The pack as the bots count it: by each card's place in the order of strength."""

from collections.abc import Iterable, Sequence

TRUMPS = ("QC", "QS", "QH", "QD", "JC", "JS", "JH", "JD", "AD", "TD", "KD", "9D", "8D", "7D")
PLAIN_SUITS = ("C", "S", "H")
TRUMP = "D"

#: Within a suit, the lower place wins.
PACK = TRUMPS + tuple(rank + suit for suit in PLAIN_SUITS for rank in "ATK9")
PLACE = {card: place for place, card in enumerate(PACK)}
SUIT = {card: TRUMP if card in TRUMPS else card[1] for card in PACK}
POINTS = {card: {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}.get(card[0], 0) for card in PACK}


def of_suit(cards: Iterable[str], suit: str) -> list[str]:
    """The cards of one suit, strongest first."""
    return sorted((card for card in cards if SUIT[card] == suit), key=PLACE.__getitem__)


def beats(card: str, best: str) -> bool:
    """Whether `card` takes over a trick that `best` is winning."""
    return PLACE[card] < PLACE[best] and SUIT[card] in (SUIT[best], TRUMP)


def winning_position(trick: Sequence[str]) -> int:
    """Which card of a trick, in the order played, is winning it."""
    best = 0
    for position, card in enumerate(trick):
        if beats(card, trick[best]):
            best = position
    return best


def points(cards: Iterable[str]) -> int:
    return sum(POINTS[card] for card in cards)


def to_bits(cards: Iterable[str]) -> int:
    """A set of cards as a bitboard: bit n is the card at place n."""
    return sum(1 << PLACE[card] for card in cards)


def from_bits(bits: int) -> list[str]:
    return [card for place, card in enumerate(PACK) if bits >> place & 1]
