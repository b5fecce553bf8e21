import pytest

from tests.support.deals import EVEN, preset
from tests.support.driving import Driver, refusal
from zole import Game, Rules, Seed
from zole.commands import Bid
from zole.payments import deal_parts, total
from zole.payments.rondo import rondo_parts
from zole.rulebook import RULEBOOKS
from zole.state import Deal

# The talon's queen of clubs wins the first trick, and its nine of hearts loses the second.
TALON_WINS_FIRST = preset(
    "QS QD JH AD 9D AC KS KH", "JC JD TD 8D TC AS TS AH", "QH JS KD 7D KC 9C 9S TH", "QC 9H"
)


def rondo(cards, seats=3):
    game = Game(seats, first_dealer=seats - 1, preset="rondo", preset_deals=[cards] * 2)
    for _ in range(3):
        game.bid("pass")
    return game


def play(game, cards):
    for card in cards.split():
        game.play(card)


def offered(game):
    return [action.get("contract") or action.get("card") for action in game.legal_actions()]


def test_the_preset_sets_the_federations_options():
    assert Rules.of("rondo", stake=1) == Rules(
        "rondo", stake=1, deals=24, mazais_overcall=True, mazais_loss=6, sitting_out="second"
    )


def test_the_talon_leads_two_tricks_whoever_wins_and_the_players_follow_from_forehand():
    game = rondo(EVEN)
    assert game.view()["deal"]["trick"] == [{"seat": None, "card": "TS"}]
    assert (game.turn, offered(game)) == (0, ["KS"])
    play(game, "KS AS 9S")
    deal = game.view()["deal"]
    assert (deal["tricks"][0]["winner"], deal["trick"]) == (1, [{"seat": None, "card": "TH"}])
    assert game.turn == 0
    play(game, "9H KH AH")
    assert (game.turn, game.view()["deal"]["trick"]) == (2, [])


def test_forehand_leads_the_third_trick_if_the_talon_wins_the_second():
    game = rondo(TALON_WINS_FIRST | {"talon": ["9H", "QC"]})
    play(game, "KH AH TH 9D 8D 7D")
    assert [trick["winner"] for trick in game.view()["deal"]["tricks"]] == [1, None]
    assert (game.turn, game.view()["deal"]["trick"]) == (0, [])


def test_the_talons_second_card_is_hidden_until_it_is_led():
    game = rondo(TALON_WINS_FIRST, seats=4)
    assert not any("9H" in str(game.view(seat)) for seat in range(4))


@pytest.mark.parametrize(("seats", "dealers_points", "pules"), [(3, None, 1), (4, 24, 2)])
def test_the_talons_tricks_are_the_dealers_who_sits_out_and_a_pule_follows(
    seats, dealers_points, pules
):
    game = rondo(TALON_WINS_FIRST, seats)
    play(game, "AD TD 7D")
    while game.last_result is None:
        game.act(game.legal_actions()[0])
    result = game.last_result
    assert sum(result["points"][:3]) == 96
    assert result["points"][3:] == ([dealers_points] if dealers_points else [])
    assert (result["outcome"], game.view()["pules"]["common"]) == ("played", pules)
    assert deal_parts(game.table)[-1].kind == "pule_written"


@pytest.mark.parametrize(
    ("points", "tricks", "payments"),
    [
        ((70, 30, 20), (4, 2, 2), (-4, 2, 2)),
        ((89, 31, 0), (6, 2, 0), (-4, 1, 3)),
        ((120, 0, 0), (7, 1, 0), (-5, 2, 3)),
        ((0, 60, 60), (0, 4, 4), (3, -2, -1)),
        ((40, 40, 40), (3, 3, 2), (0, 0, 0)),
        ((30, 30, 30, 30), (2, 2, 2, 2), (0, 0, 0, 0)),
        ((60, 35, 25, 0), (4, 2, 2, 0), (-6, 1, 2, 3)),
        ((40, 20, 20, 40), (2, 2, 2, 2), (-2, 2, 2, -2)),
        ((0, 40, 40, 40), (0, 3, 3, 2), (3, -1, -1, -1)),
        # With five seats, seat 4 deals and seat 1 shares the dealer's lot.
        ((60, 0, 35, 25, 0), (4, 0, 2, 2, 0), (-9, 3, 1, 2, 3)),
        ((31, 0, 20, 19, 50), (2, 0, 2, 2, 2), (1, -2, 2, 2, -3)),
        ((45, 0, 30, 0, 45), (3, 0, 3, 0, 2), (-3, -1, 2, 3, -1)),
    ],
)
def test_the_hand_with_most_points_owes_every_other(points, tricks, payments):
    seats = len(points)
    deal = Deal(1, seats - 1, (0, 2, 3) if seats == 5 else (0, 1, 2), Seed("", ""), "")
    assert total(rondo_parts(deal, points, tricks, RULEBOOKS[1]), seats) == payments


def test_odd_points_fall_clockwise_from_forehand_and_not_from_seat_0():
    deal = Deal(1, 0, (1, 2, 0), Seed("", ""), "")
    assert total(rondo_parts(deal, (60, 0, 60), (4, 0, 4), RULEBOOKS[1]), 3) == (-1, 3, -2)


def test_only_zole_overcalls_mazais_and_takes_the_contract():
    game = Game(first_dealer=2, mazais_overcall=True)
    game.bid("mazais")
    assert (game.view()["deal"]["contract"], offered(game)) == (None, ["pass", "zole"])
    assert refusal(game.bid, "lielais") == refusal(game.bid, "mazais") == "bid_not_allowed"
    game.bid("zole")
    assert (game.table.deal.contract, game.table.deal.declarer, game.turn) == ("zole", 1, 0)


def test_a_player_who_has_not_looked_may_overcall_with_melnais():
    game = Game(first_dealer=2, mazais_overcall=True, stake=1)
    game.look()
    game.bid("mazais")
    game.bid("melnais")
    assert (game.table.deal.contract, game.table.deal.declarer) == ("melnais", 1)


@pytest.mark.parametrize("declarer", [0, 1, 2])
def test_a_mazais_that_nobody_overcalls_stands_and_loses_what_the_table_says(declarer):
    game = Game(first_dealer=2, preset="rondo")
    for seat in range(3):
        game.bid("mazais" if seat == declarer else "pass")
    game.concede()
    assert game.scores == tuple(-12 if seat == declarer else 6 for seat in range(3))


def test_the_clock_passes_over_a_mazais():
    driver = Driver(preset="rondo")
    driver.move(Bid("mazais"))
    driver.time_out()
    driver.time_out()
    assert (driver.table.deal.contract, driver.table.deal.declarer) == ("mazais", 0)


def test_with_five_seats_the_second_from_the_dealer_may_sit_out():
    assert Game(5, first_dealer=3, sitting_out="second").table.deal.players == (4, 1, 2)
