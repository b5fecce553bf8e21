"""Whether a search by name is as quick among 1,000,000 players as among 100,000.

Two stores are filled with players' records, and indexed as an upgraded store is. Requests to the
two alternate, through the whole API in this process. Each gets a full page.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.clients import ok
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from zole_service.features.players.records import player_key
from zole_service.features.players.searching import index_names
from zole_service.http.paging import PAGE_SIZE
from zole_service.redis.layout import new_id

FIRST_NAMES = ("Anna", "Jānis", "Женя", "Dace", "Edgars", "Līga", "Māris", "Ēriks", "Zane", "Ģirts")
TARGET = 1.5


def filled(stack, size):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    site = InProcess(
        stack.enter_context(RedisServer(folder)).url, folder / "data", request_log=False
    )
    pipeline = site.service.redis.pipeline(transaction=False)
    for number in range(size):
        name = f"{random.choice(FIRST_NAMES)} {random.randrange(10**6):06}"
        pipeline.hset(player_key(new_id()), mapping={"name": name, "created_at": 0})
        if number % 5_000 == 0:
            pipeline.execute()
    pipeline.execute()
    index_names(site.service.players)
    return site


def milliseconds(site, name):
    started = time.perf_counter()
    response = site.operator.get("/v1/operator/players", name=name)
    taken = time.perf_counter() - started
    assert len(ok(response)["players"]) == PAGE_SIZE
    return taken * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000, help="in the larger store")
    parser.add_argument("--requests", type=int, default=200, help="to each store")
    flags = parser.parse_args()
    if flags.players < 60_000 or flags.requests < 1:
        parser.error("--players must be 60000 or more, and --requests 1 or more")
    sizes = flags.players // 10, flags.players
    names = [f"{random.choice(FIRST_NAMES).upper()} {n % 10}" for n in range(flags.requests)]
    with ExitStack() as stack:
        sites = [filled(stack, size) for size in sizes]
        pairs = [[milliseconds(site, name) for site in sites] for name in names]
    small, large = map(statistics.median, zip(*pairs, strict=True))
    print(f"Median of a search: {small:.1f} ms among {sizes[0]:,}, {large:.1f} among {sizes[1]:,}.")
    print(f"Ratio: {large / small:.2f}. The target is at most {TARGET}.")
    sys.exit(large / small > TARGET)


if __name__ == "__main__":
    main()
