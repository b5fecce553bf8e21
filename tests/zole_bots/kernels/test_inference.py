import random
from collections import Counter

import numpy as np
import pytest

from tests.zole_bots.tables import CONTRACTS, at_first_card, preset, random_card
from zole_bots.pack import PACK, SUIT, from_bits, to_bits
from zole_bots.thinking.expert import Sampler
from zole_bots.thinking.situation import Situation

HANDS = ["QC QS QH JC AD 9D AC KS", "QD JS TD KD TC 9C AS 9H", "JH JD 8D KC TS 9S AH TH"]


def guesses(game, how_many=64):
    return Sampler(Situation.of(game.view()), seed=1).draw(how_many)[0]


def voids_shown(deal):
    tricks = [trick["cards"] for trick in deal["tricks"]] + [deal["trick"]]
    return {
        (play["seat"], SUIT[trick[0]["card"]])
        for trick in tricks
        for play in trick
        if SUIT[play["card"]] != SUIT[trick[0]["card"]]
    }


@pytest.mark.parametrize("contract", CONTRACTS)
def test_every_imagined_deal_fits_the_hand_sizes_the_cards_played_and_the_voids(contract):
    for seed in range(4):
        game, dice = at_first_card(contract, seed), random.Random(seed)
        while game.turn is not None:
            shown = game.view()["deal"]
            voids, sizes = voids_shown(shown), [len(game.hand(seat)) for seat in shown["players"]]
            for deal in guesses(game, 8):
                hands = dict(zip(shown["players"], map(from_bits, deal["hands"]), strict=True))
                assert [len(hand) for hand in hands.values()] == sizes
                assert hands[game.turn] == shown["hand"]
                assert not voids & {(seat, SUIT[card]) for seat in hands for card in hands[seat]}
                placed = from_bits(deal["played"]) + from_bits(deal["buried"])
                placed += [card for hand in hands.values() for card in hand]
                assert max(Counter(placed).values()) == 1
            game.play(random_card(game, dice))


def queens_of_forehand(bid):
    game = preset(HANDS, "7D KH", stake=1)
    if bid != "melnais":
        game.look()
    game.bid(bid)
    if bid == "pass":
        game.look()
    else:
        game.play("KS")
    deals = guesses(game, 1000)
    return np.mean([int(hand & to_bits(PACK[:4])).bit_count() for hand in deals["hands"][:, 0]])


def test_a_bid_tells_of_the_hand_unless_it_was_blind():
    mazais, blind, zole = map(queens_of_forehand, ["mazais", "melnais", "zole"])
    assert mazais + 0.4 < blind < zole - 0.4


def test_a_declarer_is_taken_to_have_buried_plain_cards():
    game = preset(HANDS, "7D KH")
    game.bid("lielais")
    game.bury("KS", "KH")
    game.play("QC")
    buried = Counter(card for deal in guesses(game, 500) for card in from_bits(deal["buried"]))
    assert sum(buried[card] for card in PACK[:14]) < 0.1 * buried.total()
