"""Whether a month's statement costs in proportion to its lines, and not to the store.

Three registers are filled with deals of three players each: a small one, one with ten times as much
before the month, and one with ten times as much in it. Each statement is read to its end as CSV.
"""

import argparse
import random
import tempfile
import time
import tracemalloc
from pathlib import Path

from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from zole.instants import format_instant
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.statements import Span
from zole_service.features.register.register import Register

PLAYERS = [f"{number:020x}" for number in range(30)]
BATCH = 500
REPEATS = 3


def fill(site, deals):
    """Returns the time at which the next period begins."""

    def deal():
        shares = zip(random.sample(PLAYERS, 3), (20, -10, -10), strict=True)
        players = [{"player": player, "chips": chips} for player, chips in shares]
        where = {"table": PLAYERS[0], "deal": 1, "at": format_instant(site.time.now)}
        return {"type": "deal_settled", "players": players, **where}

    for _ in range(deals // BATCH):
        site.service.get(Register).book(lambda _: [deal() for _ in range(BATCH)])
    site.advance(31 * 86_400)
    return format_instant(site.time.now)


def measure(before, within):
    """For everyone and for one player: lines, the service's least CPU seconds, and peak bytes."""
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as redis:
        site = InProcess(redis.url, Path(folder) / "data")
        span, env = (
            Span.of(fill(site, before), fill(site, within), "UTC"),
            site.service.get(LedgerEnv),
        )
        while env.balances.save_checkpoint():
            pass

        def read(player):
            started = time.process_time()
            chunks = env.statements.csv(env.statements.open(span, player), "comma")
            return sum(chunk.count(b"\n") for chunk in chunks) - 3, time.process_time() - started

        for player in (None, PLAYERS[1]):
            lines, seconds = min(read(player) for _ in range(REPEATS))
            tracemalloc.start()
            read(player)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield "one player" if player else "everyone", lines, seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000, help="in and before the small month")
    deals = parser.parse_args().deals
    if deals < BATCH:
        parser.error(f"--deals must be {BATCH} or more")
    print(
        f"{'':12}{'deals before':>14}{'deals within':>14}{'lines':>10}{'CPU ms':>9}{'peak KiB':>10}"
    )
    for before, within in ((deals, deals), (10 * deals, deals), (deals, 10 * deals)):
        for who, lines, seconds, peak in measure(before, within):
            sizes = f"{before:14,}{within:14,}{lines:10,}"
            print(f"{who:12}{sizes}{seconds * 1000:9.0f}{peak / 1024:10.0f}", flush=True)


if __name__ == "__main__":
    main()
