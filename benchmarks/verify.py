"""`zole audit verify` on one core and on two: events a second, and peak memory.

One core gets a long table, and one ten times as long. Then both get a file of many tables.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import orjson

from zole import Actor, Command, Rules, Seed, legal_actions, parse_move
from zole.commands import SEEDS_PER_COMMAND, CreateTable, Join
from zole.deciding import carry_out
from zole.shuffle import entropy_digest
from zole_service.eventstore.envelope import Head, make_commit
from zole_service.eventstore.keyring import SigningKey
from zole_service.features.tables.event_format import TABLE_EVENTS
from zole_service.redis.layout import new_id

TARGET_EVENTS_A_SECOND = 15_000
TARGET_ON_TWO_CORES = 1.7
FLAT_MEMORY = 1.10
# Run from a bare interpreter: a child's peak memory starts at that of the process it came from.
_MEASURE = """
import json, os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(json.dumps([status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss]))
"""


def history(deals, key, table_id=None):
    """The export of a staked table where three people move at random, sending entropy with bids."""
    chance, table_id = random.Random(deals), table_id or new_id()
    players = [Actor("player", new_id()) for _ in range(3)]
    opening = [CreateTable(Rules.of(stake=5, melnais=False, deals=deals)), Join(), Join()]
    table, head, at = None, Head(), 1_800_000_000_000
    while table is None or table.status != "closed":
        if opening:
            by, action, bidding = players[-len(opening)], opening.pop(0), True
        else:
            seat, bidding = table.turn.seat, table.deal.phase == "bidding"
            moves = [move for move in legal_actions(table, seat) if move["type"] != "concede"]
            by, action = players[seat], parse_move(chance.choice(moves))
        at += chance.randrange(500, 5000)
        seeds = tuple(Seed.of(chance.randbytes(32)) for _ in range(SEEDS_PER_COMMAND))
        entropy = entropy_digest(str(at)) if bidding else None
        draft = carry_out(table, Command(action, by, at, seeds, entropy))
        commit = make_commit(TABLE_EVENTS, table_id, head, at, by, draft.events, key)
        table, head = draft.table, commit.head
        for record in commit.records():
            yield orjson.dumps(record.line(unseal=True), option=orjson.OPT_APPEND_NEWLINE)


def measure(deals, folder):
    """Events, CPU seconds and peak MiB of the whole command, its start included."""
    key, path = SigningKey(os.urandom(32).hex()), folder / f"{deals}.ndjson"
    with path.open("wb") as file:
        file.writelines(history(deals, key))
    verify = ["-m", "zole_service", "audit", "verify", path, "--public-key", key.public_key]
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *verify, "--json"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    report, _, (status, seconds, peak) = map(json.loads, output.splitlines())
    if status or report["deals"] != deals:
        raise SystemExit(f"The history was not proved: {report}")
    return report["events"], seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def speed_ups(tables, folder, rounds=5):
    """How many times as quickly, by the clock, two processes verify tables of 24 deals as one."""
    key, path = SigningKey(os.urandom(32).hex()), folder / "many.ndjson"
    with path.open("wb") as file:
        for _ in range(tables):
            file.writelines(history(24, key))
    verify = [sys.executable, "-m", "zole_service", "audit", "verify", path]

    def seconds(processes):
        started, flags = (
            time.monotonic(),
            ["--public-key", key.public_key, "--processes", processes],
        )
        subprocess.run(verify + flags, check=True, stdout=subprocess.DEVNULL)
        return time.monotonic() - started

    return [seconds("1") / seconds("2") for _ in range(rounds)]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verify", description=__doc__)
    parser.add_argument("--deals", type=int, default=800, help="of the shorter table, up to 1000")
    parser.add_argument("--tables", type=int, default=200, help="in the file for two cores")
    flags = parser.parse_args()
    deals = flags.deals
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for length in (deals, 10 * deals):
            events, seconds, peak = measure(length, Path(folder))
            peaks.append(peak)
            print(
                f"{length:,} deals, {events:,} events: {seconds:.2f} s of CPU, "
                f"{events / seconds:,.0f} events a second, peak memory {peak:.1f} MiB"
            )
        gains = speed_ups(flags.tables, Path(folder))
    growth, gain = peaks[1] / peaks[0], median(gains)
    passed = events / seconds >= TARGET_EVENTS_A_SECOND and growth <= FLAT_MEMORY
    passed &= gain >= TARGET_ON_TWO_CORES
    print(
        f"{flags.tables} tables on two cores: {gain:.2f} times as quick as on one "
        f"(rounds from {min(gains):.2f} to {max(gains):.2f})."
    )
    print(f"Memory at ten times the size: {growth:.2f} times.")
    print(
        f"{'Passed' if passed else 'FAILED'}: the longer table needs {TARGET_EVENTS_A_SECOND:,} "
        f"events a second, and at most {FLAT_MEMORY} times the memory. "
        f"Two cores need {TARGET_ON_TWO_CORES} times the speed."
    )
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
