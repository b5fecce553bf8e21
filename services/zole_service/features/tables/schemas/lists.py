"""Lists of tables."""

from marshmallow import fields

from zole import terms
from zole_service.features.tables.chat_modes import ChatMode
from zole_service.features.tables.schemas.rules import Rules
from zole_service.features.tables.schemas.views import Seat, Turn
from zole_service.http.fields import EXAMPLE_ID, Answer, always, list_of, open_enum, time
from zole_service.http.paging import next_cursor


class ListedTable(Answer):
    id = always(fields.String, "The table's id.", EXAMPLE_ID)
    version = always(fields.Integer, "The last event's `seq`.", 3)
    status = open_enum(terms.Status, "Seats can be taken while it is `waiting`.")
    closed_reason = open_enum(terms.ClosedReason, "Null until it closes.", null=True)
    origin = open_enum(terms.Origin, "What made the table.")
    private = always(fields.Boolean, "Hidden from all but the invited.", False)
    preset = always(fields.Boolean, "An operator chose the cards.", False)
    counts = always(
        fields.Boolean, "False with a bot or preset deals: no chips are held or booked.", True
    )
    rematch_of = always(fields.String, "The table that this one follows.", null=True)
    created_at = time("When it was made.")
    waits_until = time("When a waiting table gets its bots or expires.", null=True)
    closed_at = time("Null until it closes.", null=True)
    rules = always(Rules, "Every option, resolved.")
    chat = open_enum(ChatMode, "What its players may say.")
    seats = list_of(Seat, "Every seat, empty ones too.")
    deals_played = always(fields.Integer, "Voided deals do not count.", 0)
    turn = always(Turn, "Whose turn it is. Null while waiting and once closed.", null=True)
    you = always(fields.Integer, "Your seat, if you have one.", 0, null=True)
    your_turn = always(fields.Boolean, "Whether the table is waiting for your move.", False)


class TableList(Answer):
    tables = list_of(ListedTable, "Newest first.")
    next = next_cursor()
