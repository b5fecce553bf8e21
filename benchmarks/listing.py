"""The CPU that a page of the lobby or of a history takes, with 100,000 tables and with 10,000.

Two stores are filled through the service's own append. Eight tables in ten wait in the lobby, one
is in play, and one is a closed table of one player. Requests to the two alternate, through the
whole API in this process, with no table cached. The time is this process's CPU and Redis's. Exits
with 1 if the target is missed.
"""

import argparse
import multiprocessing
import random
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import orjson
from werkzeug.test import create_environ

from tests.support import layout
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.support.service import Service
from zole import Actor, Rules
from zole.commands import CloseTable, CreateTable
from zole_service.app import Settings
from zole_service.eventstore import repository as tables
from zole_service.features.tables import listings
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.http.paging import PAGE_SIZE, cursor_text

FILLERS = 2
MOST_MILLISECONDS = 5


def fill(redis_url, data_dir, regular, count):
    service = Service(Settings(redis_url=redis_url, data_dir=data_dir))
    played = CommandRequest(
        CreateTable(Rules.of(), bots=("easy", "easy")), Actor("player", regular)
    )
    close = CommandRequest(CloseTable("other"), Actor("operator", layout.new_id()))
    for number in range(count):
        if number % 10 == 1:
            service.tables.create(lambda _: played)
        elif number % 10:
            waiting = CreateTable(Rules.of(), seats=3 + number % 3)
            order = CommandRequest(waiting, Actor("player", layout.new_id()))
            service.tables.create(lambda _, order=order: order)
        else:
            service.tables.change(service.tables.create(lambda _: played).id, lambda _: close)


class Store:
    def __init__(self, stack, size):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._redis = stack.enter_context(RedisServer(folder))
        self.site = InProcess(self._redis.url, folder / "data", request_log=False)
        regular = self.site.player().id
        with multiprocessing.get_context("spawn").Pool(FILLERS) as pool:
            share = self._redis.url, folder / "data", regular, size // FILLERS
            pool.starmap(fill, [share] * FILLERS)
        history = f"/v1/players/{regular}/history"
        self.requests = {
            "lobby, first page": ("/v1/tables", [{}]),
            "lobby, any page": ("/v1/tables", self._pages(listings.lobby("waiting"))),
            "lobby, seats=5": ("/v1/tables", [{"seats": 5}]),
            "lobby, a filter that none pass": ("/v1/tables", [{"stake": 7}]),
            "lobby, tables in play": ("/v1/tables", [{"status": "playing"}]),
            "history, first page": (history, [{}]),
            "history, any page": (history, self._pages(listings.public_history_of(regular))),
        }

    def milliseconds(self, name):
        path, queries = self.requests[name]
        query = random.choice(queries)
        environ = create_environ(path, query_string=query)
        # In this order, so that this process's share of asking Redis for its time is left out.
        started = self._redis_seconds() + time.process_time()
        body = b"".join(self.site.app(environ, lambda *_: None))
        taken = time.process_time() + self._redis_seconds() - started
        assert len(orjson.loads(body)["tables"]) == (0 if "stake" in query else PAGE_SIZE)
        return taken * 1000

    def _redis_seconds(self):
        used = self._redis.client.info("cpu")
        return used["used_cpu_sys"] + used["used_cpu_user"]

    def _pages(self, name):
        index = self.site.service.index
        oldest_first = index.page(name, index.count(name))
        return [{"after": cursor_text(listing)} for listing in oldest_first[PAGE_SIZE:]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100_000, help="in the larger store")
    parser.add_argument("--requests", type=int, default=40, help="of each kind, to each store")
    flags = parser.parse_args()
    if flags.tables < 3_000 or flags.requests < 1:
        parser.error("--tables must be 3000 or more, and --requests 1 or more")
    sizes, started = (flags.tables // 10, flags.tables), time.monotonic()
    # With a cache, the smaller store would gain from fitting into it.
    tables.CACHE_SIZE = 0
    with ExitStack() as stack:
        stores = [Store(stack, size) for size in sizes]
        print(
            f"Filled in {time.monotonic() - started:.0f} s. Median milliseconds of CPU a request:"
        )
        print(f"{'tables':32}{sizes[0]:>10,}{sizes[1]:>10,}{'ratio':>8}")
        slowest = 0
        for name in stores[0].requests:
            pairs = [[store.milliseconds(name) for store in stores] for _ in range(flags.requests)]
            small, large = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name:32}{small:10.1f}{large:10.1f}{large / small:8.2f}")
            slowest = max(slowest, large)
    print(f"The slowest takes {slowest:.1f} ms, of at most {MOST_MILLISECONDS}.")
    raise SystemExit(slowest > MOST_MILLISECONDS)


if __name__ == "__main__":
    main()
