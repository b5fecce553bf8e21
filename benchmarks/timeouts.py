"""How late timeouts are among many live tables, and again with expert bots saturating a worker."""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from benchmarks.targets import conclude
from tests.support import layout
from tests.support.clients import QUICK
from tests.support.server import Server
from tests.support.service import open_service
from zole import Actor, Rules
from zole.commands import CreateTable, Join
from zole.events import TurnStarted, TurnTimedOut
from zole_service.app import Settings
from zole_service.features.tables.aggregate import CommandRequest

PER_SECOND, TURN_SECONDS, ROUNDS, EXPERT_TABLES = 20, 6, 2, 20
MOST_LATE_MS = 250


def start_table(service, turn_seconds):
    first, *others = (Actor("player", layout.new_id()) for _ in range(3))
    create = CommandRequest(CreateTable(Rules.of(turn_seconds=turn_seconds)), first)
    table = service.tables.create(lambda _: create).id
    for other in others:
        service.tables.change(table, lambda _, by=other: CommandRequest(Join(), by))
    return table


def lateness(service, table):
    for commit in service.streams.commits(table, service.tables.load(table).head.seq):
        for _, event in commit.events():
            if isinstance(event, TurnStarted):
                deadline = event.deadline
            elif isinstance(event, TurnTimedOut) and event.number <= ROUNDS:
                yield commit.head.at - deadline


def measure(server, service, title):
    """Nobody moves at these tables, so each times out once a turn, and they are evenly spread."""
    tables, start = [], time.monotonic()
    for number in range(PER_SECOND * TURN_SECONDS):
        time.sleep(max(0, start + number / PER_SECOND - time.monotonic()))
        tables.append(start_table(service, TURN_SECONDS))
    time.sleep(ROUNDS * TURN_SECONDS + 2)
    late = [ms for table in tables for ms in lateness(service, table)]
    early, due = sum(ms < 0 for ms in late), len(tables) * ROUNDS
    p99 = quantiles(late, n=100, method="inclusive")[98]
    print(f"{title}: late by {median(late):.0f} ms at p50, {p99:.0f} at p99, {max(late)} at most")
    for table in tables:
        server.operator.post(f"/v1/operator/tables/{table}/close", {"reason": "other", "note": "-"})
    return {
        f"{title}: {len(late)} of {due} timeouts came, {early} early": len(late) == due
        and not early,
        f"{title}: {p99:.0f} ms late at p99, of at most {MOST_LATE_MS}": p99 <= MOST_LATE_MS,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10_000)
    tables = parser.parse_args().tables
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch, "data")) as server,
        closing(open_service(Settings(data_dir=server.data_dir))) as service,
    ):
        server.settle()
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: start_table(service, 3_600), range(tables)))
        targets = measure(server, service, f"{tables} live tables")

        rules = QUICK | {"deals": 10_000}
        experts = [
            server.operator.create(bots=["expert"] * 3, rules=rules) for _ in range(EXPERT_TABLES)
        ]
        targets |= measure(server, service, f"and {EXPERT_TABLES} tables of experts")
        turns = sum(service.tables.load(table).table.turns_started for table in experts)
        print(f"The experts made {turns} moves meanwhile.")
    conclude(targets)


if __name__ == "__main__":
    main()
