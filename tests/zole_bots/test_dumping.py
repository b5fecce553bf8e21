import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.dumping import CHEATS, named_pairs
from zole_bots.dumping import payments_between_seats


@given(st.lists(st.integers(-(10**6), 10**6), min_size=2, max_size=4))
def test_payments_between_seats_come_to_what_each_seat_won(some):
    won = [*some, -sum(some)]
    left = list(won)
    for payer, payee, chips in payments_between_seats(won):
        assert won[payer] < 0 <= chips <= won[payee]
        left[payer] += chips
        left[payee] -= chips
    assert not any(left)


@pytest.mark.slow
def test_a_club_of_fifty_has_its_cheats_named_and_no_weak_player():
    assert named_pairs("a test") == {frozenset(pair) for pair in CHEATS.values()}
