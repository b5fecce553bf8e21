"""Reviews, which workers make: 202 while one is being made, and then 200."""

from flask import Response

from zole.codec import Json
from zole_service.features.review.env import QueuedReviewEnv
from zole_service.features.review.report import ask_for_report, top_of_report
from zole_service.features.review.sample import ReportScope
from zole_service.features.review.schemas import (
    BeingMade,
    DealReview,
    GiveawayQuery,
    GiveawayReport,
)
from zole_service.features.review.tasks import ask_for_review
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.http.answers import json_response
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Reviews", QueuedReviewEnv)

_ACCEPTED = {
    "responses": {
        "202": {
            "description": "It is being made. Send the same request again.",
            "content": {"application/json": {"schema": BeingMade}},
        }
    }
}


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/deals/<int:number>/review",
    Access.VIEWER,
    query=ShareQuery(),
    answer=DealReview,
    costly=True,
    errors={
        404: "deal_not_found",
        409: "deal_not_finished deal_voided",
        503: "archive_unavailable",
    },
    doc=_ACCEPTED,
)
def get_deal_review(call: Call[QueuedReviewEnv], table_id: TableId, number: int) -> Json | Response:
    """Review a finished deal

    For each card, the best play with every hand open, and what the played one cost.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    return ask_for_review(call.env, loaded, number) or _pending()


@routes.operation(
    "GET",
    "/v1/operator/giveaways",
    Access.OPERATOR,
    scope=("read", "moderate"),
    query=GiveawayQuery(),
    answer=GiveawayReport,
    doc=_ACCEPTED,
)
def get_giveaways(call: Call[QueuedReviewEnv]) -> Json | Response:
    """Report who gave payments away, and to whom

    It points at collusion and proves none. Only tables that count toward balances are read.
    """
    query = call.query
    scope = ReportScope(query.get("player"), query.get("since"), query.get("until"), query["deals"])
    report, deals = ask_for_report(call.env, scope)
    if report is None:
        return _pending(deals=deals)
    return top_of_report(call.env, report, query["limit"])


def _pending(**progress: int) -> Response:
    response = json_response({"status": "pending", **progress}, 202)
    response.headers["Retry-After"] = "1"
    return response
