"""Durable moves a second, beside the bare-route ceiling and boardgame.io, in one run."""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.moves import contestants

ZOLE, BARE, FILES = "zole", "bare route", "boardgame.io, file store"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=3)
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
            f"{name:30} {median(rates[name]):6.0f} moves/s "
            f"({min(rates[name]):.0f} to {max(rates[name]):.0f}), "
            f"p50 {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms"
        )
    if ZOLE in rates and BARE in rates:
        print(f"zole / bare route: {median(rates[ZOLE]) / median(rates[BARE]):.2f} (target 0.60)")
    if ZOLE in rates and FILES in rates:
        ratio = median(rates[ZOLE]) / max(rates[FILES])
        print(f"zole / the file store's best round: {ratio:.2f} (target 1.50)")


def _field(scratch, only):
    rival = partial(contestants.boardgame, scratch / "boardgame")
    field = {
        ZOLE: contestants.zole,
        "with a stream a player": partial(contestants.zole, streams=True),
        BARE: contestants.bare_route,
        FILES: partial(rival, files=True),
        "boardgame.io, in memory": partial(rival, files=False),
    }
    if only:
        wanted = tuple(only)
        field = {n: c for n, c in field.items() if n.startswith(wanted) or n.endswith(wanted)}
    if any(name.startswith("boardgame") for name in field):
        if shutil.which("npm") is None:
            raise SystemExit("boardgame.io needs npm. Install Node, or use --only zole bare.")
        contestants.install_boardgame(scratch / "boardgame")
    return field


if __name__ == "__main__":
    main()
