"""`python -m benchmarks.chaos.books`: exits with 1 if chips are made or lost, or a limit passed."""

import argparse
import os
import time
from collections import Counter, deque
from itertools import count

from benchmarks.chaos.books.workers import simulate, workers


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos.books", description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="round trips to the store")
    parser.add_argument("--seed", type=int, default=1, help="of the first store; the rest count up")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="one a core by default")
    flags, seen, started = parser.parse_args(), Counter(), time.monotonic()
    with workers(flags.workers) as pool:
        # Results are taken in the order of their seeds, so any number of workers gives the same.
        ahead = deque()
        for seed in count(flags.seed):
            while len(ahead) < 2 * flags.workers:
                ahead.append(pool.submit(simulate, seed + len(ahead)))
            try:
                seen += ahead.popleft().result()
            except Exception as error:
                raise RuntimeError(f"Repeat it with --seed {seed} --steps 1") from error
            if seen["steps"] >= flags.steps:
                break
    print(", ".join(f"{number:,} {name}" for name, number in seen.most_common()))
    print(
        f"The books balanced. {seed - flags.seed + 1} stores, {time.monotonic() - started:.0f} s."
    )


if __name__ == "__main__":
    main()
