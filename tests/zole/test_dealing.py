from hashlib import sha256

import pytest

from tests.support.deals import EVEN
from tests.support.driving import OPERATOR, Driver, player, refusal
from zole import PACK, Game, Rules, sort_cards
from zole import commands as c
from zole import events as e
from zole.shuffle import NO_ENTROPY, cut_and_deal, draw_for_dealer, entropy_digest, shuffled_pack


@pytest.mark.parametrize(
    ("seats", "players"),
    [
        (3, [[0, 1, 2], [1, 2, 0], [2, 0, 1]]),
        (4, [[0, 1, 2], [1, 2, 3], [2, 3, 0]]),
        (5, [[0, 1, 3], [1, 2, 4], [2, 3, 0]]),
    ],
)
def test_the_deal_moves_left_and_three_play(seats, players):
    game = Game(seats, first_dealer=seats - 1)
    for expected in players:
        assert game.view()["deal"]["players"] == expected
        game.bid("zole")
        game.concede()


def test_cards_go_out_in_packets_of_four_after_the_cut_and_the_last_two_are_the_talon():
    hands, talon = cut_and_deal(PACK, 1)
    assert hands[0] == sort_cards(["QS", "QH", "QD", "JC", "7D", "AC", "TC", "KC"])
    assert hands[2] == sort_cards(["TD", "KD", "9D", "8D", "9S", "AH", "TH", "KH"])
    assert talon == ("9H", "QC")


def test_the_strongest_card_deals_and_only_tied_seats_draw_again():
    def strength(card):
        return 100 - PACK.index(card) if card in PACK[:14] else "9KTA".index(card[0])

    redraws = 0
    for number in range(400):
        dealer, rounds = draw_for_dealer(f"{number:064x}", NO_ENTROPY, 3)
        expected = [0, 1, 2]
        for drawn in rounds:
            assert [seat for seat, _ in drawn] == expected
            best = max(strength(card) for _, card in drawn)
            expected = [seat for seat, card in drawn if strength(card) == best]
        assert expected == [dealer]
        redraws += len(rounds) - 1
    assert redraws > 0


def test_a_manual_cut_is_a_turn_of_the_seat_to_the_dealers_right():
    driver = Driver(5, cut="manual", table={"first_dealer": 0})
    deal = driver.table.deal
    assert (deal.phase, driver.seat) == ("cutting", 4)
    assert refusal(driver.move, c.Cut(26)) == "invalid_cut"
    driver.move(c.Cut(12))
    assert driver.table.deal.dealt == cut_and_deal(shuffled_pack(deal.seed.secret, NO_ENTROPY), 12)


def test_a_preset_deal_is_not_cut():
    assert Driver(cut="manual", presets=[EVEN]).table.deal.phase == "bidding"


def test_a_seed_is_committed_to_a_deal_ahead():
    driver = Driver()
    events = [event for _, _, events in driver.commits for event in events]
    assert [type(event) for event in driver.commits[0][2]] == [e.TableCreated, e.SeedCommitted]
    first, second = (event for event in events if isinstance(event, e.SeedCommitted))
    assert (first.deal, second.deal, driver.table.deal.seed.secret) == (1, 2, first.seed)
    assert sha256(bytes.fromhex(first.seed)).hexdigest() == first.commitment


def test_entropy_changes_the_next_shuffle_and_not_this_one():
    def two_deals(entropy):
        driver = Driver(cut="manual")
        driver.send(c.Cut(3), player(1), entropy=entropy_digest(entropy))
        first = driver.table.deal.dealt
        driver.finish_deal()
        driver.move()
        return first, driver.table.deal.dealt

    one, other = two_deals("a"), two_deals("b")
    assert (one[0] == other[0], one[1] == other[1]) == (True, False)


def test_a_preset_deal_must_hold_each_card_once():
    twice = EVEN | {"talon": ["TS", "QC"]}
    with pytest.raises(ValueError, match="Preset deal 2 must hold each card once, but lacks TH"):
        Game(preset_deals=[EVEN, twice])


def test_only_an_operator_picks_the_dealer_and_bots_alone_need_a_length():
    driver = Driver()
    driver.table = None
    assert refusal(driver.send, c.CreateTable(Rules(), first_dealer=0), player(0)) == "forbidden"
    bots = c.CreateTable(Rules(), bots=("easy",) * 3)
    assert refusal(driver.send, bots, OPERATOR) == "invalid_table"
