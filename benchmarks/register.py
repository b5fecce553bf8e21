"""The register's speed and size, the cost of a proof as it grows, and what it adds to a move."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import zole_service
from benchmarks.move_cpu import milliseconds_a_move
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import ZOLE, Server
from tests.support.service import catch_up, open_service
from tests.zole_service.features.register.scenes import pad
from zole import Actor, Rules
from zole import commands as c
from zole_service.app import Settings
from zole_service.eventstore.followers import Followers
from zole_service.features.register import keys
from zole_service.features.register.followers import REGISTER
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.redis.layout import new_id

PLAYERS, PROOFS = 300, 2_000


def play(service, players, deals):
    """A staked table, at which each deal is a zole that is given up at once."""
    rules = Rules.of(deals=deals, stake=10, turn_seconds=None, deal_pause_ms=0, melnais=False)
    seated = [Actor("player", id) for id in random.sample(players, 3)]
    loaded = service.tables.create(lambda _: CommandRequest(c.CreateTable(rules, 3), seated[0]))

    def send(action, by):
        return service.tables.change(loaded.id, lambda _: CommandRequest(action, by))

    for player in seated[1:]:
        loaded = send(c.Join(), player)
    while loaded.table.status != "closed":
        declarer = seated[loaded.table.turn.seat]
        send(c.Bid("zole"), declarer)
        loaded = send(c.Concede(), declarer)


def measure_filling(service, redis, entries):
    def used():
        return sum(redis.memory_usage(key, samples=0) for key in redis.scan_iter(f"{keys.PREFIX}*"))

    service.get(Followers).named = {REGISTER.name: REGISTER}  # So that it alone is timed.
    players = [new_id() for _ in range(PLAYERS)]
    catch_up(service)
    for deals in (1, 24):
        for _ in range(entries // (deals + 2)):
            play(service, players, deals)
        size, before = service.register.head().size, used()
        started, cpu = time.perf_counter(), time.process_time()
        catch_up(service)
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
        added = service.register.head().size - size
        print(
            f"Tables of {deals:2} deals: {added / seconds:,.0f} entries a second (target 2,000), "
            f"{added / cpu:,.0f} a second of the follower's CPU, "
            f"{(used() - before) / added:.0f} B of Redis each (target 500)"
        )


def measure_proofs(service, largest):
    costs = []
    for size in (largest // 10, largest):
        pad(service, size)
        spent = []
        for index in random.choices(range(size), k=PROOFS):
            started = time.perf_counter()
            service.proofs.of_entry(service.register.store.entry(index))
            spent.append(time.perf_counter() - started)
        costs.append(median(spent))
        print(f"A signed proof among {size:,} entries: {1000 * costs[-1]:.2f} ms")
    print(f"ratio: {costs[1] / costs[0]:.2f} (target 1.50)")


def measure_moves(scratch, rounds):
    """Beside a copy of this service whose register has no follower, and so is never filled."""
    copy = shutil.copytree(Path(zole_service.__file__).parent, scratch / "bare" / "zole_service")
    (copy / "features" / "register" / "followers.py").write_text("REGISTER = None\n")
    programs = ("env", f"PYTHONPATH={copy.parent}", sys.executable, "-m", "zole_service"), ZOLE
    with ExitStack() as stack:
        servers = [
            stack.enter_context(Server(scratch / str(number), program=program))
            for number, program in enumerate(programs)
        ]
        milliseconds_a_move(servers, 10, 1, streams=False)  # To warm up.
        pairs = [milliseconds_a_move(servers, 10, 12, streams=False) for _ in range(rounds)]
        sizes = [each.nobody.get("/v1/register/checkpoint").text.split()[1] for each in servers]
    if sizes[0] != "0" or sizes[1] == "0":
        sys.exit(f"The comparison is void: the two registers have {' and '.join(sizes)} entries.")
    ratios = sorted(ours / bare for bare, ours in pairs)
    print(
        f"CPU a move, with the register / without: {median(ratios):.3f} "
        f"({ratios[0]:.3f} to {ratios[-1]:.3f}; target 1.050)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=6_000, help="to time the filling with")
    parser.add_argument("--largest", type=int, default=1_000_000, help="to time proofs at")
    parser.add_argument("--rounds", type=int, default=5, help="of moves")
    parser.add_argument("--only", choices=("filling", "proofs", "moves"), nargs="+")
    options = parser.parse_args()
    wanted = options.only or ("filling", "proofs", "moves")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with RedisServer(scratch, *DURABLE) as redis:
            settings = Settings(redis_url=redis.url, data_dir=scratch / "data")
            with closing(open_service(settings)) as service:
                if "filling" in wanted:
                    measure_filling(service, redis.client, options.entries)
                if "proofs" in wanted:
                    measure_proofs(service, options.largest)
        if "moves" in wanted:
            measure_moves(scratch, options.rounds)


if __name__ == "__main__":
    main()
