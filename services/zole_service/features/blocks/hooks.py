"""A player's blocks are in their download, and are erased with them."""

from zole_service.features.blocks.schemas import present_blocks
from zole_service.features.blocks.store import Blocks
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.http.callers import PlayerId

own_blocks = OWN_DATA(present_blocks)


@ERASE
def forget_blocks(blocks: Blocks, player: PlayerId) -> None:
    blocks.clear(player)
