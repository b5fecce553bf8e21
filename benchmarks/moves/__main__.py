"""Durable moves a second, beside the bare-route ceiling and boardgame.io, in one run."""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.moves import contestants

REAL, STREAMS, ZOLE = "zole in real use", "zole with a stream a player", "zole with no streams"
FILES, MEMORY = "boardgame.io, file store", "boardgame.io, in memory"
QUICKER_FILES, BARE = "boardgame.io, node-persist 3.1.0", "bare route"
TARGETS = {
    (STREAMS, FILES): 1.5,
    (STREAMS, QUICKER_FILES): 1.1,
    (STREAMS, MEMORY): 0.55,
    (ZOLE, BARE): 0.6,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", help="the beginnings or ends of contestants' names")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        field = _field(Path(scratch), options.only)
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
    for ours in (REAL, STREAMS, ZOLE):
        for theirs in (FILES, QUICKER_FILES, MEMORY, BARE):
            if ours in rates and theirs in rates:
                ratio, verdict = median(rates[ours]) / median(rates[theirs]), ""
                if target := TARGETS.get((ours, theirs)):
                    verdict = f" (target {target:.2f}: {'met' if ratio >= target else 'MISSED'})"
                print(f"{ours} / {theirs}: {ratio:.2f}{verdict}")


def _field(scratch, only):
    pinned, older = scratch / "boardgame", scratch / "boardgame-older"
    field = {
        REAL: contestants.zole_in_real_use,
        STREAMS: partial(contestants.zole, streams=True),
        ZOLE: contestants.zole,
        BARE: contestants.bare_route,
        FILES: partial(contestants.boardgame, pinned, files=True),
        QUICKER_FILES: partial(contestants.boardgame, older, files=True),
        MEMORY: partial(contestants.boardgame, pinned, files=False),
    }
    if only:
        wanted = tuple(only)
        field = {n: c for n, c in field.items() if n.startswith(wanted) or n.endswith(wanted)}
    if any(name.startswith("boardgame") for name in field) and shutil.which("npm") is None:
        raise SystemExit("boardgame.io needs npm. Install Node, or use --only zole bare.")
    if FILES in field or MEMORY in field:
        contestants.install_boardgame(pinned)
    if QUICKER_FILES in field:
        contestants.install_boardgame(older, "node-persist@3.1.0")
    return field


if __name__ == "__main__":
    main()
