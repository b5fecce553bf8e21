import pytest

from tests.zole_bots.tables import preset
from zole_bots.pack import PLACE
from zole_bots.thinking.situation import Situation

HANDS = ["QS JC JD AD 7D AC KC KS", "QC QH QD JS 9D 8D TC AS", "JH TD KD 9C TS 9S AH TH"]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [("QH", "QD", True), ("9D", "8D", True), ("QC", "QH", False), ("QD", "JS", False)],
)
def test_cards_are_alike_only_with_equal_points_and_no_live_card_between(one, other, alike):
    game = preset(HANDS, "KH 9H")
    game.bid("zole")
    game.play("QS")
    assert Situation.of(game.view()).are_alike(PLACE[one], PLACE[other]) is alike


def test_a_card_from_a_finished_trick_separates_nothing():
    game = preset(HANDS, "KH 9H")
    game.bid("zole")
    for card in ["QS", "8D", "KD", "7D"]:
        game.play(card)
    assert Situation.of(game.view()).are_alike(PLACE["QC"], PLACE["QH"])
