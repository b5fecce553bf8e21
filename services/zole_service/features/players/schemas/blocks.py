"""A player's list of blocks."""

from marshmallow import fields

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.players.env import BlocksEnv
from zole_service.http.callers import PlayerId
from zole_service.http.fields import EXAMPLE_ID, Answer, always, list_of, time
from zole_service.work import count_work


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
