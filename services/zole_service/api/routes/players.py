"""Players and their tokens."""

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole_service.api.auth import Access
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.fields import EXAMPLE_ID, Answer, about, always

routes = Routes(__name__, "Players")


class NewPlayer(Schema):
    name = fields.String(
        required=True, validate=validate.Length(1, 40), metadata=about("In any script.", "Anna")
    )


class PlayerWithToken(Answer):
    id = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "The name that others see.", "Anna")
    token = always(fields.String, "A bearer token. It is shown only now.")


@routes.operation(
    "POST", "/v1/players", Access.PUBLIC, body=NewPlayer(), answer=PlayerWithToken, status=201
)
def create_player(call: Call) -> Json:
    """Become a player"""
    player, token = call.service.players.create(call.body["name"], call.service.now())
    return {"id": player.id, "name": player.name, "token": token}
