"""Players report each other. Operators read and close reports, and rename a player."""

from zole.codec import Json
from zole_service.features.operations import reports, sanctions
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.schemas import moderation as schemas
from zole_service.features.players.accounts import present_profile
from zole_service.features.players.schemas import OwnProfile
from zole_service.http.callers import Access, PlayerId
from zole_service.http.operation import Quota
from zole_service.http.paging import cursor_text, page_of
from zole_service.http.routing import Call, Routes
from zole_service.problems import not_found

routes = Routes(__name__, "Moderation", OperationsEnv)

_LOGGED = {503: "operator_log_busy"}


@routes.operation(
    "POST",
    "/v1/reports",
    Access.PLAYER,
    body=schemas.NewReport(),
    answer=schemas.OwnReport,
    status=201,
    idempotent=True,
    quota=Quota("reports", "reports_per_hour", 3600),
    errors={404: "player_not_found table_not_found", 422: "that_is_you"},
)
def report_player(call: Call[OperationsEnv]) -> Json:
    """Report a player

    The operators get it with the player's name and what you both said at the table. The player is
    not told.
    """
    body = call.body
    return reports.as_its_reporter_sees_it(
        reports.file_report(
            call.env, call.caller, body["player"], body.get("table"), body["reason"], call.key
        )
    )


@routes.operation(
    "GET",
    "/v1/operator/reports",
    Access.OPERATOR,
    scope="moderate",
    query=schemas.ReportsQuery(),
    answer=schemas.PlayerReports,
    errors=_LOGGED,
)
def list_reports(call: Call[OperationsEnv]) -> Json:
    """List reports

    A page that has any is logged.
    """
    query = call.query
    found = reports.find_reports(
        call.env, query.get("status"), query.get("player"), query.get("after")
    )
    page = page_of(found, query["limit"], lambda report: cursor_text(report.filing.place))
    return {
        "reports": reports.read_reports(call.env, call.caller.actor, page.items),
        "next": page.next,
    }


@routes.operation(
    "GET",
    "/v1/operator/reports/<report_id>",
    Access.OPERATOR,
    scope="moderate",
    answer=schemas.PlayerReport,
    errors=_LOGGED,
)
def get_report(call: Call[OperationsEnv], report_id: str) -> Json:
    """Read a report

    This is logged.
    """
    report = reports.require_report(call.env, report_id)
    return reports.read_reports(call.env, call.caller.actor, [report])[0]


@routes.operation(
    "POST",
    "/v1/operator/reports/<report_id>/close",
    Access.OPERATOR,
    scope="moderate",
    body=schemas.ReportDecision(),
    answer=schemas.PlayerReport,
    idempotent=True,
    errors=_LOGGED | {409: "report_closed"},
)
def close_report(call: Call[OperationsEnv], report_id: str) -> Json:
    """Close a report

    It does nothing to the player: mute, rename or suspend them for that.
    """
    resolution, note = call.body["resolution"], call.body["note"]
    return reports.close_report(call.env, call.caller.actor, report_id, resolution, note, call.key)


@routes.operation(
    "POST",
    "/v1/operator/players/<player_id>/rename",
    Access.OPERATOR,
    scope="moderate",
    body=schemas.Renaming(),
    answer=OwnProfile,
    idempotent=True,
    errors=_LOGGED | {404: "player_not_found"},
)
def rename_player(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Rename a player

    A search still finds them by the old name. To keep them from changing it back, mute them too.
    """
    env, name = call.env, call.body["name"]
    sanctions.rename(env, call.caller.actor, player_id, name, Justification.of(call.body), call.key)
    if (profile := env.players.profile(player_id)) is None:
        raise not_found("player")
    return present_profile(env.hooks, profile)
