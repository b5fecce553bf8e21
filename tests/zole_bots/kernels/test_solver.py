import pytest

from tests.zole_bots.minimax import RATES, Ending


@pytest.mark.parametrize("cards_left", range(1, 14))
def test_the_solver_agrees_with_plain_minimax_on_every_card(cards_left):
    for seed in range({11: 25, 12: 20, 13: 6}.get(cards_left, 60)):
        ending = Ending(f"{cards_left}/{seed}", cards_left)
        assert ending.by_solver() == ending.by_minimax(), (seed, ending.position)


def test_those_endings_reach_every_row_of_the_payment_table():
    endings = (Ending(f"{left}/{seed}", left) for left in range(1, 11) for seed in range(60))
    rates = {
        (ending.contract, value.rate) for ending in endings for value in ending.by_solver().values()
    }
    assert rates >= {("lielais", rate) for rate in RATES["lielais"]}
    assert rates >= {("mazais", 6), ("mazais", -7)}
