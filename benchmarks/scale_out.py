"""What a move costs Redis Cluster with 1, 2 and 4 primaries, and how evenly that is spread.

All of `zole serve` plays the move benchmark's games, in real use. Commands are
counted by Redis, those inside scripts too. A second, shorter run is watched with MONITOR, to find
the key that the most calls touch. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import re
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.moves.games import REAL_USE, Game
from benchmarks.targets import conclude
from tests.support.redis_groups import Cluster
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import Server

PRIMARIES = (1, 2, 4)
MOST_GROWTH = 1.25  # Of the commands a move, from the fewest primaries to the most.
MOST_IMBALANCE = 1.5  # The busiest primary's commands, over the mean.
MOST_CALLS_TO_ONE_KEY = 0.5  # For each move.
_AT_ONCE = 16
_KEY = re.compile(rb' "(zole:[^"\\]*)"')
_NAMES_NO_KEY = re.compile(rb'\] "(EVALSHA|EVAL|PUBLISH|SUBSCRIBE|UNSUBSCRIBE)"')


class Result(NamedTuple):
    """All but `imbalance` are for each move."""

    commands: float
    cpu_ms: float
    in_scripts_ms: float
    bus_messages: float
    imbalance: float
    busiest_key: str
    calls_to_it: float


async def play(port, tables, deals):
    """The number of moves made."""
    moves = []
    games = [Game(port, moves, deals=deals) for _ in range(_AT_ONCE)]
    await asyncio.gather(*(game.play_on(tables=tables // _AT_ONCE) for game in games))
    return len(moves)


def usage(node):
    """Its commands, its seconds of CPU and in scripts, and other nodes' announcements to it."""
    info, bus = node.client.info(), node.cluster("INFO")
    in_scripts = node.client.info("commandstats").get("cmdstat_evalsha", {"usec": 0})["usec"] / 1e6
    heard = re.search(rb"messages_publish_received:(\d+)", bus)
    cpu = info["used_cpu_sys"] + info["used_cpu_user"]
    return info["total_commands_processed"], cpu, in_scripts, int(heard[1]) if heard else 0


async def count_calls(node, calls):
    """A script is one call, to each key that it really uses."""
    reader, writer = await asyncio.open_connection("127.0.0.1", node.port, limit=2**24)
    try:
        writer.write(b"MONITOR\r\n")
        counted = set()
        while line := await reader.readline():
            if b" lua] " not in line[:40]:
                counted = set()
            if not _NAMES_NO_KEY.search(line[:80]):
                keys = set(_KEY.findall(line)) - counted
                calls.update(keys)
                counted |= keys
    finally:
        writer.close()


async def busiest_key(cluster, port, tables):
    calls = Counter()
    monitors = [asyncio.create_task(count_calls(node, calls)) for node in cluster.nodes]
    moves = await play(port, tables, deals=1)
    await asyncio.sleep(0.5)
    for monitor in monitors:
        monitor.cancel()
    ((key, count),) = calls.most_common(1)
    return key.decode(), count / moves


def measure(primaries, tables, deals):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(Cluster(folder, *DURABLE, primaries=primaries))
        queue = stack.enter_context(RedisServer(folder))
        server = Server(folder / "data", redis_url=cluster.url, queue_url=queue.url, **REAL_USE)
        stack.enter_context(server).settle()
        before = [usage(node) for node in cluster.nodes]
        moves = asyncio.run(play(server.port, tables, deals))
        server.settle()
        commands, cpu, in_scripts, bus = (
            [now - then for now, then in zip(nows, thens, strict=True)]
            for nows, thens in zip(
                zip(*map(usage, cluster.nodes), strict=True), zip(*before, strict=True), strict=True
            )
        )
        return Result(
            sum(commands) / moves,
            1000 * sum(cpu) / moves,
            1000 * sum(in_scripts) / moves,
            sum(bus) / moves,
            max(commands) * primaries / sum(commands),
            *asyncio.run(busiest_key(cluster, server.port, max(_AT_ONCE, tables // 2))),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=160, help=f"played {_AT_ONCE} at a time")
    parser.add_argument("--deals", type=int, default=2, help="at each table")
    flags = parser.parse_args()
    if flags.tables < _AT_ONCE:
        parser.error(f"--tables must be {_AT_ONCE} or more")
    print("primaries  commands  Redis CPU  in scripts  bus messages  busiest/mean  busiest key")
    results = []
    for primaries in PRIMARIES:
        results.append(each := measure(primaries, flags.tables, flags.deals))
        print(
            f"{primaries:9}{each.commands:10.1f}{each.cpu_ms:8.2f} ms{each.in_scripts_ms:9.2f} ms"
            f"{each.bus_messages:14.2f}{each.imbalance:14.2f}"
            f"  {each.calls_to_it:.2f}, {each.busiest_key}",
            flush=True,
        )
    print(f"Redis's CPU a move grows {results[-1].cpu_ms / results[0].cpu_ms:.2f} times")
    targets = {
        "growth of the commands a move": (results[-1].commands / results[0].commands, MOST_GROWTH),
        "busiest primary over the mean": (max(r.imbalance for r in results), MOST_IMBALANCE),
        "calls a move to one key": (max(r.calls_to_it for r in results), MOST_CALLS_TO_ONE_KEY),
    }
    conclude(
        {
            f"{name}: {value:.2f}, of at most {most}": value <= most
            for name, (value, most) in targets.items()
        }
    )


if __name__ == "__main__":
    main()
