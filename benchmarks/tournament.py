"""How long a large tournament's round takes to be seated and dealt, and what others feel of it."""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from benchmarks.timeouts import lateness, start_table
from tests.support.server import Server
from tests.support.service import open_service
from tests.support.tournaments import Club
from tests.support.waiting import eventually
from zole.instants import parse_instant
from zole_service.app import Settings

SEATED_WITHIN_MS, LATE_BY_MS = 5_000, 250
PER_SECOND, TURN_SECONDS = 20, 6


def measure(club, service, title, begin):
    """`begin` makes a round due. From then on, other tables time out at an even rate."""
    others, start = [], time.monotonic()
    for number in range(PER_SECOND * (TURN_SECONDS - 1)):
        time.sleep(max(0, start + number / PER_SECOND - time.monotonic()))
        others.append(start_table(service, TURN_SECONDS))
    time.sleep(max(0, start + TURN_SECONDS - time.monotonic()))
    after = club.view()["version"]
    begin()
    time.sleep(TURN_SECONDS)

    def events():
        page = club.organiser.get(f"{club.path}/events", after=after).json()["events"]
        return page[-1]["type"] == "round_started" and page

    asked, *_, started = eventually(events, seconds=120, every=1)
    took = parse_instant(started["at"]) - parse_instant(asked["at"])
    tables = [service.tables.load(table["id"]).table for table in started["data"]["tables"]]
    assert all(table.current_deal.hands for table in tables)
    late = [next(lateness(service, table)) for table in others]
    worst = quantiles(late, n=100, method="inclusive")[98]
    print(
        f"{title}: {sum(len(table.seats) for table in tables)} players dealt at {len(tables)} "
        f"tables in {took} ms (target {SEATED_WITHIN_MS}). {len(late)} timeouts meanwhile were "
        f"late by {median(late):.0f} ms at p50, {worst:.0f} at p99 (target {LATE_BY_MS}), "
        f"{max(late)} at most"
    )
    for table in others:
        path = f"/v1/operator/tables/{table}/close"
        club.site.operator.post(path, {"reason": "other", "note": "-"})
    return took <= SEATED_WITHIN_MS and worst <= LATE_BY_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000)
    players = parser.parse_args().players
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch, "data")) as server,
        closing(open_service(Settings(data_dir=server.data_dir))) as service,
    ):
        club = Club(server, players, break_seconds=0)
        server.settle()
        met = measure(club, service, "By lot, on request", club.start)
        club.do("pause")
        club.do("rounds/1/end", {"at_once": True})
        eventually(lambda: all(table["finished"] for table in club.tables(1)), seconds=120, every=1)
        met &= measure(club, service, "By standings, on the clock", lambda: club.do("resume"))
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
