"""Whether flows cost time in proportion to the period's transfers, however many came before."""

import argparse
import random
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.targets import conclude
from tests.support.chips import STAKED, concede_zoles
from tests.support.clients import ok, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from zole.instants import format_instant

TARGET = 1.5  # The cost of a transfer in the larger period, over that in the smaller.
DEALS_A_TABLE, TRANSFERS_A_DEAL, REPEATS = 10, 3, 3


def play_period(site, players, deals):
    site.advance(60)
    dice, now = random.Random(deals), format_instant(site.time.now)
    for _ in range(deals // DEALS_A_TABLE):
        seated = dice.sample(players, 3)
        table = seat_everyone(seated[0], seated, rules=STAKED | {"deals": DEALS_A_TABLE})
        concede_zoles(site, table, dice.choice(seated))
    site.run_due()
    return {"since": now, "until": now}


def cpu_seconds(site, period):
    """Of this process and of Redis, for every flow of the period, with no commit cached."""

    def used():
        redis = site.service.redis.info("cpu")
        return time.process_time() + redis["used_cpu_sys"] + redis["used_cpu_user"]

    site.service.streams._unpack.cache_clear()
    before = used()
    page = ok(site.operator.get("/v1/operator/flows", limit=1_000, **period))
    assert page["flows"]
    assert page["next"] is None
    return used() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=60, help="in the smaller period")
    deals = parser.parse_args().deals
    with tempfile.TemporaryDirectory() as scratch, RedisServer(Path(scratch)) as redis:
        site = InProcess(redis.url, Path(scratch, "data"), request_log=False)
        with closing(site.service):
            players, costs = [site.player() for _ in range(30)], []
            periods = {size: play_period(site, players, size) for size in (10 * deals, deals)}
            for size, period in periods.items():
                seconds = min(cpu_seconds(site, period) for _ in range(REPEATS))
                costs.append(seconds / size)
                print(f"{size * TRANSFERS_A_DEAL:,} transfers: {seconds * 1000:.0f} ms of CPU")
    ratio = costs[0] / costs[1]
    within = (
        f"a transfer costs {ratio:.2f} times as much in the larger, from 1/{TARGET} to {TARGET}"
    )
    conclude({within: 1 / TARGET <= ratio <= TARGET})


if __name__ == "__main__":
    main()
