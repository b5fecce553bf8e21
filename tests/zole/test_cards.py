from collections import Counter

import pytest

from zole import PACK, InvalidError, card_points, parse_card
from zole.cards import SUIT
from zole.tricks import Played, legal_cards, trick_winner


def trick(cards):
    return tuple(Played(seat, card) for seat, card in enumerate(cards.split()))


def test_the_pack_has_fourteen_trumps_and_four_cards_of_each_plain_suit():
    assert Counter(SUIT.values()) == {"trumps": 14, "clubs": 4, "spades": 4, "hearts": 4}
    assert " ".join(PACK[:14]) == "QC QS QH QD JC JS JH JD AD TD KD 9D 8D 7D"


def test_each_rank_counts_its_points():
    assert [card_points([f"{rank}D"]) for rank in "ATKQJ987"] == [11, 10, 4, 3, 2, 0, 0, 0]


@pytest.mark.parametrize("text", ["td", "10d", "10♦", "Ød", "ød", " T D ", "10♦\ufe0f", "T♢"])
def test_a_card_is_read_as_people_type_it(text):
    assert parse_card(text) == "TD"


@pytest.mark.parametrize("text", ["", "Q", "8C", "7H", "2D", "QCC", "CQ", "Q\x00"])
def test_what_is_not_in_the_pack_is_refused(text):
    with pytest.raises(InvalidError, match="not one of the 26 cards"):
        parse_card(text)


@pytest.mark.parametrize(
    ("cards", "winner"),
    [
        ("KC TC 9C", 1),  # The ten outranks the king.
        ("9H AC AS", 0),  # No plain suit is above another.
        ("AH AS 7D", 2),
        ("AS AC KS", 0),
        ("AD JD TD", 1),
        ("QD JC QH", 2),
    ],
)
def test_the_highest_trump_wins_or_else_the_highest_card_of_the_suit_led(cards, winner):
    assert trick_winner(trick(cards)) == winner


def test_a_queen_or_jack_follows_trumps_and_never_its_printed_suit():
    assert legal_cards(("QC", "JC", "AH"), trick("KC")) == ("QC", "JC", "AH")
    assert legal_cards(("JH", "7D", "AC"), trick("QC")) == ("JH", "7D")
