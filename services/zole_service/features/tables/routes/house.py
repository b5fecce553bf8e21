"""What the house offers, so that a client's forms can offer only what will be accepted."""

from marshmallow import fields

from zole.codec import Json
from zole_service.features.operators.terms import Organisers
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.schemas.rules import Rake
from zole_service.http.callers import Access
from zole_service.http.fields import Answer, always, list_of, open_enum
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tables", TablesEnv)


class HouseLimits(Answer):
    rake = always(Rake, "That of a staked table that is made now.", null=True)
    stakes = list_of(fields.Integer, "Those offered, besides 0. Null for any.", [1, 5], null=True)
    max_stake = always(fields.Integer, "No stake may be higher.", 1000)
    max_staked_turn_seconds = always(
        fields.Integer, "With a stake, `turn_seconds` must be set and at most this.", 60, null=True
    )
    max_staked_deals = always(
        fields.Integer, "With a stake, `deals` must be set and at most this.", 24, null=True
    )
    guest_stakes = always(fields.Boolean, "Whether guests may stake chips.", True)
    max_entry_fee = always(fields.Integer, "No tournament's fee may be higher.", 10_000)
    organisers = open_enum(Organisers, "Who may create a tournament. Operators always may.")
    paid_organisers = open_enum(Organisers, "Who of those may give it an entry fee.")
    credit_limit = always(fields.Integer, "Null while credit is unlimited.", 0, null=True)


@routes.operation("GET", "/v1/house", Access.PUBLIC, answer=HouseLimits)
def get_house(call: Call[TablesEnv]) -> Json:
    """Get the rake and the house limits"""
    policy, settings = call.env.house.policy(), call.env.settings
    return policy.terms.shown() | {
        "max_stake": settings.max_stake,
        "guest_stakes": settings.guest_stakes,
        "max_entry_fee": settings.max_entry_fee,
        "credit_limit": policy.credit_limit,
    }
