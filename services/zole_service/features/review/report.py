"""The report on payments given away.

Reviews share a worker with the bots that think, so a job works for a moment, saves its place and
enqueues the next. A command does the same walk in one go.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import zole_bots
from zole.codec import Json
from zole.instants import format_instant
from zole_service.eventstore.envelope import digest
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.review.env import QueuedReviewEnv, ReviewEnv
from zole_service.features.review.sample import Place, ReportScope, walk

REPORT_PREFIX = "report-"
SLICE_SECONDS = 0.25
_KEEP_SECONDS = 600


def ask_for_report(env: QueuedReviewEnv, scope: ReportScope) -> tuple[Json | None, int]:
    """The report if it is ready, and the deals so far. Otherwise a worker is making it."""
    reviews, name = env.reviews, REPORT_PREFIX + digest(list(scope))[:20]
    state = reviews.get(name)
    if state and state["report"]:
        return state["report"], Place(*state["place"]).deals
    if reviews.claim(name):
        if state is None:
            reviews.drop_parts(name)
            _save(env, name, scope, Place(), None)
        _enqueue(env, name)
    return None, Place(*state["place"]).deals if state else 0


def work_on_report(env: QueuedReviewEnv, name: str) -> None:
    reviews = env.reviews
    if (state := reviews.get(name)) is None or state["report"]:
        return
    scope, place = ReportScope(*state["scope"]), Place(*state["place"])
    stop = time.monotonic() + SLICE_SECONDS
    for place, deal, seated in walk(env, scope, place):  # noqa: B020
        if deal is not None:
            part = zole_bots.review_deal(deal.result), seated
            reviews.add_part(name, f"{deal.table}-{deal.seq}", part)
        if time.monotonic() >= stop:
            if reviews.get(name) == state:  # Or a second job has overtaken this one.
                _save(env, name, scope, place, None)
                reviews.renew_claim(name)
                _enqueue(env, name)
            return
    report = _sum_up(reviews.parts(name)) | _sample(env, scope, place)
    if reviews.get(name) == state:
        _save(env, name, scope, place, report)
        reviews.drop_parts(name)
        reviews.release(name)


def make_report(env: ReviewEnv, scope: ReportScope, progress: Callable[[], object]) -> Json:
    place = Place()

    def reviewed() -> Iterator[tuple[Json, Any]]:
        nonlocal place
        seen = set()  # A table that closes during the walk is met twice.
        for step in walk(env, scope, place):
            place = step.place
            if step.deal is not None and step.deal[:2] not in seen:
                seen.add(step.deal[:2])
                yield zole_bots.review_deal(step.deal.result), step.seated
                progress()

    return _sum_up(reviewed()) | _sample(env, scope, place)


def top_of_report(env: ReviewEnv, report: Json, rows: int) -> Json:
    """The first rows of each list, with the players' names."""
    players, pairs = report["players"][:rows], report["pairs"][:rows]
    ids = [row["player"] for row in players]
    ids += [pair[side] for pair in pairs for side in ("giver", "receiver")]
    names = env.players.names(ids)
    return report | {
        "player_count": len(report["players"]),
        "pair_count": len(report["pairs"]),
        "players": [row | {"name": names[row["player"]]} for row in players],
        "pairs": [
            pair | {"giver_name": names[pair["giver"]], "receiver_name": names[pair["receiver"]]}
            for pair in pairs
        ],
    }


def _sum_up(parts: Iterable[tuple[Json, Any]]) -> Json:
    report = zole_bots.CollusionReport()
    for review, seated in parts:
        report.add(review, seated)
    return report.summary()


def _sample(env: ReviewEnv, scope: ReportScope, place: Place) -> Json:
    return {
        "made_at": format_instant(env.now()),
        "limit_reached": place.deals >= scope.deals,
        "unreadable_tables": place.unreadable,
    }


def _save(
    env: QueuedReviewEnv, name: str, scope: ReportScope, place: Place, report: Json | None
) -> None:
    state = {"scope": list(scope), "place": list(place), "report": report}
    env.reviews.put(name, state, _KEEP_SECONDS)


def _enqueue(env: QueuedReviewEnv, name: str) -> None:
    env.queues.enqueue([ScheduledTask(name, "review", 0, 1)])
