"""What anyone may read of the register: its checkpoint, its tiles, and a table's proof."""

import re

from flask import Response

from zole.codec import Json
from zole_service.features.register.env import RegisterEnv
from zole_service.features.register.merkle import HASH_BYTES, TILE_WIDTH, Tile
from zole_service.features.register.register import Register
from zole_service.features.register.schemas import Inclusion
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Audit", RegisterEnv)

_CHECKPOINT = {
    "type": "string",
    "examples": [f"zole-register/3be1c07a52d9f846\n42\n{'A' * 43}=\n\n— zole-register/… …\n"],
}
_TILE_PATH = re.compile(
    r"(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,6}[0-9]{3})(?:\.p/([1-9][0-9]{0,2}))?"
)
_LEAF_LENGTH = HASH_BYTES.to_bytes(2)


@routes.operation(
    "GET",
    "/v1/register/checkpoint",
    Access.PUBLIC,
    answer=_CHECKPOINT,
    media_type="text/plain",
    errors={503: "register_damaged"},
)
def get_checkpoint(call: Call[RegisterEnv]) -> Response:
    """Get the register's signed checkpoint

    Its size and its Merkle root, as in C2SP tlog-checkpoint. Check it with `register_key`.
    """
    return Response(
        call.env.proofs.checkpoint(),
        content_type="text/plain; charset=utf-8",
        headers={"Cache-Control": "no-cache"},
    )


@routes.operation(
    "GET",
    "/v1/register/tile/<path:tile>",
    Access.PUBLIC,
    answer={"type": "string", "format": "binary", "examples": ["32 bytes for each hash"]},
    media_type="application/octet-stream",
    errors={404: "tile_not_found", 503: "register_damaged archive_unavailable"},
)
def get_tile(call: Call[RegisterEnv], tile: str) -> Response:
    """Get a tile of hashes, or a bundle of leaves

    As in C2SP tlog-tiles. A leaf is the SHA-256 of a salted entry, and tells nothing of it.
    """
    return Response(
        _read_tile(call.env.register, tile),
        content_type="application/octet-stream",
        headers={"Cache-Control": "public, max-age=31536000, immutable"},
    )


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/inclusion",
    Access.VIEWER,
    query=ShareQuery(),
    answer=Inclusion,
    errors={404: "not_registered", 503: "register_damaged register_busy"},
)
def get_inclusion(call: Call[RegisterEnv], table_id: TableId) -> Json:
    """Prove that a table is in the register

    Save the answer beside the table's export, for `zole audit verify --inclusion`.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    return call.env.proofs.of_table(loaded)


def _read_tile(register: Register, path: str) -> bytes:
    """What is served at `tile/PATH`. Each tile has one spelling, and never changes."""
    if found := _TILE_PATH.fullmatch(path):
        is_bundle, number = found[1] == "entries", int(re.sub("[x/]", "", found[2]))
        tile = Tile(0 if is_bundle else int(found[1]), number, int(found[3] or TILE_WIDTH))
        if tile.path == path.replace("entries", "0") and tile.width <= tile.width_at(
            register.head().size
        ):
            if is_bundle:
                return b"".join(_LEAF_LENGTH + leaf for leaf in register.store.leaves(tile))
            return register.store.tile(tile)
    detail = "The register has no such tile. Work out its path from the checkpoint's size."
    raise ProblemError(404, "tile_not_found", detail)
