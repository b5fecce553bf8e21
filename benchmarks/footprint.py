"""Idle CPU, Redis memory a deal, and whether the processes' memory stays flat under play."""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

import redis

from benchmarks.moves.games import Game
from tests.support.server import Server
from zole_service.processes.private_redis import private_redis_url

GAMES, MOVES_A_DEAL, IDLE_SECONDS, STAGES = 20, 27, 20, 4


def play(server, tables, deals, **options):
    """Each game plays this many tables. Returns the moves and the deals played in all."""

    async def run():
        games = [Game(server.port, moves, deals=deals, **options) for _ in range(GAMES)]
        await asyncio.gather(*(game.play_on(tables) for game in games))

    moves = []
    asyncio.run(run())
    time.sleep(2)  # For the projections, which take memory too.
    return len(moves), GAMES * tables * deals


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
    parser.add_argument("--moves", type=int, default=100_000)
    tables = -(-parser.parse_args().moves // (STAGES * GAMES * 24 * MOVES_A_DEAL))
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "data")) as server:
        store = redis.Redis.from_url(private_redis_url(server.data_dir))

        def used():
            return store.info("memory")["used_memory"]

        print(f"Idle: {idle_share(server):.1%} of a core in all, Redis included (target 3%)")
        play(server, 1, 2)
        before, moves, deals = used(), 0, 0
        print(f"Processes after warming up: {own_memory(server):.1f} MiB")
        for _ in range(STAGES):
            more_moves, more_deals = play(server, tables, 24)
            moves, deals = moves + more_moves, deals + more_deals
            print(f"Processes after {moves} moves: {own_memory(server):.1f} MiB")
        print(f"Redis, tables of 24 deals: {(used() - before) / deals:.0f} B a deal (target 12000)")
        for title, shape, options in (
            ("the same with entropy on every move", (1, 24), {"always_entropy": True}),
            ("tables of one deal", (20, 1), {}),
        ):
            before = used()
            _, deals = play(server, *shape, **options)
            print(f"Redis, {title}: {(used() - before) / deals:.0f} B a deal")


if __name__ == "__main__":
    main()
