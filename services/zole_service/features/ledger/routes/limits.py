"""The limits that players set on themselves."""

from typing import Any, get_args

from marshmallow import Schema, fields

from zole.codec import Json
from zole.rules import MOST_CHIPS
from zole_service.features.ledger.deciding import ChangeLimits
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.limit_views import present_limits
from zole_service.features.ledger.limits import Period
from zole_service.features.ledger.routes.wallets import OWN_ACCOUNT_ERRORS, find_player
from zole_service.features.ledger.stopping import stop_forbidden_play
from zole_service.features.ledger.transfers import wallet_of
from zole_service.http.callers import Access, PlayerId
from zole_service.http.fields import (
    Answer,
    QueryTime,
    about,
    always,
    list_of,
    one_of,
    open_enum,
    time,
    whole,
)
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Chips", LedgerEnv)


def _most(verb: str) -> Any:
    description = f"The most chips to {verb} in a period. Null lifts the limit."
    return whole(0, MOST_CHIPS, description, 500, allow_none=True)


def _period() -> Any:
    return one_of(get_args(Period), "In UTC, and a week is from Monday. At first it is `day`.")


class NewLimits(Schema):
    excluded_until = QueryTime(
        allow_none=True,
        metadata=about(
            "Stake and deposit nothing until then, which is at least 24 hours ahead.",
            "2031-01-01T00:00:00Z",
        ),
    )
    loss_limit = _most("lose")
    loss_period = _period()
    deposit_limit = _most("deposit")
    deposit_period = _period()


class PendingLimit(Answer):
    limit = open_enum(["loss_limit", "deposit_limit"], "Which one changes.")
    chips = always(fields.Integer, "Null if it is lifted.", 800, null=True)
    period = open_enum(Period, "Null if it is lifted.", null=True)
    starts = time("When it replaces the one in force.")
    starts.data_key = "from"


class OwnLimits(Answer):
    excluded_until = time("Null unless an exclusion is in force.", null=True)
    loss_limit = always(fields.Integer, "The one in force.", 500, null=True)
    loss_period = open_enum(Period, "Its period.", null=True)
    loss_used = always(
        fields.Integer, "The period's net loss, and what is brought to open tables.", 200, null=True
    )
    deposit_limit = always(fields.Integer, "The one in force.", 1000, null=True)
    deposit_period = open_enum(Period, "Its period.", null=True)
    deposit_used = always(fields.Integer, "The period's deposits.", 300, null=True)
    pending = list_of(PendingLimit, "Looser limits that are waiting.")


@routes.operation(
    "GET",
    "/v1/players/<player_id>/limits",
    Access.SIGNED_IN,
    scope=("read", "chips", "moderate"),
    answer=OwnLimits,
    errors=OWN_ACCOUNT_ERRORS,
)
def get_limits(call: Call[LedgerEnv], player_id: PlayerId) -> Json:
    """Get a player's own limits

    For the player and operators. `me` stands for your own id.
    """
    return present_limits(call.env.accounts, find_player(call, player_id))


@routes.operation(
    "PUT",
    "/v1/players/me/limits",
    Access.PLAYER,
    body=NewLimits(),
    answer=OwnLimits,
    quota=Quota("changes of your limits", "limit_changes_per_hour", 3600),
    errors={409: "exclusion_in_force", 503: "wallet_busy table_busy tournament_busy"},
)
def set_my_limits(call: Call[LedgerEnv]) -> Json:
    """Exclude yourself, or limit your losses and deposits

    What you leave out stays as it is. A tighter limit applies at once, and a looser one after 24
    hours. Nobody can shorten an exclusion. A staked table that your limits no longer allow ends
    after the deal in hand.
    """
    env, player = call.env, call.caller.player_id
    env.accounts.take(wallet_of(player), lambda _: [ChangeLimits(call.body)], call.caller.actor)
    stop_forbidden_play(env, player)
    return present_limits(env.accounts, player)
