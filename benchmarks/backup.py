"""Time and peak memory of backup and restore at two sizes, and what archiving frees in Redis."""

import argparse
import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import structlog

from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.support.server import ZOLE, zole_environment
from tests.zole_service.features.results.club import play, quick_matched

DEALS_A_TABLE = 24
# Through a small parent, since a child's peak starts from the size of the process that forked it.
_MEASURE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure(*arguments, **settings):
    started = time.monotonic()
    command = [sys.executable, "-c", _MEASURE, *ZOLE, *arguments]
    peak = int(subprocess.check_output(command, env=zole_environment(**settings)))
    mebibytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{time.monotonic() - started:.1f} s and {mebibytes:.0f} MiB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100, help="at the larger size")
    tables = parser.parse_args().tables
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    with tempfile.TemporaryDirectory() as name, RedisServer(name) as redis:
        scratch = Path(name)
        site, made = InProcess(redis.url, scratch / "data"), 0
        store = {"redis_url": redis.url, "data_dir": scratch / "data"}

        def used():
            return sum(redis.client.memory_usage(key, 0) for key in redis.client.scan_iter())

        players = site.players()
        for size in sorted({max(1, tables // 10), tables}):
            for seed in range(made, size):
                table = quick_matched(players, deals=DEALS_A_TABLE, all_pass="galds")
                play(site, table, seed=seed)
                site.run_due()
            made, file = size, scratch / f"{size}.backup"
            print(f"{size * DEALS_A_TABLE} deals")
            print("  backup:", measure("backup", file, **store))
            print("  restore:", measure("restore", file, data_dir=scratch / f"restored-{size}"))
            print(f"  file: {file.stat().st_size / 2**20:.1f} MiB")

        before, deals = used(), tables * DEALS_A_TABLE
        print(f"archive: {measure('audit', 'archive', '--older-than=0', **store)}")
        on_disk = sum(path.stat().st_size for path in scratch.glob("data/archive/*/*"))
        print(f"Redis a deal: {before / deals:.0f} B before, {used() / deals:.0f} B after")
        print(f"Archive files a deal: {on_disk / deals:.0f} B")


if __name__ == "__main__":
    main()
