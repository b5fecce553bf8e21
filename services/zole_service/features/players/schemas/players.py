"""Players, their names and their tokens."""

from marshmallow import Schema, fields, validate

from zole_service.http.fields import EXAMPLE_ID, Answer, VisibleText, about, always, time
from zole_service.text.names import MAX_NAME_LENGTH

_EXAMPLE_TOKEN = f"zp_{EXAMPLE_ID}_{'0' * 40}"


class PlayerName(Schema):
    name = VisibleText(
        MAX_NAME_LENGTH,
        required=True,
        metadata=about("In any script. It must be visible, with no control characters.", "Anna"),
    )


class ErasureQuery(Schema):
    forfeit_chips = fields.Boolean(
        load_default=False,
        metadata=about("Give up your chips. Needed if you have any and credit is limited.", False),
    )


class GuestLink(Schema):
    guest_token = fields.String(
        required=True,
        validate=validate.Length(1, 200),
        metadata=about("The token that you played with as a guest.", _EXAMPLE_TOKEN),
    )


class _Named(Answer):
    id = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "The name that others see. Show it as text.", "Anna")


class PlayerWithToken(_Named):
    token = always(fields.String, "A bearer token. It is shown only now.", _EXAMPLE_TOKEN)


class OwnProfile(_Named):
    guest = always(fields.Boolean, "False once the player has a login.", True)
    suspended = always(fields.Boolean, "An operator has barred the player from play.", False)
    created_at = time("When the player was made.")
