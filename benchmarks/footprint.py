"""Idle CPU, Redis memory a deal, and whether the processes' memory stays flat under play."""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

import redis

from benchmarks.moves.games import DEALS_A_TABLE, REAL_USE, Game
from benchmarks.targets import conclude
from tests.support.server import Server
from zole_service.processes.private_redis import private_redis_url

IDLE_SECONDS, STAGES = 10, 3
MOST_IDLE, MOST_BYTES_A_DEAL, MOST_GROWTH = 0.03, 12_000, 0.05


def play(server, games, deals):
    """A table for each game, and the work that follows from it."""

    async def run():
        await asyncio.gather(*(Game(server.port, [], deals=deals).play_on(1) for _ in range(games)))

    asyncio.run(run())
    server.settle()


def own_memory(server):
    """The proportional set size of all but Redis, in MiB."""
    ours = (process for process in server.processes() if "-server" not in process.name())
    return sum(process.memory_full_info().pss for process in ours) / 2**20


def idle_share(server):
    server.settle()
    before = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return (server.cpu_seconds() - before) / IDLE_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6, help=f"in each of {STAGES} stages")
    games = parser.parse_args().games
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch, "data"), **REAL_USE) as server,
    ):
        store = redis.Redis.from_url(private_redis_url(server.data_dir))

        def used():
            return store.info("memory")["used_memory"]

        idle = idle_share(server)
        play(server, games, 2)  # To warm up.
        before, mebibytes = used(), []
        for stage in range(1, STAGES + 1):
            play(server, games, DEALS_A_TABLE)
            mebibytes.append(own_memory(server))
            print(f"Processes after {stage * games * DEALS_A_TABLE} deals: {mebibytes[-1]:.1f} MiB")
        size = (used() - before) / (STAGES * games * DEALS_A_TABLE)
    growth = mebibytes[-1] / mebibytes[0] - 1
    conclude(
        {
            f"idle, {idle:.1%} of a core, of under {MOST_IDLE:.0%}": idle < MOST_IDLE,
            f"{size:,.0f} B a deal, of at most {MOST_BYTES_A_DEAL:,}": size <= MOST_BYTES_A_DEAL,
            f"the processes grew {growth:+.1%}, of under {MOST_GROWTH:+.0%}": growth < MOST_GROWTH,
        }
    )


if __name__ == "__main__":
    main()
