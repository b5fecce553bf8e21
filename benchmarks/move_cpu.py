"""The CPU of a move in real use, over all processes and Redis. Target: half of release 1.0.0's.

Both services run at once and play the same number of deals, so they meet the same machine. A round
lasts until both are idle again, so the work that follows from its moves counts too.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from contextlib import ExitStack
from itertools import chain, repeat
from pathlib import Path
from statistics import median

from benchmarks.baseline import install_baseline
from benchmarks.moves.games import DEALS_A_TABLE, GAMES_AT_ONCE, REAL_USE, Game
from benchmarks.targets import conclude
from tests.support.server import ZOLE, Server

MOST_OF_BASELINE = 0.5
ALL = "all"


class Contestant:
    def __init__(self, server, games):
        self.server, self._moves = server, []
        # The first tables differ in length, so every round has its share of opening and closing.
        firsts = (1 + number * DEALS_A_TABLE // games for number in range(games))
        self.games = [
            Game(server.port, self._moves).deal_by_deal(chain([first], repeat(DEALS_A_TABLE)))
            for first in firsts
        ]

    async def play(self, deals):
        async def play_one(game):
            for _ in range(deals):
                await anext(game)

        self._moves.clear()
        self._before = cpu_seconds(self.server)
        await asyncio.gather(*map(play_one, self.games))
        await asyncio.to_thread(self.server.settle)

    def milliseconds_a_move(self):
        spent = cpu_seconds(self.server) - self._before
        spent[ALL] = spent.total()
        return Counter({role: 1000 * each / len(self._moves) for role, each in spent.items()})


def cpu_seconds(server):
    """By the role of the process, with the children that it has waited for."""
    seconds = Counter()
    for process in server.processes():
        seconds[_role(process)] += sum(process.cpu_times()[:4])
    return seconds


def _role(process):
    if "-server" in process.name():
        return "redis"
    words = process.cmdline()
    for command in ("api", "worker", "clock", "serve"):
        if command in words:
            queues = [
                word.removeprefix("--queue=") for word in words if word.startswith("--queue=")
            ]
            return " ".join([command, *queues])
    return "other"


async def measure(servers, games, deals, rounds):
    """For each server, a list of its rounds."""
    contestants = [Contestant(server, games) for server in servers]

    async def one_round(deals):
        # Each is read as it falls idle, so the quicker is not charged for waiting.
        async def play(contestant):
            await contestant.play(deals)
            return contestant.milliseconds_a_move()

        return await asyncio.gather(*map(play, contestants))

    await one_round(1)  # To sign up and warm up.
    return zip(*[await one_round(deals) for _ in range(rounds)], strict=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", nargs="?", help="a `zole` program; by default, 1.0.0's")
    parser.add_argument("--games", type=int, default=GAMES_AT_ONCE)
    parser.add_argument("--deals", type=int, default=4, help="of each game in each round")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--short", action="store_true", help="three rounds of one deal")
    options = parser.parse_args()
    deals, rounds = (1, 3) if options.short else (options.deals, options.rounds)

    programs = {"baseline": [options.baseline or install_baseline()], "ours": ZOLE}
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        servers = [
            stack.enter_context(Server(Path(scratch, name), program=program, **REAL_USE))
            for name, program in programs.items()
        ]
        for server in servers:
            server.settle()
        theirs, ours = asyncio.run(measure(servers, options.games, deals, rounds))

    print(f"{'ms of CPU a move':24}{'baseline':>10}{'ours':>10}")
    for role in [*sorted(set().union(*theirs, *ours) - {ALL}), ALL]:
        medians = (median(each[role] for each in side) for side in (theirs, ours))
        print(f"{role:24}" + "".join(f"{each:10.2f}" for each in medians))
    ratios = [our[ALL] / their[ALL] for their, our in zip(theirs, ours, strict=True)]
    ratio, spread = median(ratios), f"rounds from {min(ratios):.2f} to {max(ratios):.2f}"
    target = f"{ratio:.3f} of the baseline's CPU ({spread}), of at most {MOST_OF_BASELINE}"
    conclude({target: ratio <= MOST_OF_BASELINE})


if __name__ == "__main__":
    main()
