"""What the OpenAPI document says of tables in general: their ids, events and a real deal."""

from zole import Game, sight
from zole.codec import Json, encode_event
from zole_service.features.tables.schemas.events import register_events
from zole_service.features.tables.schemas.legal_actions import register_legal_actions
from zole_service.features.tables.schemas.moves import register_actions
from zole_service.http.describing import Components, PathParameter
from zole_service.http.fields import EXAMPLE_HASH, EXAMPLE_ID
from zole_service.http.openapi.examples import EXAMPLE_TIME

_PEOPLE = {EXAMPLE_ID: "Anna", "c41d08e97a6b35f2d0e8": "Jānis", "1b86f5a30c9e47d2b6a4": "Женя"}


def _from_a_real_deal() -> Json:
    game = Game(seed=1, first_dealer=2)
    game.bid("zole")
    game.play(game.hand()[0])
    event = game.events[-2]
    played = {
        "seq": len(game.events) - 1,
        "type": encode_event(event).type,
        "at": EXAMPLE_TIME,
        "by": {"kind": "player", "id": EXAMPLE_ID},
        "data": sight.event_data(event),
        "hash": EXAMPLE_HASH,
    }

    def served(view: Json) -> Json:
        for seat, (player, name) in zip(view["seats"], _PEOPLE.items(), strict=True):
            seat.update(player=player, name=name)
        return view | {"closing_parts": [], "version": len(game.events), "created_at": EXAMPLE_TIME}

    return {
        "View": served(game.view()),
        "ViewWithReceipt": served(game.view(0)),
        "OpenState": served(sight.open_view(game.table)),
        "AnyEvent": played,
    }


TABLE_ID = PathParameter(
    "table_id",
    "A table's `id`.",
    errors={404: "table_not_found", 500: "history_damaged", 503: "archive_unavailable"},
)
DEAL_NUMBER = PathParameter(
    "number", "A deal's number, counted from 1.", 1, {"type": "integer", "minimum": 1}
)
COMPONENTS = Components(register_events, _from_a_real_deal)
LEGAL_ACTIONS = Components(register_legal_actions)
ACTIONS = Components(register_actions)
