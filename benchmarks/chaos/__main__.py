"""`python -m benchmarks.chaos`: exits with 1 if a move was lost or doubled, or a table stuck."""

import argparse
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.chaos import faults
from benchmarks.chaos.run import run
from benchmarks.chaos.stage import Stage
from tests.support.endpoint import Endpoint
from tests.support.redis_groups import Sentinelled

_KINDS = {
    "server": faults.ON_A_SERVER,
    "cluster": faults.ON_A_CLUSTER,
    "sentinel": faults.ON_SENTINEL,
    "endpoint": faults.ON_AN_ENDPOINT,
}
_PAIRS = {"sentinel": Sentinelled, "endpoint": Endpoint}
_NAMED = {fault.__name__: fault for kinds in _KINDS.values() for fault in kinds}


def main():
    flags = _flags()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unwinding ends the processes.
    folder, started = Path(tempfile.mkdtemp(prefix="zole-chaos-")), time.monotonic()
    print(f"Seed {flags.seed}. Data and logs are in {folder}, and stay there on a failure.")
    stores = [flags.store] if flags.store else list(_KINDS)
    outcomes = [_run_on(store, folder / store, flags, len(stores)) for store in stores]

    found = Counter(kind for outcome in outcomes for kind, _ in outcome.verdict.findings)
    print(
        f"\n{sum(outcome.faults.total() for outcome in outcomes)} faults, "
        f"{sum(outcome.testimony.moves for outcome in outcomes):,} acknowledged moves, "
        f"{sum(outcome.verdict.tables for outcome in outcomes):,} tables, "
        f"{time.monotonic() - started:.0f} s. Findings: "
        + ", ".join(f"{found[k]} {k}" for k in ("lost", "twice", "stuck", "unsound", "surprise"))
    )
    if found:
        sys.exit(1)
    shutil.rmtree(folder)


def _run_on(store, folder, flags, shares):
    print(f"\nStore: {store}", flush=True)
    kinds = [fault for fault in _KINDS[store] if fault.__name__ in (flags.only or _NAMED)]
    if not kinds:
        sys.exit(f"None of those faults can strike the {store}. Choose another --store.")
    strikes = faults.schedule(kinds, -(-flags.faults // shares), Random(flags.seed))
    with Stage(folder, store == "cluster", flags.replicas, _PAIRS.get(store)) as stage:
        moves = -(-flags.moves // shares)
        outcome = run(stage, strikes, moves, flags.seed, report=lambda x: print(x, flush=True))
    events = outcome.verdict.events
    print("Faults:", dict(sorted(outcome.faults.items())))
    whole = sum(backup.succeeded for backup in stage.backups)
    print(f"Backups: {whole} restored and compared, {len(stage.backups) - whole} said they failed.")
    print("Answers:", dict(outcome.testimony.answers))
    print(f"Timeouts: {events['turn_timed_out']}. Turns extended: {events['turn_extended']}.")
    print(f"Deals in the feed: {outcome.verdict.deals_fed}.", end=" ")
    print("The watcher saw:", dict(outcome.verdict.watched))
    for kind, detail in outcome.verdict.findings[:20]:
        print(f"  {kind}: {detail}")
    return outcome


def _flags():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--moves", type=int, default=100_000, help="at least this many")
    parser.add_argument("--seed", type=int, default=1, help="fixes the faults, not their timing")
    parser.add_argument("--store", choices=_KINDS, help="without it, the run is shared among them")
    parser.add_argument("--only", choices=_NAMED, action="append", help="just this fault")
    parser.add_argument(
        "--replicas",
        type=int,
        choices=(0, 1),
        help="the service's flag: with 0, failovers lose moves",
    )
    return parser.parse_args()


if __name__ == "__main__":
    main()
