import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import zole
import zole_bots
from tests.zole_bots.tables import CONTRACTS, at_first_card, preset, strict_choice
from zole_bots.levels import DEFAULT_SAMPLES
from zole_bots.thinking import expert

STRONG = ["QC QS QH QD JC JS AD AC", "JH JD TD KD TC 9C AS 9H", "9D 8D KC TS 9S KS AH TH"]
LOW = ["7D 8D 9C KC 9S KS 9H KH", "QC QS JH JD TD KD TC AS", "QH QD JC JS AD AC TS AH"]
FILLERS = ["QH JC JD AD KD AC KC AH", "QD JS TD 7D TC 9C KS TH"]
RONDO = {"all_pass": "rondo", "mazais_overcall": True}


def play(game, cards):
    for card in cards.split():
        game.play(card)


def expert_cards(game):
    """What it plays under five seeds. Given a number of samples, it ignores the clock."""
    view = game.view()
    return {
        strict_choice(view, "expert", seed=n, samples=DEFAULT_SAMPLES)["card"] for n in range(5)
    }


def play_to_the_close(game, level):
    while game.turn is not None:
        view = game.view()
        action = strict_choice(view, level, seed=view["turn"]["number"], samples=16)
        assert action in view["legal_actions"]
        assert action["type"] not in ("concede", "resume")
        game.act(action)


@pytest.mark.parametrize("level", zole_bots.LEVELS)
@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (3, {}),
        (4, {"preset": "federation"}),
        (5, {"stake": 1, "cut": "manual", "preset": "online"}),
        (5, {"preset": "rondo"}),
    ],
)
def test_every_level_plays_whole_tables_with_legal_moves(level, seats, rules):
    play_to_the_close(zole.Game(seats, seed=1, deals=6, **rules), level)


@pytest.mark.parametrize("level", zole_bots.LEVELS)
@pytest.mark.parametrize("contract", CONTRACTS)
def test_every_level_plays_every_contract_from_every_side(level, contract):
    for seed in range(3):
        play_to_the_close(at_first_card(contract, seed), level)


@pytest.mark.parametrize("level", zole_bots.LEVELS)
@pytest.mark.parametrize(
    ("hands", "talon", "bid"), [(STRONG, "7D KH", "zole"), (LOW, "9D TH", "mazais")]
)
def test_a_hand_that_cannot_lose_is_bid_for_its_worth(level, hands, talon, bid):
    assert strict_choice(preset(hands, talon).view(), level, samples=256)["contract"] == bid


@pytest.mark.parametrize("level", zole_bots.LEVELS)
def test_a_bot_looks_at_its_cards_before_it_bids(level):
    assert strict_choice(zole.Game(seed=1, stake=1).view(), level)["type"] == "look"


@pytest.mark.parametrize("level", zole_bots.LEVELS)
def test_a_mazais_is_overcalled_with_a_sure_zole_and_with_nothing_less(level):
    game = preset([LOW[0], "QC QS QH QD JC JS AD AC", "JH JD TD KD TC AS TS AH"], "9D TH", **RONDO)
    game.bid("mazais")
    assert strict_choice(game.view(), level, samples=256)["contract"] == "zole"
    game.bid("pass")
    assert strict_choice(game.view(), level, samples=256)["contract"] == "pass"


@pytest.mark.parametrize("level", zole_bots.LEVELS)
def test_in_rondo_a_ten_goes_to_the_dealer_under_the_talons_ace(level):
    game = preset(["QC QS JH 9D 8D TS 9S KH", *FILLERS], "AS 9H", seats=4, **RONDO)
    for _ in range(3):
        game.bid("pass")
    assert strict_choice(game.view(), level, samples=256)["card"] == "TS"


def test_where_the_payment_is_fixed_expert_still_takes_the_points():
    hands = ["QH QD JD TD KC KS KH 9H", "QC JS KD 8D TC 9C 9S AH", "QS JC JH 9D 7D AS TS TH"]
    game = preset(hands, "AC AD")
    for bid in ("pass", "pass", "lielais"):
        game.bid(bid)
    game.bury("AS", "TH")
    play(game, "KC 9C AC TS KS 9S JH TD JS TC 7D QH JD KD JC 9D QD 8D 9H AH")
    # The queen of clubs is still out, so the ace of trumps is banked now or lost.
    assert expert_cards(game) == {"AD"}


def test_in_mazais_expert_never_keeps_the_ace_and_throws_the_king():
    hands = ["TC JD QS KS TS JC AD AC", "TH AS 9S QC QD TD QH JS", "9D 8D 7D AH KH 9C 9H JH"]
    game = preset(hands, "KC KD")
    for bid in ("pass", "pass", "mazais"):
        game.bid(bid)
    play(game, "QS JS JH TC 9S 9C AC QC 9H AS")
    assert expert_cards(game) == {"AH"}


def test_expert_repeats_itself_for_a_seed_whatever_else_is_thinking():
    views = [at_first_card("lielais", seed).view() for seed in range(12)]

    def move(view, seed=5):
        return strict_choice(view, "expert", seed=seed, samples=8)

    alone = [move(view) for view in views]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(move, views)) == alone
    assert [move(view, seed=-(2**70)) for view in views] != alone


def test_with_no_time_at_all_expert_still_moves_as_medium_would():
    for seed in range(6):
        view = at_first_card("zole", seed).view()
        assert strict_choice(view, "expert", budget_ms=0) == strict_choice(view, "medium")


def test_expert_starts_no_round_once_its_time_is_up(monkeypatch):
    seconds, rounds, draw = iter(range(100)), [], expert.Sampler.draw
    monkeypatch.setattr(expert, "monotonic", lambda: next(seconds))
    monkeypatch.setattr(expert.Sampler, "draw", lambda *args: rounds.append(1) or draw(*args))
    strict_choice(at_first_card("galds", 1).view(), "expert", budget_ms=2500)
    assert len(rounds) == 2


def test_a_fault_is_reported_and_easy_moves_instead(monkeypatch):
    view, faults = at_first_card("lielais", 1).view(), []
    monkeypatch.setattr(expert, "imagine", lambda *_: 1 / 0)
    move = zole_bots.choose(view, "expert", on_fault=faults.append)
    assert move == zole_bots.choose(view, "easy")
    assert [type(fault) for fault in faults] == [ZeroDivisionError]


@pytest.mark.parametrize("level", ["medium", "expert"])
@pytest.mark.parametrize("extra", ["own card again", "a ninth card"])
def test_a_view_that_no_deal_could_give_is_a_fault_and_never_reaches_compiled_code(level, extra):
    view, faults = at_first_card("zole", 1).view(), []
    hand = view["deal"]["hand"]
    others = [card for card in zole.PACK if card not in hand]
    hand.append(hand[0] if extra == "own card again" else others[0])
    assert zole_bots.choose(view, level, on_fault=faults.append) in view["legal_actions"]
    assert [type(fault) for fault in faults] == [ValueError]


def test_an_unknown_level_and_a_view_off_turn_are_refused_by_name():
    game = zole.Game(seed=1)
    with pytest.raises(ValueError, match="no bot level 'hard'"):
        zole_bots.choose(game.view(), "hard")
    with pytest.raises(ValueError, match="not this seat's turn"):
        zole_bots.choose(game.view((game.turn + 1) % 3), "expert")


def test_easy_needs_neither_numba_nor_numpy():
    script = """
import sys, zole, zole_bots
zole_bots.choose(zole.Game(seed=1).view(), "easy")
assert not {"numba", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
