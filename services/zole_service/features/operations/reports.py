"""Making, reading and closing reports."""

from collections.abc import Iterator

from prometheus_client import Counter

from zole.codec import Json
from zole.instants import format_instant
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.index import Listing
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import first_try, intervention, request_mark
from zole_service.features.operations.justification import LONGEST_NOTE, require_words
from zole_service.features.operations.report_store import Filing, Report, Resolution, Status, about
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import Caller, PlayerId
from zole_service.metrics import REGISTRY
from zole_service.problems import ProblemError, not_found
from zole_service.redis import layout

REPORTS = Counter("zole_reports", "Reports that players have made.", registry=REGISTRY)
LONGEST_REASON = 1_000
MESSAGES_KEPT = 50  # The latest, of each of the two.


def file_report(
    env: OperationsEnv,
    caller: Caller,
    player: PlayerId,
    table: TableId | None,
    reason: str,
    key: IdempotencyKey | None,
) -> Report:
    """Copies what the two said at the table and the player's name, which may all change."""
    id, reporter = key.digest.hex()[:20] if key else layout.new_id(), caller.player_id
    if key is None or env.reports.get(id) is None:
        require_words("reason", reason, LONGEST_REASON)
        if player == reporter:
            raise ProblemError(422, "that_is_you", "You cannot report yourself.")
        if (reported := env.players.get(player)) is None:
            raise not_found("player")
        words = _said_at(env, caller, player, table)
        words[reporter]["reason"], words[player]["name"] = reason, reported.name
        filing = Filing(
            id, env.now(), reporter, player, table, key.fingerprint.hex() if key else None
        )
        if env.reports.add(Report(filing, words)):
            REPORTS.inc()
        for each in words:
            if env.players.get(each) is None:  # Erased while this request was under way.
                env.reports.erase_words(each)
    report = require_report(env, id)
    if key:
        key.recall(bytes.fromhex(report.filing.asked or ""))
    return report


def require_report(env: OperationsEnv, id: str) -> Report:
    if not layout.is_id(id) or (report := env.reports.get(id)) is None:
        raise not_found("report")
    return report


def find_reports(
    env: OperationsEnv, status: Status | None, player: PlayerId | None, after: Listing | None = None
) -> Iterator[Report]:
    found = env.reports.walk(about(player) if player else status or "all", after)
    return (report for report in found if status in (None, _status(report)))


def read_reports(env: OperationsEnv, operator: Actor, reports: list[Report]) -> list[Json]:
    """Reports hold private tables' talk, so showing them is logged."""
    if reports:
        env.log.record(operator, "look_at_reports", reports=[each.filing.id for each in reports])
    return [_in_full(report) for report in reports]


def close_report(
    env: OperationsEnv,
    operator: Actor,
    id: str,
    resolution: Resolution,
    note: str,
    key: IdempotencyKey | None = None,
) -> Json:
    require_words("note", note, LONGEST_NOTE)
    report, action = require_report(env, id), "close_report"
    details = {"report": id, "player": report.filing.player, "resolution": resolution, "note": note}
    marked = details | request_mark(env, id, key)
    if report.closing and not first_try(env, action, marked):
        raise _closed_already()
    with intervention(env, operator, action, marked) as (entry, _):
        closing = {"at": format_instant(entry.at), "by": operator.id, "log_seq": entry.seq}
        env.reports.close(report.filing, closing | {"resolution": resolution, "note": note})
        report = require_report(env, id)
        if report.closing is None or report.closing["log_seq"] != entry.seq:
            raise _closed_already()
    return _in_full(report)


def as_its_reporter_sees_it(report: Report) -> Json:
    filing = report.filing
    return {
        "id": filing.id,
        "at": format_instant(filing.at),
        "player": filing.player,
        "table": filing.table,
        "reason": report.words.get(filing.reporter, {}).get("reason"),
        "status": _status(report),
    }


def _in_full(report: Report) -> Json:
    messages = [message for said in report.words.values() for message in said["messages"]]
    return as_its_reporter_sees_it(report) | {
        "reporter": report.filing.reporter,
        "name": report.words.get(report.filing.player, {}).get("name"),
        "messages": sorted(messages, key=lambda message: message["seq"]),
        "closing": report.closing,
        "expires_at": report.expires_at and format_instant(report.expires_at),
    }


def _said_at(
    env: OperationsEnv, caller: Caller, player: PlayerId, table: TableId | None
) -> dict[PlayerId, Json]:
    """The messages of the reporter and of the player."""
    messages = env.messages.read(env.tables.load_visible(table, caller).id) if table else []
    return {
        each: {"messages": [m.as_json() for m in messages if m.player == each][-MESSAGES_KEPT:]}
        for each in (caller.player_id, player)
    }


def _status(report: Report) -> Status:
    return "closed" if report.closing else "open"


def _closed_already() -> ProblemError:
    return ProblemError(409, "report_closed", "This report has been closed already.")
