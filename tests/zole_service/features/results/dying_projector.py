"""Run as a program: runs the followers, and is killed with SIGKILL just after its Nth write."""

import os
import signal
import sys
from itertools import count
from pathlib import Path

from zole_service.app import Settings
from zole_service.features.results import player_totals, sheets
from zole_service.features.results.ratings.store import Ratings
from zole_service.features.results.sealed_hash import SealedHash
from zole_service.jobs.following import Dispatcher
from zole_service.service import open_service


def main(redis_url, data_dir, last_write):
    writes = count(1)

    def dying(write):
        def write_and_die(*arguments, **options):
            written = write(*arguments, **options)
            if next(writes) == int(last_write):
                os.kill(os.getpid(), signal.SIGKILL)
            return written

        return write_and_die

    SealedHash.write, Ratings.write = dying(SealedHash.write), dying(Ratings.write)
    # One account at a time, as on a cluster, so that it can die between two of them.
    write_one = dying(player_totals.write_all)
    player_totals.write_all = lambda client, all: [write_one(client, [x])[0] for x in all]
    sheets.LINES_PER_WRITE = 3
    service = open_service(Settings(redis_url=redis_url, data_dir=Path(data_dir)))
    while service.get(Dispatcher).dispatch():
        pass


if __name__ == "__main__":
    main(*sys.argv[1:])
