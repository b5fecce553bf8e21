"""The lobby's filters and changes, quick match, rematches, invitations and previews."""

from typing import get_args

from marshmallow import Schema, fields

from zole import terms
from zole.rules import CHOICES, RANGES
from zole_bots import LEVELS
from zole_service.features.tables.schemas.rules import RuleOptions
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.features.tables.schemas.views import ListedTable
from zole_service.http.describing import Components, PathParameter
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    Flag,
    about,
    always,
    entropy,
    entropy_chain,
    list_of,
    one_of,
    open_enum,
    some_id,
    time,
    whole,
)
from zole_service.http.paging import PageQuery, number


class LobbyQuery(PageQuery):
    status = one_of(get_args(terms.Status), "Only `waiting` can be joined.", load_default="waiting")
    seats = number(3, 5, "Only tables of this size.")
    bots = fields.Boolean(metadata=about("Only tables with a bot, or only those with none."))
    all_pass = one_of(CHOICES["all_pass"], "Only tables with this rule.")
    cut = one_of(CHOICES["cut"], "Only tables with this rule.")
    mazais = fields.Boolean(metadata=about("Only tables with mazais, or only those without."))
    melnais = fields.Boolean(metadata=about("Only tables with melnais, or only those without."))
    deals = number(*RANGES["deals"], "Only tables of this length.")
    turn_seconds = number(*RANGES["turn_seconds"], "Only tables with this clock.")
    stake = number(*RANGES["stake"], "Only tables with exactly this stake.")
    min_stake = number(*RANGES["stake"], "Only tables with this stake or more.")
    max_stake = number(*RANGES["stake"], "Only tables with this stake or less.")


class RematchOffer(Answer):
    table = always(ListedTable, "The rematch: `waiting` while on offer. Null if none.", null=True)


class QuickMatch(Schema):
    seats = whole(3, 5, "The table's size.", 3, load_default=3)
    rules = fields.Nested(RuleOptions)
    bots_after_seconds = whole(
        0,
        3600,
        "After this wait, bots take the empty seats. Without it, you wait for people.",
        30,
        load_default=None,
    )
    bot_level = one_of(LEVELS, "The level of those bots.", load_default="medium")
    entropy = entropy()
    entropy_chain = entropy_chain()


class Rematch(Schema):
    entropy = entropy()
    entropy_chain = entropy_chain()


class LobbyStreamQuery(Schema):
    after = number(0, 10**18, "The last `seq` that you have. Without it, only new changes come.")
    ticket = fields.String(metadata=about("In place of the Authorization header."))


class LobbyChange(Answer):
    seq = always(fields.Integer, "Rises with each change, by any amount.", 1799172002120)
    at = time("When it was noted.")
    type = open_enum(
        ("table_opened", "table_changed", "table_left", "missed"),
        "After `missed`, list the lobby again.",
    )
    table = always(fields.String, "The table's id. Null with `missed`.", EXAMPLE_ID, null=True)
    listing = always(ListedTable, "The table now, or null if it has stopped waiting.", null=True)


class NewInvitation(Schema):
    player = some_id("Whom to invite.")
    player.required = True
    keep_seat = Flag(
        load_default=False, metadata=about("The host only: let nobody else have one seat.", False)
    )


class Invitation(Answer):
    table = always(fields.String, "The waiting table.", EXAMPLE_ID)
    player = always(fields.String, "Who is invited.", EXAMPLE_ID)
    by = always(fields.String, "Who invited them.", EXAMPLE_ID)
    at = time("When.")
    seat = always(fields.Integer, "The seat that is kept for them.", 1, null=True)


class InvitationList(Answer):
    invitations = list_of(Invitation, "The newest table first. At most 100.")


class PreviewQuery(ShareQuery):
    invite = fields.String(metadata=about("A private table's `invite`."))


class Host(Answer):
    id = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Anna", null=True)


class KeptSeat(Answer):
    seat = always(fields.Integer, "An empty seat.", 1)
    player = always(fields.String, "The only one who can take it.", EXAMPLE_ID)
    name = always(fields.String, "Their name.", "Jānis", null=True)


class Decliner(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Līga", null=True)


class TablePreview(ListedTable):
    host = always(Host, "The player who made it, while they have seat 0.", null=True)
    kept_seats = list_of(KeptSeat, "The seats that wait for invited players.")
    declined = list_of(Decliner, "Who has declined it. Empty unless you sit at the table.")


COMPONENTS = Components(lambda spec: spec.components.schema("LobbyChange", schema=LobbyChange))


SEAT = PathParameter("seat", "A seat, counted from 0.", 1, {"type": "integer", "minimum": 0})
