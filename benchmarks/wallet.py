"""Whether reading or changing a wallet costs the same after 100,000 transfers as after 1,000."""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.targets import conclude
from tests.support.chips import pay
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.transfers import PAYMENTS, Transfer, wallet_of

TARGET = 1.5
REPEATS = 200


def wallet_with(site, transfers):
    player = site.player()
    deposits = ([Make(Transfer("deposit", 5, PAYMENTS, str(n)))] for n in range(transfers))
    site.service.bookkeeper.make_in_order(wallet_of(player.id), deposits)
    return player


def seconds(site, request, player, cold):
    if cold:
        site.service.accounts._cache.clear()
    started = time.perf_counter()
    request(player).raise_for_status()
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transfers", type=int, default=100_000)
    many, worst = parser.parse_args().transfers, 0
    with tempfile.TemporaryDirectory() as scratch, RedisServer(Path(scratch)) as redis:
        site = InProcess(redis.url, Path(scratch, "data"), credit_limit=0, request_log=False)
        requests = {
            "A deposit": lambda player: pay(site, player, 5),
            "The balance": lambda player: player.get("/v1/players/me/balance"),
            "A ledger page": lambda player: player.get("/v1/players/me/ledger"),
        }
        with closing(site.service):
            players = wallet_with(site, 1_000), wallet_with(site, many)
            for name, request in requests.items():
                for cold in (False, True):
                    # In turn, so that both meet the same noise.
                    times = [
                        [seconds(site, request, player, cold) for player in players]
                        for _ in range(REPEATS)
                    ]
                    small, large = map(median, zip(*times, strict=True))
                    worst = max(worst, large / small)
                    print(
                        f"{name}, {'cold' if cold else 'warm'}: {small * 1000:.2f} ms at 1,000, "
                        f"{large * 1000:.2f} ms at {many:,}, ratio {large / small:.2f}"
                    )
    conclude({f"the worst ratio is {worst:.2f}, of at most {TARGET}": worst <= TARGET})


if __name__ == "__main__":
    main()
