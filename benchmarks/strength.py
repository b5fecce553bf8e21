"""The levels against each other, and against an outside bot given as module:function."""

import argparse
import os

from zole_bots import play_match


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opponent", metavar="MODULE:FUNCTION", help="found on PYTHONPATH")
    parser.add_argument("--only", metavar="A/B", help="one pairing, such as expert/medium")
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    options = parser.parse_args()

    pairings = [("medium", "easy"), ("expert", "medium")]
    if options.opponent:
        pairings += [(level, options.opponent) for level in ("easy", "medium", "expert")]
    for a, b in [options.only.split("/")] if options.only else pairings:
        figures = play_match(
            a, b, deals=options.deals, seed=options.seed, processes=options.processes
        )
        print(f"{a} against two of {b}: {figures['points_per_deal']:+.3f} ± {figures['ci95']:.3f}")
        for row in figures["split"]:
            line = "  {contract:8} {role:9} {played:6} played {mean_points:+7.2f} each"
            print(line.format(**row), flush=True)


if __name__ == "__main__":
    main()
