"""Players, their names, their tokens and their blocks."""

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.players.env import BlocksEnv
from zole_service.http.callers import PlayerId
from zole_service.http.describing import PathParameter
from zole_service.http.fields import EXAMPLE_ID, Answer, VisibleText, about, always, list_of, time
from zole_service.text.names import MAX_NAME_LENGTH
from zole_service.work import count_work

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


class Block(Answer):
    player = always(fields.String, "The blocked player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Anna", null=True)
    at = time("When you blocked them.")


class BlockList(Answer):
    blocks = list_of(Block, "All of them, the latest first.")


def present_blocks(env: BlocksEnv, player: PlayerId) -> Json:
    blocks = env.blocks.of(player)
    count_work(len(blocks))
    names = env.players.names(other for _, other in blocks)
    listed = [{"player": id, "name": names[id], "at": format_instant(at)} for at, id in blocks]
    return {"blocks": listed}


PLAYER_ID = PathParameter("player_id", "A player's `id`.")
