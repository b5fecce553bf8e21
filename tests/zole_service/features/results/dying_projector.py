"""Run as a program: projects a table, and is killed with SIGKILL just after its Nth write."""

import os
import signal
import sys
from itertools import count
from pathlib import Path

from zole_service.app import open_service
from zole_service.features.ratings.store import Ratings
from zole_service.features.results import sheets
from zole_service.features.results.books import Book
from zole_service.features.results.projecting import project_table
from zole_service.settings import Settings


def main(redis_url, data_dir, table, last_write):
    writes = count(1)

    def dying(write):
        def write_and_die(*arguments, **options):
            written = write(*arguments, **options)
            if next(writes) == int(last_write):
                os.kill(os.getpid(), signal.SIGKILL)
            return written

        return write_and_die

    Book.write, Ratings.write = dying(Book.write), dying(Ratings.write)
    sheets.LINES_PER_WRITE = 3
    project_table(open_service(Settings(redis_url=redis_url, data_dir=Path(data_dir))), table)


if __name__ == "__main__":
    main(*sys.argv[1:])
