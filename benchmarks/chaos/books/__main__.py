"""`python -m benchmarks.chaos.books`: exits with 1 if chips are made or lost, or a limit passed."""

import argparse
import logging
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

import structlog

from benchmarks.chaos.books.simulation import simulate
from tests.support.redis_server import RedisServer


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos.books", description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="round trips to the store")
    parser.add_argument("--seed", type=int, default=1, help="of the first store; the rest count up")
    flags, seen, started = parser.parse_args(), Counter(), time.monotonic()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    with (
        tempfile.TemporaryDirectory() as one,
        tempfile.TemporaryDirectory() as two,
        RedisServer(Path(one)) as first,
        RedisServer(Path(two)) as second,
    ):
        for seed in count(flags.seed):
            try:
                simulate([first, second], seed, seen)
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
