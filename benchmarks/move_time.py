"""CPU time a move, for a level that plays all three seats. Forced moves are left out."""

import argparse
import time
from collections import defaultdict

import numpy as np

import zole
import zole_bots
from zole_bots.levels import DEFAULT_SAMPLES


def fail(fault):
    raise fault


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", choices=zole_bots.LEVELS, default="expert")
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    zole_bots.warm_up()

    spent = defaultdict(list)
    game = zole.Game(seed=options.seed, deals=options.deals)
    while game.turn is not None:
        view, start = game.view(), time.process_time()
        # The default sample count with no time budget, which could only shorten a move.
        action = zole_bots.choose(
            view, options.level, seed=view["turn"]["number"], samples=DEFAULT_SAMPLES, on_fault=fail
        )
        milliseconds = 1000 * (time.process_time() - start)
        if sum(each["type"] == action["type"] for each in view["legal_actions"]) > 1:
            spent[action["type"]].append(milliseconds)
            spent["all"].append(milliseconds)
        game.act(action)

    for kind, times in sorted(spent.items()):
        print(
            f"{kind:5} {len(times):6} moves  mean {np.mean(times):6.2f} ms  "
            f"p99 {np.percentile(times, 99):6.1f} ms  most {max(times):6.1f} ms"
        )


if __name__ == "__main__":
    main()
