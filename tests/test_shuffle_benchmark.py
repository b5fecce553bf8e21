"""A small, seeded run of the chi-squared benchmark, and proof that it can fail."""

import random

import pytest

from benchmarks.shuffle import TAIL, chance_of_more, measure
from zole.cards import PACK


def test_the_shuffle_and_the_cut_are_even():
    for name, _, _, p in measure(10_000, random.Random(1).randbytes):
        assert 0.01 < p < 0.99, name


def test_the_classic_biased_shuffle_fails():
    chance = random.Random(1)

    def swap_with_any(seed, entropy):
        cards = list(PACK)
        for place in range(len(cards)):
            other = chance.randrange(len(cards))
            cards[place], cards[other] = cards[other], cards[place]
        return cards

    assert measure(10_000, chance.randbytes, swap_with_any)[0][-1] < TAIL


def test_p_values_agree_with_the_tables():
    assert chance_of_more(36.415, 24) == pytest.approx(0.05, abs=0.001)
    assert chance_of_more(135.807, 100) == pytest.approx(0.01, abs=0.001)
