"""Invitations and previews."""

from marshmallow import Schema, fields

from zole_service.features.tables.schemas.lists import ListedTable
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.http.fields import EXAMPLE_ID, Answer, Flag, about, always, list_of, some_id, time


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


class TablePreview(ListedTable):
    host = always(Host, "The player who made it, while they have seat 0.", null=True)
    kept_seats = list_of(KeptSeat, "The seats that wait for invited players.")
