"""The move for a seat whose clock has run out, if its player could have moved until then."""

from zole import Table
from zole.instants import Instant
from zole.timing import timeout_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.automatic_moves import take_turn
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.metrics import TIMEOUT_LATENESS
from zole_service.features.tables.outages import give_time_back
from zole_service.jobs.tasks import task
from zole_service.monitoring.heartbeats import BEAT_MS, Uptime

# To wait for a beat after the deadline would make every timeout late, so one just before will do.
_FRESH_MS = 2 * BEAT_MS


@task("timeouts", "table")
def timeout(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    loaded = env.tables.load(scheduled.id)
    turn, due = loaded.table.turn, timeout_due(loaded.table)
    if turn is None or turn.number != scheduled.seq or due is None:
        return
    if due > loaded.now:
        # A cluster's nodes differ a little in their time, and the lease would make this late.
        env.schedule.release([scheduled], due)
        return
    uptime = env.heartbeats.uptime(after=turn.running_since)
    if uptime.outages:
        loaded = give_time_back(env, TableId(scheduled.id), uptime.outages)
        if (due := timeout_due(loaded.table)) is None or due > loaded.now:
            return

    if _fairly_due(loaded.table, uptime) is None:
        # Ask again soon. Once the silence is an outage, its end will set a new deadline anyway.
        if uptime.last_beat and loaded.now - uptime.last_beat < env.heartbeats.outage_ms:
            env.schedule.release([scheduled], loaded.now + BEAT_MS)
    elif at := take_turn(env, scheduled, lambda t: _fairly_due(t, uptime), lambda _: "timeout"):
        TIMEOUT_LATENESS.observe((at - due) / 1000)


def _fairly_due(table: Table, uptime: Uptime) -> Instant | None:
    """None while the turn is owed time, or no API process is known to have outlived its clock."""
    turn, due = table.turn, timeout_due(table)
    if turn is None or turn.deadline is None or uptime.last_beat is None:
        return due
    owed = any(
        turn.running_since < until and since < turn.deadline for since, until in uptime.outages
    )
    return None if owed or uptime.last_beat < turn.deadline - _FRESH_MS else due
