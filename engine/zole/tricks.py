"""Following suit and taking tricks."""

from typing import NamedTuple

from zole.cards import SUIT, Card, Hand, beats, card_points


class Played(NamedTuple):
    """A card on the table. In galds and rondo the talon plays too, with `seat` None."""

    seat: int | None
    card: Card


class Trick(NamedTuple):
    """A finished trick. `winner` is None when the talon took it."""

    cards: tuple[Played, ...]
    winner: int | None

    @property
    def points(self) -> int:
        return card_points(played.card for played in self.cards)


def legal_cards(hand: Hand, trick: tuple[Played, ...]) -> Hand:
    """The cards that may be played: those of the suit led, or any if there are none.

    >>> legal_cards(("QC", "AC", "9H"), (Played(0, "KC"),))
    ('AC',)
    """
    if not trick:
        return hand
    led = SUIT[trick[0].card]
    return tuple([card for card in hand if SUIT[card] == led]) or hand


def trick_winner(trick: tuple[Played, ...]) -> int | None:
    """The seat with the highest trump, or else the highest card of the suit led."""
    best = trick[0]
    for played in trick[1:]:
        if beats(played.card, best.card):
            best = played
    return best.seat
