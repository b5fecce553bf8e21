from dataclasses import replace

import pytest
from hypothesis import given

from tests.support.deals import STRONG_FOREHAND
from tests.support.random_tables import drivers, play_at_random
from zole import Game, Rules, Seed
from zole.events import PulesSettled
from zole.payments import Part, closing_parts, deal_parts, total
from zole.payments.contracts import Tally, settle
from zole.payments.pules import settle_pules, take_pule
from zole.rulebook import RULEBOOKS
from zole.state import Deal
from zole.terms import Pules


@given(drivers())
def test_the_parts_add_up_to_every_payment_and_final_score(driver):
    seats, parts, played = len(driver.table.seats), [], 0
    for table in play_at_random(driver):
        if table.deals_played > played:
            played, paid = table.deals_played, table.last_result.finished.payments
            parts += deal_parts(table)
            assert total(deal_parts(table), seats) == paid
            from_old_snapshot = replace(table.last_result, pules_before=None)
            assert total(deal_parts(table._replace(last_result=from_old_snapshot)), seats) == paid
    settled = [event for event in driver.commits[-1][2] if isinstance(event, PulesSettled)]
    assert [total(closing_parts(table), seats)] * bool(closing_parts(table)) == [
        event.payments for event in settled
    ]
    assert total(parts + closing_parts(table), seats) == table.scores


def test_a_win_names_its_tier_and_the_pule_that_it_takes():
    game = Game(first_dealer=2, all_pass="pule", preset_deals=[STRONG_FOREHAND] * 2)
    assert deal_parts(game.table) == closing_parts(game.table) == []
    for _ in range(3):
        game.bid("pass")
    assert deal_parts(game.table) == [Part("pule_written", (0, 0, 0), pules=1)]
    game.bid("zole")
    while game.turn is not None:
        game.act(game.legal_actions()[0])
    assert deal_parts(game.table) == [
        Part("contract", (-7, 14, -7), (1,), 7, "all_tricks"),
        Part("common_pule_taken", (-1, 2, -1), (1,), 1, pules=1),
    ]


@pytest.mark.parametrize(
    ("contract", "tricks", "points", "part"),
    [
        ("galds", (1, 3, 4), (50, 30, 40), Part("galds", (4, -2, -2), (0,), 2, "tricks")),
        ("galds", (2, 2, 4), (50, 30, 40), Part("galds", (-2, 4, -2), (1,), 2, "points")),
        ("galds", (0, 0, 8), (0, 0, 120), Part("galds", (2, 2, -4), (0, 1), 2, "tie")),
        ("galds", (2, 2, 2), (30, 30, 30), Part("all_tied", (0, 0, 0), (0, 1, 2))),
        ("galdins", (3, 3, 2), (50, 30, 40), Part("galdins", (-4, 2, 2), (0,), 2, "points")),
    ],
)
def test_galds_and_galdins_say_who_was_singled_out_and_by_what(contract, tricks, points, part):
    deal = Deal(1, 2, (0, 1, 2), Seed("", ""), "", contract=contract)
    tally, pules = Tally(points, tricks, None), Pules(0, (0, 0, 0))
    assert settle(deal, tally, pules, Rules(), RULEBOOKS[1]).parts == [part]


def test_a_taken_pule_says_whose_it_was():
    assert take_pule(Pules(1, (1, 1, 0)), 0)[0] == [
        Part("own_pule_taken", (0, 0, 0), (0,), pules=1)
    ]
    assert take_pule(Pules(0, (0, 1, 0)), 2)[0] == [
        Part("personal_pule_taken", (0, -3, 3), (2, 1), 3, pules=1)
    ]


def test_closing_names_each_owner_and_the_pules_that_lapse():
    assert settle_pules(Pules(2, (2, 0, 1))) == [
        Part("pule_settled", (-4, 2, 2), (0,), 1, pules=2),
        Part("pule_settled", (1, 1, -2), (2,), 1, pules=1),
        Part("pules_lapsed", (0, 0, 0), pules=2),
    ]
