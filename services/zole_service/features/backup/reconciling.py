"""After a restore: repeating what a saved feed has and the store lacks. It reopens withdrawals."""

from collections.abc import Iterator

from zole.instants import format_instant, parse_instant
from zole.terms import Actor
from zole_service.features.backup.saved_feed import BadFeedError, lost_entries
from zole_service.features.operations.justification import Justification
from zole_service.features.operators.house import House, StoreReconciled
from zole_service.features.operators.log import OperatorLog
from zole_service.features.register.entries import Entry
from zole_service.features.register.register import Register
from zole_service.hooks import Hooks
from zole_service.lifecycle import RECONCILE, RECONCILE_PEOPLE, Rebuilt
from zole_service.parts import Parts
from zole_service.problems import StartupError


def reconcile(parts: Parts, operator: Actor, feed: Iterator[Entry] | None, note: str) -> Rebuilt:
    """With no `feed`, the operator says that nothing was lost. It is safe to repeat.

    Withdrawals open again only if the report names no failure.
    """
    why, log, hooks = Justification("fault", note), parts.get(OperatorLog), parts.get(Hooks)
    lost = _find_lost(parts.get(Register), log, feed)
    told = {"nothing_lost": True} if feed is None else {"lost_entries": len(lost)}
    log.record(operator, "reconcile", **told, **why.details())
    report = Rebuilt()
    report.counts["lost_entries"] = len(lost)
    for repeat in (*hooks.of(RECONCILE), *hooks.of(RECONCILE_PEOPLE)):
        repeat(lost, operator, note, report)
    if not report.damaged:
        parts.get(House).record(operator, StoreReconciled())
    return report


def _find_lost(register: Register, log: OperatorLog, feed: Iterator[Entry] | None) -> list[Entry]:
    """A failover that dropped entries is reconciled like a restore."""
    if not (breaks := register.head().breaks):
        raise StartupError(
            "This store has not been restored, and has lost nothing. Give the --data-dir and the "
            "--redis-url of the restored one."
        )
    if feed is None:
        return []
    losses = [each for each in breaks if each.reason == "restore"] or [breaks[-1]]
    restores = list(log.entries(action="restore"))
    backed_up_at = parse_instant(restores[-1].details["made_at"]) if restores else 0
    lost = lost_entries(feed, register, losses[-1], backed_up_at)
    # An earlier release's restore has no `format`, and awaited nothing.
    reconciled = max((entry.seq for entry in log.entries(action="reconcile")), default=0)
    waiting = sum(each.seq > reconciled and "format" in each.details for each in restores)
    for earlier in losses[len(losses) - waiting : -1]:
        if not any(entry["index"] == earlier.kept for entry in lost):
            raise BadFeedError(
                f"it lacks what was lost at the restore of {format_instant(earlier.booked_at)}, "
                "which was never reconciled. Put the feed from before that in front of it. If "
                "nothing was lost then, say so with --nothing-lost, and run this again"
            )
    return lost
