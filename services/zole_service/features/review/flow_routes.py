"""The flows of chips between players, for operators."""

from marshmallow import fields

from zole.codec import Json
from zole_service.features.review.flows import CAVEAT, TABLES_SHOWN, FlowsEnv, flows_page
from zole_service.http.callers import Access
from zole_service.http.fields import EXAMPLE_ID, Answer, always, list_of, some_id
from zole_service.http.paging import next_number, page_size, skipped
from zole_service.http.periods import PeriodQuery
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Reviews", FlowsEnv)


class FlowsQuery(PeriodQuery):
    player = some_id("Only flows from or to this player.")
    after = skipped("The `next` of the page before.")
    limit = page_size(100, 1_000)


class Flow(Answer):
    class Meta(Answer.Meta):
        include = {  # noqa: RUF012 - `from` cannot be an attribute's name
            "from": always(fields.String, "The payer: the player who lost more.", EXAMPLE_ID)
        }

    to = always(fields.String, "The payee.", EXAMPLE_ID)
    from_name = always(fields.String, "Null once erased.", "Anna", null=True)
    to_name = always(fields.String, "Null once erased.", "Jānis", null=True)
    chips = always(fields.Integer, "Net, before the rake. 0 only if it is suspicious.", 32_000)
    suspicious = always(fields.Boolean, "Whether it looks like chip dumping.", True)
    reason = always(
        fields.String,
        "Why it does, in English.",
        "The payer conceded 40 of their 40 deals together, against 2% of deals with other players.",
        null=True,
    )
    table_count = always(fields.Integer, "How many staked tables the two shared.", 1)
    tables = list_of(
        fields.String, f"Up to {TABLES_SHOWN} of them, the payer's worst first.", [EXAMPLE_ID]
    )
    deals = always(fields.Integer, "The deals that were finished there in the period.", 40)
    conceded = always(fields.Integer, "Those that one of the two conceded.", 40)
    left = always(fields.Integer, "Those by whose end one of the two had left.", 0)
    timed_out = always(fields.Integer, "Those in which one of the two timed out or was away.", 0)


class Flows(Answer):
    flows = list_of(Flow, "The suspicious ones and then the others, each largest first.")
    next = next_number()
    unreadable_tables = list_of(
        fields.String, "Their chips are counted, but their deals are not judged.", [EXAMPLE_ID]
    )
    caveat = always(fields.String, "Show it with the findings.", CAVEAT)


@routes.operation(
    "GET",
    "/v1/operator/flows",
    Access.OPERATOR,
    scope=("read", "chips"),
    query=FlowsQuery(),
    answer=Flows,
    errors={404: "player_not_found", 503: "register_damaged"},
)
def get_flows(call: Call[FlowsEnv]) -> Json:
    """List the net chips between each two players

    Flows that look like chip dumping come first, with the reason. That is a reason to look, and
    not proof. A request takes time in proportion to the period's deals.
    """
    query = call.query
    since, until, player = map(query.get, ("since", "until", "player"))
    return flows_page(call.env, since, until, player, after=query["after"], limit=query["limit"])
