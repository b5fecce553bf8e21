import pytest

from tests.support.deals import EVEN, STRONG_FOREHAND, preset
from tests.support.driving import refusal
from zole import Game, Seed
from zole.scoring import closing_payments, score_deal
from zole.shuffle import Layout
from zole.state import Deal
from zole.terms import Pules
from zole.tricks import Played, Trick

WORTH = {11: "AC", 10: "TC", 4: "KC", 3: "QC", 2: "JC"}


def cards_worth(points):
    """Scoring only counts, so a card may repeat."""
    if points == 0:
        return ()
    value = next(value for value in WORTH if points - value == 0 or points - value >= 2)
    return (Played(0, WORTH[value]), *cards_worth(points - value))


def score(contract, taken, *, declarer=None, seats=3, common=0, personal=None):
    """`taken` gives the tricks and the points of seats 0, 1 and 2."""
    tricks = tuple(
        Trick(cards_worth(points if number == 0 else 0), seat)
        for seat, (count, points) in enumerate(taken)
        for number in range(count)
    )
    deal = Deal(1, seats - 1, (0, 1, 2), Seed("", ""), "", dealt=Layout(((), (), ()), ()))
    deal = deal._replace(contract=contract, declarer=declarer, tricks=tricks)
    return score_deal(deal, Pules(common, personal or (0,) * seats))


def declare(contract, tricks, points, **table):
    return score(contract, [(tricks, points), (8 - tricks, 120 - points)], declarer=0, **table)


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize(
    ("tricks", "points", "rates"),
    [
        (8, 120, (3, 7, 14)),
        (8, 98, (3, 7, 14)),
        (7, 120, (2, 6, 12)),
        (6, 91, (2, 6, 12)),
        (6, 90, (1, 5, 10)),
        (4, 61, (1, 5, 10)),
        (4, 60, (-2, -6, -12)),
        (2, 31, (-2, -6, -12)),
        (2, 30, (-3, -7, -14)),
        (1, 0, (-3, -7, -14)),
        (0, 0, (-4, -8, -16)),
    ],
)
def test_every_row_of_the_payment_table_at_its_edges(seats, tricks, points, rates):
    for contract, rate in zip(("lielais", "zole", "melnais"), rates, strict=True):
        result = declare(contract, tricks, points, seats=seats)
        assert result.points[0] == points
        assert result.payments == (rate * (seats - 1), *[-rate] * (seats - 1))
        assert result.outcome == ("won" if rate > 0 else "lost")


def game_with(deal, **rules):
    return Game(first_dealer=2, preset_deals=[deal], **rules)


def play(game, cards):
    for card in cards.split():
        game.play(card)


def play_out(game):
    while game.turn is not None:
        game.act(game.legal_actions()[0])
    return game.last_result


ONE_LOW_TRUMP = preset(
    "QC QS QH QD JC JS JH 7D", "9D AD TD AC TC AS TS AH", "8D JD KD KC 9C KS 9S 9H", "TH KH"
)


def test_a_trick_worth_no_points_saves_the_declarer_from_the_last_row():
    game = game_with(ONE_LOW_TRUMP)
    game.bid("pass")
    game.bid("zole")
    play(game, "7D 9D 8D")
    game.concede()
    assert (game.last_result["points"][1], game.scores) == (0, (7, -14, 7))


def test_all_the_points_without_every_trick_is_not_the_first_row():
    game = game_with(ONE_LOW_TRUMP)
    game.bid("lielais")
    game.bury("TH", "KH")
    play(game, "7D 9D 8D")
    result = play_out(game)
    assert (result["points"][0], result["tricks_won"][0], game.scores) == (120, 7, (4, -2, -2))


def test_a_zole_that_takes_every_trick_has_not_got_the_talons_points():
    game = game_with(STRONG_FOREHAND)
    game.bid("zole")
    assert (play_out(game)["points"][0], game.scores) == (106, (14, -7, -7))


def test_buried_points_count_for_the_declarer_but_are_no_trick():
    game = game_with(EVEN)
    game.bid("lielais")
    game.bury("TS", "TH")
    game.concede()
    assert (game.last_result["points"][0], game.scores) == (20, (-8, 4, 4))


def test_conceding_with_61_taken_is_still_a_win_and_the_unfinished_trick_is_lost():
    game = game_with(STRONG_FOREHAND)
    game.bid("lielais")
    game.bury("TH", "KH")
    play(game, "QC AD 7D  QS TD 8D  QH KD 9D  QD AC KC  JC AS")
    game.concede()
    result = game.last_result
    assert (result["points"][0], result["conceded"], game.scores) == (66, True, (2, -1, -1))


def test_only_the_declarer_concedes_and_only_during_play():
    game = game_with(EVEN)
    assert refusal(game.concede) == "wrong_phase"
    game.bid("lielais")
    assert refusal(game.concede) == "wrong_phase"
    game.bury("TS", "TH")
    assert refusal(game.act, {"type": "concede"}, 1) == "not_declarer"


def test_a_mazais_with_no_trick_wins_six_from_each():
    game = game_with(STRONG_FOREHAND)
    for bid in ("pass", "pass", "mazais"):
        game.bid(bid)
    assert (len(play_out(game)["tricks"]), game.scores) == (8, (-6, -6, 12))


def test_a_mazais_ends_at_the_declarers_first_trick_even_one_worth_nothing():
    game = game_with(ONE_LOW_TRUMP)
    game.bid("pass")
    game.bid("mazais")
    play(game, "7D 9D 8D")
    assert (game.turn, game.scores) == (None, (7, -14, 7))


def test_conceding_a_mazais_loses_it():
    game = game_with(EVEN)
    game.bid("mazais")
    game.concede()
    assert game.scores == (-14, 7, 7)


@pytest.mark.parametrize(
    ("contract", "taken", "at_three", "at_five"),
    [
        ("galds", [(1, 60), (3, 20), (4, 40)], (4, -2, -2), (8, -2, -2, -2, -2)),
        ("galds", [(2, 31), (2, 30), (4, 59)], (-2, 4, -2), (-2, 8, -2, -2, -2)),
        ("galds", [(2, 30), (2, 30), (4, 60)], (2, 2, -4), (6, 6, -4, -4, -4)),
        ("galds", [(0, 0), (8, 120), (0, 0)], (2, -4, 2), (6, -4, 6, -4, -4)),
        ("galds", [(2, 30), (2, 30), (2, 30)], (0, 0, 0), (0, 0, 0, 0, 0)),
        ("galdins", [(1, 60), (3, 40), (4, 20)], (2, 2, -4), (2, 2, -8, 2, 2)),
        ("galdins", [(3, 41), (3, 40), (2, 39)], (-4, 2, 2), (-8, 2, 2, 2, 2)),
        ("galdins", [(3, 40), (3, 40), (2, 40)], (-2, -2, 4), (-6, -6, 4, 4, 4)),
    ],
)
def test_galds_and_galdins_go_by_tricks_then_points_and_share_ties(
    contract, taken, at_three, at_five
):
    assert score(contract, taken).payments == at_three
    assert score(contract, taken, seats=5).payments == at_five


def test_galds_leaves_pules_alone():
    assert score("galds", [(1, 60), (3, 20), (4, 40)], common=1).pules == (1, (0, 0, 0))


@pytest.mark.parametrize(
    ("seats", "common", "personal", "after"),
    [
        (3, 0, None, 1),
        (4, 0, None, 2),
        (5, 0, None, 2),
        (4, 2, None, 3),
        (4, 0, (0, 1, 0, 0), 1),
    ],
)
def test_passing_out_writes_one_pule_or_two_at_a_larger_table_with_none(
    seats, common, personal, after
):
    result = score(None, [], seats=seats, common=common, personal=personal)
    assert (result.pules.common, result.payments) == (after, (0,) * seats)


@pytest.mark.parametrize(
    ("before", "payments", "after"),
    [
        ((0, (0, 0, 0, 0)), (3, -1, -1, -1), (0, (0, 0, 0, 0))),
        ((1, (2, 1, 0, 0)), (3, -1, -1, -1), (1, (1, 1, 0, 0))),
        ((2, (0, 1, 0, 0)), (6, -2, -2, -2), (1, (0, 1, 0, 0))),
        ((0, (0, 0, 2, 1)), (7, -1, -5, -1), (0, (0, 0, 1, 1))),
    ],
    ids=["none", "own first", "then common", "then the next seat's"],
)
def test_a_winning_declarer_takes_one_pule(before, payments, after):
    result = declare("lielais", 4, 61, seats=4, common=before[0], personal=before[1])
    assert (result.payments, result.pules) == (payments, after)


def test_the_search_for_a_personal_pule_goes_clockwise_past_the_last_seat():
    result = score("mazais", [(8, 120)], declarer=2, personal=(1, 1, 0))
    assert (result.payments, result.pules) == ((-9, -6, 15), (0, (0, 1, 0)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((0, (0, 0, 0)), (0, (0, 0, 0))),
        ((1, (0, 0, 0)), (1, (1, 0, 0))),
        ((0, (0, 1, 0)), (0, (1, 1, 0))),
        ((0, (1, 0, 0)), (0, (2, 0, 0))),
    ],
)
def test_a_losing_declarer_gets_a_pule_only_while_one_is_open(before, after):
    result = declare("lielais", 4, 60, common=before[0], personal=before[1])
    assert (result.payments, result.pules) == ((-4, 2, 2), after)


def test_at_the_close_personal_pules_are_paid_and_common_ones_lapse():
    assert closing_payments(Pules(3, (2, 0, 1, 0))) == (-5, 3, -1, 3)


def test_closing_pules_are_a_line_of_their_own_and_part_of_the_final_scores():
    game = Game(first_dealer=2, preset_deals=[EVEN, EVEN], all_pass="pule")
    for _ in range(3):
        game.bid("pass")
    assert (game.last_result["contract"], game.view()["pules"]["common"]) == (None, 1)
    game.bid("zole")
    game.concede()
    assert game.last_result["payments"] == [8, -16, 8]
    assert game.events[-2].payments == (1, -2, 1)
    assert game.scores == (9, -18, 9)
    assert game.view()["pules"] == {"common": 0, "personal": [0, 0, 0]}
