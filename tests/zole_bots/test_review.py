import json

import pytest

from tests.zole_bots.tables import at_first_card, played_at_random, preset
from zole_bots import review_deal

# Forehand can cash every trick, but only by drawing trumps before the ace of clubs.
HANDS = ["QC QS QH QD JC JS JH AC", "JD AD TD AS TS KS AH TH", "KD 9D 8D TC KC 9C 9S KH"]


def zole_by_forehand(cards, seats=3):
    game = preset(HANDS, "7D 9H", seats)
    game.bid("zole")
    for card in cards.split():
        game.play(card)
    game.concede()
    return review_deal(game.last_result)


def test_a_blunder_is_shown_with_the_best_cards_its_cost_and_who_gained():
    review = zole_by_forehand("AC AD TC", seats=4)
    lead, ruff, _ = review["cards"]
    assert review["par"] == {"points": 120, "payments": [21, -7, -7, -7]}
    assert lead["best"] == ["QC", "QS", "QH", "QD", "JC", "JS", "JH"]
    assert (lead["trick"], lead["seat"], lead["card"]) == (1, 0, "AC")
    assert (lead["points_lost"], lead["payment_lost"], lead["shift"]) == (32, 6, [-6, 2, 2, 2])
    assert (ruff["best"], ruff["points_lost"], ruff["payment_lost"]) == (["AD"], 0, 0)


def test_a_concession_is_judged_like_a_card():
    conceded = zole_by_forehand("QC JD")["concession"]
    assert conceded == {"seat": 0, "points_lost": 120, "payment_lost": 30, "shift": [-30, 15, 15]}


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("contract", ["lielais", "zole", "melnais", "mazais"])
def test_par_and_every_cards_cost_add_up_to_what_the_engine_paid(contract, seats):
    for seed in range(6):
        result = played_at_random(contract, seed, seats)
        review = json.loads(json.dumps(review_deal(result)))
        shifts = [review["par"]["payments"]] + [card["shift"] for card in review["cards"]]
        assert list(map(sum, zip(*shifts, strict=True))) == result["payments"]
        if contract != "mazais":
            declarer = result["declarer"]
            swing = sum(
                -card["points_lost"] if card["seat"] == declarer else card["points_lost"]
                for card in review["cards"]
            )
            assert review["par"]["points"] + swing == result["points"][declarer]


@pytest.mark.parametrize("contract", ["lielais", "mazais"])
def test_a_deal_conceded_before_any_card_adds_up_too(contract):
    for seed in range(5):
        game = at_first_card(contract, seed)
        game.concede()
        review = review_deal(game.last_result)
        shifts = review["par"]["payments"], review["concession"]["shift"]
        assert list(map(sum, zip(*shifts, strict=True))) == game.last_result["payments"]


@pytest.mark.parametrize("contract", ["galds", "galdins"])
def test_a_deal_with_no_declarer_is_not_reviewed(contract):
    review = review_deal(played_at_random(contract, 1))
    assert (review["reviewed"], review["cards"], review["par"]) == (False, [], None)


def test_a_deal_passed_out_to_a_pule_is_not_reviewed():
    game = preset(HANDS, "7D 9H", all_pass="pule")
    for _ in range(3):
        game.bid("pass")
    assert review_deal(game.last_result)["reviewed"] is False


def test_a_record_with_a_card_that_was_not_held_is_refused():
    result = played_at_random("zole", 1)
    result["tricks"][0]["cards"][0]["card"] = result["talon"][0]
    with pytest.raises(ValueError, match="cannot be played here"):
        review_deal(result)


@pytest.mark.parametrize("loss", [7, 6])
def test_a_review_prices_a_lost_mazais_as_its_table_does(loss):
    game = preset(HANDS, "7D 9H", mazais_loss=loss)
    game.bid("mazais")
    game.concede()
    assert review_deal(game.last_result)["par"]["payments"] == [-2 * loss, loss, loss]
