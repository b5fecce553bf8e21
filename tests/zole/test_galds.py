from tests.support.deals import preset
from tests.support.driving import refusal
from zole import Game

HANDS = ("QH QD JH AD 9D AC KS 9H", "JC JD TD 8D TC AS KH TH", "JS KD 7D KC 9C 9S AH TS")


def passed_out(talon, hands=HANDS, **rules):
    game = Game(first_dealer=2, preset_deals=[preset(*hands, talon)], **rules)
    for _ in range(3):
        game.bid("pass")
    return game


def play(game, cards):
    for card in cards.split():
        game.play(card)
    return game.view()["deal"]


def order(cards):
    return [(played["seat"], played["card"]) for played in cards]


def test_the_talon_can_win_the_first_trick_and_then_leads_the_second():
    game = passed_out("QC QS")
    deal = play(game, "AC TC KC")
    assert order(deal["tricks"][0]["cards"]) == [(0, "AC"), (1, "TC"), (2, "KC"), (None, "QC")]
    assert deal["tricks"][0]["winner"] is None
    assert (order(deal["trick"]), game.turn) == ([(None, "QS")], 0)
    assert refusal(game.play, "KS") == "must_follow_suit"


def test_forehand_leads_after_the_talon_wins_the_second_trick_and_its_tricks_count_for_nobody():
    game = passed_out("QC QS")
    deal = play(game, "AC TC KC  9D 8D 7D")
    assert (deal["tricks"][1]["winner"], deal["trick"], game.turn) == (None, [], 0)
    while game.turn is not None:
        game.act(game.legal_actions()[0])
    result = game.last_result
    assert (sum(result["tricks_won"]), sum(result["points"])) == (6, 120 - 28 - 3)
    assert [len(trick["cards"]) for trick in result["tricks"]] == [4, 4, 3, 3, 3, 3, 3, 3]


def test_after_a_players_trick_the_second_talon_card_comes_last_and_its_points_go_with_the_trick():
    hands = ("QH QD JH AD 9D AC KS 9H", "QC JC JD TD 8D TC AS KH", "QS JS KD 7D KC 9C 9S AH")
    game = passed_out("TS TH", hands)
    assert play(game, "9H KH AH")["trick"] == []
    deal = play(game, "9S KS AS")
    assert order(deal["tricks"][1]["cards"]) == [(2, "9S"), (0, "KS"), (1, "AS"), (None, "TH")]
    assert [event.points for event in game.events if hasattr(event, "winner")] == [25, 25]


def test_the_talon_stays_out_of_galdins():
    game = passed_out("QC QS", all_pass="galdins")
    deal = play(game, "AC TC KC")
    assert (deal["contract"], deal["declarer"], deal["tricks"][0]["winner"]) == ("galdins", None, 0)
    assert len(deal["tricks"][0]["cards"]) == 3
