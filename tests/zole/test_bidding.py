from tests.support.deals import EVEN
from tests.support.driving import refusal
from zole import Game


def dealt(seats=3, **rules):
    return Game(seats, first_dealer=seats - 1, preset_deals=[EVEN] * 2, **rules)


def test_the_first_bid_ends_the_bidding_and_forehand_leads_whoever_declares():
    game = dealt()
    game.bid("pass")
    game.bid("zole")
    deal = game.view()["deal"]
    assert (deal["phase"], deal["declarer"], game.turn, len(deal["bids"])) == ("playing", 1, 0, 2)


def test_lielais_takes_the_talon_and_may_bury_any_two_of_ten_cards():
    game = dealt()
    game.bid("pass")
    game.bid("lielais")
    assert (game.turn, len(game.hand()), len(game.legal_actions())) == (1, 10, 45)
    assert refusal(game.bury, "TS", "QC") == "card_not_held"
    assert refusal(game.bury, "TS", "TS") == "invalid_burial"
    game.bury("TH", "QS")
    assert (game.view(1)["deal"]["buried"], len(game.hand(1)), game.turn) == (["QS", "TH"], 8, 0)


def test_a_bid_that_the_table_does_not_play_is_refused():
    assert refusal(dealt(mazais=False).bid, "mazais") == "bid_not_allowed"
    assert refusal(dealt().bid, "melnais") == "bid_not_allowed"


def test_a_player_who_has_not_looked_may_only_look_or_bid_melnais():
    game = dealt(stake=1)
    assert game.hand() == ()
    assert game.legal_actions() == [
        {"type": "look", "deal": 1},
        {"type": "bid", "contract": "melnais", "turn": 1},
    ]
    assert refusal(game.bid, "pass") == "must_look_first"


def test_looking_out_of_turn_is_seen_by_all_gives_up_melnais_and_ends_no_turn():
    game = dealt(stake=1)
    game.look(1)
    assert (game.view(2)["deal"]["looked"], game.view()["turn"]["number"]) == ([1], 1)
    assert refusal(game.look, 1) == "already_looked"
    game.look(0)
    game.bid("pass")
    assert refusal(game.bid, "melnais") == "already_looked"


def test_every_hand_is_shown_to_its_owner_when_the_bidding_ends():
    game = dealt(stake=1)
    game.bid("melnais")
    assert [list(game.hand(seat)) for seat in range(3)] == EVEN["hands"]
    assert game.view()["deal"]["looked"] == []


def test_a_seat_that_sits_out_has_nothing_to_look_at():
    assert refusal(dealt(4, stake=1).look, 3) == "sitting_out"


def test_a_guard_refuses_a_late_tap():
    game = dealt()
    late = game.legal_actions()[0]
    game.act(late)
    assert refusal(game.act, late) == "stale_turn"
    game.bid("zole")
    game.concede()
    game.bid("zole")
    assert refusal(game.act, {"type": "concede", "deal": 1}) == "stale_turn"
