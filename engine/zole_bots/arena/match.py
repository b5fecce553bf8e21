"""A match of duplicate deals, spread over processes, and its figures."""

import multiprocessing
import signal
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from statistics import fmean
from typing import Any

import zole
from zole_bots.arena.duplicate import Outcome, Pairing
from zole_bots.arena.entrants import BotError, Entrant
from zole_bots.intervals import Mean


def play_match(
    a: str,
    b: str,
    *,
    deals: int,
    seed: int = 0,
    processes: int = 1,
    samples: int | None = None,
    rules: Mapping[str, Any] | None = None,
    on_deal: Callable[[], None] | None = None,
) -> dict[str, Any]:
    """A's points a deal against two of B. The figures do not depend on `processes`.

    `a` and `b` are levels or `module:function`, and `rules` are options of `zole.Rules.of`.
    """
    if deals < 1 or processes < 1:
        raise ValueError("A match needs at least one deal and one process.")
    pairing = Pairing(Entrant(a, samples), Entrant(b, samples), seed, dict(rules or {}))
    zole.Rules.of(**pairing.rules)
    pairing.a.check()
    pairing.b.check()
    played = []
    for outcomes in _play(pairing, deals, min(processes, deals)):
        played.append(outcomes)
        if on_deal is not None:
            on_deal()
    return {"a": a, "b": b, "deals": deals, "seed": seed} | _figures(played)


def _play(pairing: Pairing, deals: int, processes: int) -> Iterator[list[Outcome]]:
    if processes == 1:
        yield from map(pairing.play, range(deals))
        return
    # The parent alone answers Ctrl-C, by cancelling the deals that have not begun.
    pool = ProcessPoolExecutor(
        processes,
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield from pool.map(pairing.play, range(deals))
    except BrokenProcessPool as error:
        raise BotError("A process that was playing deals died before it finished.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _figures(played: list[list[Outcome]]) -> dict[str, Any]:
    # The three playings of a deal share its cards, so together they are one observation.
    overall = Mean.of(fmean(outcome.points for outcome in outcomes) for outcomes in played)
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for outcomes in played:
        for contract, role, points in outcomes:
            groups[contract, role].append(points)
    split = [
        {
            "contract": contract,
            "role": role,
            "played": len(points),
            "mean_points": round(fmean(points), 4),
            "points_per_deal": round(sum(points) / (3 * len(played)), 4),
        }
        for (contract, role), points in sorted(groups.items())
    ]
    margin = overall.margin()
    return {
        "points_per_deal": round(overall.value, 4),
        "ci95": None if margin is None else round(margin, 4),
        "split": split,
    }
