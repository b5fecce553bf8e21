"""What anyone may read of the register: its logs, checkpoints and tiles, and a table's proof."""

import re

from flask import Response

from zole.codec import Json
from zole_service.features.register.checkpoints import Checkpoint
from zole_service.features.register.env import RegisterEnv
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.logs import (
    ORIGIN_PREFIX,
    intact_size,
    keys_of_logs,
    url_prefix,
)
from zole_service.features.register.merkle import HASH_BYTES, TILE_WIDTH, Tile
from zole_service.features.register.schemas import Inclusion, PublishedLogs
from zole_service.features.register.store import RegisterStore
from zole_service.features.register.tlog_proof import HEADER, format_tlog_proof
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
_TLOG_PROOF = {"type": "string", "examples": [f"{HEADER}\nextra eyJhdCI6…\nindex 41\n…"]}
_TILE = {"type": "string", "format": "binary", "examples": ["32 bytes for each hash"]}
_UNSIGNED = "register_damaged register_busy register_key_missing"
_UNREAD = "register_damaged archive_unavailable"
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
    errors={503: _UNSIGNED},
)
def get_checkpoint(call: Call[RegisterEnv]) -> Response:
    """Get the register's signed checkpoint

    The present log's origin, size and Merkle root, as in C2SP tlog-checkpoint. Check it with
    `register_key`.
    """
    return _text(call.env.proofs.checkpoint())


@routes.operation(
    "GET", "/v1/register/logs", Access.PUBLIC, answer=PublishedLogs, errors={503: _UNREAD}
)
def list_logs(call: Call[RegisterEnv]) -> Json:
    """List the register's logs

    A break or a new key ends one log and starts another.
    """
    register = call.env.register
    head = register.head()
    indexes = {each.declared_in for each in head.breaks} | {log.declared_in for log in head.logs}
    return {
        "logs": [
            {
                "origin": key.name,
                "prefix": url_prefix(key.name),
                "register_key": str(key),
                "size": intact_size(head, number),
            }
            for number, key in enumerate(keys_of_logs(call.env.keyring, head))
        ],
        "declarations": [register.store.entry(index) for index in sorted(indexes)],
    }


@routes.operation(
    "GET",
    "/v1/register/logs/<log_id>/checkpoint",
    Access.PUBLIC,
    answer=_CHECKPOINT,
    media_type="text/plain",
    errors={404: "log_not_found log_ended", 503: _UNSIGNED},
)
def get_log_checkpoint(call: Call[RegisterEnv], log_id: str) -> Response:
    """Get one log's signed checkpoint

    Only the present log has one. A witness should read this, as its origin never changes.
    """
    note = call.env.proofs.checkpoint()
    if Checkpoint.parse(note).origin == ORIGIN_PREFIX + log_id:
        return _text(note)
    _log_number(call.env, call.env.register.head(), log_id)
    raise ProblemError(404, "log_ended", "This log has ended. /v1/register/logs names the next.")


@routes.operation(
    "GET",
    "/v1/register/logs/<log_id>/tile/<path:tile>",
    Access.PUBLIC,
    answer=_TILE,
    media_type="application/octet-stream",
    errors={404: "log_not_found tile_not_found", 503: _UNREAD},
)
def get_log_tile(call: Call[RegisterEnv], log_id: str, tile: str) -> Response:
    """Get a log's tile of hashes, or bundle of leaves

    As in C2SP tlog-tiles. A leaf is the SHA-256 of a salted entry, and tells nothing of it. A log
    that has ended has the tiles of the entries that were kept.
    """
    head = call.env.register.head()
    size = intact_size(head, _log_number(call.env, head, log_id))
    return _immutable(_read_tile(call.env.register.store, size, tile))


@routes.operation(
    "GET",
    "/v1/register/tile/<path:tile>",
    Access.PUBLIC,
    answer=_TILE,
    media_type="application/octet-stream",
    errors={404: "tile_not_found", 503: _UNREAD},
)
def get_tile(call: Call[RegisterEnv], tile: str) -> Response:
    """Get a tile of the first log

    It is the same as under that log's own prefix. A later log's tiles are never here.
    """
    register = call.env.register
    return _immutable(_read_tile(register.store, intact_size(register.head(), 0), tile))


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/inclusion",
    Access.VIEWER,
    query=ShareQuery(),
    answer=Inclusion,
    errors={404: "not_registered", 503: _UNSIGNED},
)
def get_inclusion(call: Call[RegisterEnv], table_id: TableId) -> Json:
    """Prove that a table is in the register

    Save the answer beside the table's export, for `zole audit verify --inclusion`.
    """
    return _inclusion(call, table_id)


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/tlog-proof",
    Access.VIEWER,
    query=ShareQuery(),
    answer=_TLOG_PROOF,
    media_type="text/plain",
    errors={404: "not_registered", 503: _UNSIGNED},
)
def get_tlog_proof(call: Call[RegisterEnv], table_id: TableId) -> Response:
    """Prove that a table is in the register, as a tlog-proof

    The same proof in C2SP's form. `extra` is the entry, and its SHA-256 is the leaf.
    """
    return _text(format_tlog_proof(_inclusion(call, table_id)))


def _inclusion(call: Call[RegisterEnv], table_id: TableId) -> Json:
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    return call.env.proofs.of_table(loaded)


def _text(body: str) -> Response:
    headers = {"Cache-Control": "no-cache"}
    return Response(body, content_type="text/plain; charset=utf-8", headers=headers)


def _immutable(body: bytes) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(body, content_type="application/octet-stream", headers=headers)


def _log_number(env: RegisterEnv, head: RegisterHead, log_id: str) -> int:
    for number, key in enumerate(keys_of_logs(env.keyring, head)):
        if key.name == ORIGIN_PREFIX + log_id:
            return number
    raise ProblemError(404, "log_not_found", "There is no such log. See /v1/register/logs.")


def _read_tile(store: RegisterStore, size: int, path: str) -> bytes:
    """What a log of this size has at `tile/PATH`. Each tile has one spelling, and never changes."""
    if found := _TILE_PATH.fullmatch(path):
        is_bundle, number = found[1] == "entries", int(re.sub("[x/]", "", found[2]))
        tile = Tile(0 if is_bundle else int(found[1]), number, int(found[3] or TILE_WIDTH))
        if tile.path == path.replace("entries", "0") and tile.width <= tile.width_at(size):
            if is_bundle:
                return b"".join(_LEAF_LENGTH + leaf for leaf in store.leaves(tile))
            return store.tile(tile)
    detail = "This log has no such tile. /v1/register/logs gives each log's prefix and size."
    raise ProblemError(404, "tile_not_found", detail)
