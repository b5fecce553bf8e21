"""The CPU that a move costs over all of the service's processes, beside another installation's.

Both services run at once and play the same number of tables, so they meet the same machine.
"""

import argparse
import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.moves.games import Game
from tests.support.server import ZOLE, Server


def milliseconds_a_move(servers, games, deals, streams):
    latencies, before = [[] for _ in servers], [server.cpu_seconds() for server in servers]

    async def play():
        tasks = []
        for _ in range(games):
            await asyncio.sleep(0.05)  # So that the connections spread over the processes.
            for server, log in zip(servers, latencies, strict=True):
                game = Game(server.port, log, streams=streams, deals=deals)
                tasks.append(asyncio.create_task(game.play_on(tables=1)))
        await asyncio.gather(*tasks)

    asyncio.run(play())
    for server in servers:
        server.settle()  # Work that follows from the moves counts too.
    spent = (server.cpu_seconds() - then for server, then in zip(servers, before, strict=True))
    return [1000 * seconds / len(log) for seconds, log in zip(spent, latencies, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the `zole` program of the installation to compare with")
    parser.add_argument("--program", help="another `zole` to measure, in place of this checkout's")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--deals", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--streams", action="store_true", help="give each player a stream")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        programs = [options.baseline], [options.program] if options.program else ZOLE
        servers = [
            stack.enter_context(Server(Path(scratch, str(number)), program=program))
            for number, program in enumerate(programs)
        ]
        milliseconds_a_move(servers, options.games, 1, options.streams)  # To warm up.
        rounds = [
            milliseconds_a_move(servers, options.games, options.deals, options.streams)
            for _ in range(options.rounds)
        ]
    ratios = sorted(ours / theirs for theirs, ours in rounds)
    theirs, ours = map(median, zip(*rounds, strict=True))
    print(f"CPU a move: {ours:.2f} ms, and the baseline's {theirs:.2f} ms")
    print(f"ratio: {median(ratios):.3f} ({ratios[0]:.3f} to {ratios[-1]:.3f})")


if __name__ == "__main__":
    main()
