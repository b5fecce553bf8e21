"""Seeded randomness for kernels: SplitMix64, with its state in a one-element array."""

import numpy as np

from zole_bots.kernels.bits import count, first
from zole_bots.kernels.compiling import Array, kernel


def new_dice(seed: int) -> Array:
    """A generator's state, from a whole number of any size or sign."""
    return np.random.SeedSequence([abs(seed), int(seed < 0)]).generate_state(1, np.uint64)


@kernel
def uniform(dice: Array) -> float:
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = dice[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@kernel
def draw(dice: Array, cards: int, how_many: int) -> int:
    """Some of `cards`, with every choice equally likely."""
    drawn = 0
    left = count(cards)
    while how_many:
        if uniform(dice) * left < how_many:
            drawn |= 1 << first(cards)
            how_many -= 1
        cards &= cards - 1
        left -= 1
    return drawn
