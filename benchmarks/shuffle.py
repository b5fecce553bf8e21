"""Chi-squared tests of the shuffle: each card against each position, and the automatic cut."""

import argparse
import math
import os
import random
from collections import Counter

from zole.cards import PACK
from zole.shuffle import CUT_POSITIONS, auto_cut, shuffled_pack

# A fair shuffle fails either test, by being too uneven or too even, once in 2,500 runs.
TAIL = 0.0001


def chi_squared(counts, cells):
    expected = counts.total() / cells
    unseen = cells - len(counts)
    return sum((n - expected) ** 2 for n in counts.values()) / expected + unseen * expected


def chance_of_more(statistic, freedom):
    """The upper tail of chi-squared, by Wilson and Hilferty's cube root."""
    variance = 2 / (9 * freedom)
    z = ((statistic / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(variance)
    return math.erfc(z / math.sqrt(2)) / 2


def measure(shuffles, random_bytes, shuffle=shuffled_pack):
    """Each test's name, statistic, degrees of freedom and p-value."""
    places, cuts, size = Counter(), Counter(), len(PACK)
    for _ in range(shuffles):
        seed, entropy = random_bytes(32).hex(), random_bytes(32).hex()
        places.update(enumerate(shuffle(seed, entropy)))
        cuts[auto_cut(seed, entropy)] += 1
    tests = (
        # The cells of one shuffle are not independent, which makes the sum 26/25 too large.
        ("card by position", chi_squared(places, size**2) * (size - 1) / size, (size - 1) ** 2),
        ("automatic cut", chi_squared(cuts, len(CUT_POSITIONS)), len(CUT_POSITIONS) - 1),
    )
    return [(name, x, freedom, chance_of_more(x, freedom)) for name, x, freedom in tests]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.shuffle", description=__doc__)
    parser.add_argument("--shuffles", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, help="repeatable seeds, instead of the system's")
    arguments = parser.parse_args()
    source = os.urandom if arguments.seed is None else random.Random(arguments.seed).randbytes
    results = measure(arguments.shuffles, source)
    print(f"{arguments.shuffles:,} shuffles")
    for name, statistic, freedom, p in results:
        print(f"{name}: chi-squared {statistic:.1f} on {freedom} degrees of freedom, p = {p:.3f}")
    passed = all(TAIL < p < 1 - TAIL for *_, p in results)
    print(f"{'Passed' if passed else 'FAILED'}: each p must be between {TAIL} and {1 - TAIL}.")
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
