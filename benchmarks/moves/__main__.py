"""Durable moves a second in real use. Target: 1.3 times boardgame.io's file store."""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.moves import contestants
from benchmarks.moves.games import GAMES_AT_ONCE
from benchmarks.targets import conclude

ZOLE, FILES = "zole in real use", "boardgame.io, file store"
TIMES_THE_FILE_STORE = 1.3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES_AT_ONCE)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    field = _field()
    with tempfile.TemporaryDirectory() as scratch:
        rates, latencies = {name: [] for name in field}, {name: [] for name in field}
        # Taking turns spreads the machine's moods over all of them.
        for _ in range(options.rounds):
            for name, contestant in field.items():
                folder = Path(tempfile.mkdtemp(dir=scratch))
                measured = contestant(folder, options.games, options.seconds)
                rates[name].append(len(measured) / options.seconds)
                latencies[name] += measured
    for name in field:
        cuts = quantiles(latencies[name], n=100)
        print(
            f"{name:32} {median(rates[name]):6.0f} moves/s "
            f"({min(rates[name]):.0f} to {max(rates[name]):.0f}), "
            f"p50 {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms"
        )
    ratios = {name: median(rates[ZOLE]) / median(rates[name]) for name in field if name != ZOLE}
    for name, ratio in ratios.items():
        print(f"{ZOLE} / {name}: {ratio:.2f}")
    target = f"{ratios[FILES]:.2f} times the file store, of at least {TIMES_THE_FILE_STORE}"
    conclude({target: ratios[FILES] >= TIMES_THE_FILE_STORE})


def _field():
    pinned = contestants.install_boardgame("boardgame")
    # The file store was a little quicker with this version of the library under it.
    older = contestants.install_boardgame("boardgame-older", "node-persist@3.1.0")
    return {
        ZOLE: contestants.zole,
        FILES: partial(contestants.boardgame, pinned, files=True),
        "boardgame.io, node-persist 3.1.0": partial(contestants.boardgame, older, files=True),
        "boardgame.io, in memory": partial(contestants.boardgame, pinned, files=False),
    }


if __name__ == "__main__":
    main()
