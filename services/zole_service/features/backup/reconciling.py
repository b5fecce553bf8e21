"""After a restore: repeating what a saved feed has and the store lacks. It reopens withdrawals."""

from collections.abc import Iterator

from zole.instants import parse_instant
from zole.terms import Actor
from zole_service.features.backup.saved_feed import lost_entries
from zole_service.features.house.repository import House, StoreReconciled
from zole_service.features.interventions.justification import Justification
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
    loss = next((each for each in reversed(breaks) if each.reason == "restore"), breaks[-1])
    made = [parse_instant(entry.details["made_at"]) for entry in log.entries(action="restore")]
    return lost_entries(feed, register, loss, made[-1] if made else 0)
