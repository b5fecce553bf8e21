"""What anyone may audit: a table's history, the service's check of it, and the public keys."""

from contextlib import suppress

from flask import Response
from marshmallow import fields
from redis import RedisError

from zole.codec import Json
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import NDJSON, as_ndjson, export_lines
from zole_service.features.audit.schemas import LINES, Verification
from zole_service.features.audit.stored import store_trust, verify_public
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.last_seen import LastSeen
from zole_service.features.register.logs import register_keys
from zole_service.features.register.register import Register
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.fields import EXAMPLE_HASH, Answer, always, list_of
from zole_service.http.operation import EXPORTS
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Audit", AuditEnv)


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/export",
    Access.VIEWER,
    query=ShareQuery(),
    answer=LINES,
    media_type=NDJSON,
    quota=EXPORTS,
    costly=True,
)
def export_table(call: Call[AuditEnv], table_id: TableId) -> Response:
    """Export the signed history

    It is the same for every caller. Finished deals are open; the deal in hand stays sealed.
    Check it with `zole audit verify`.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    lines = as_ndjson(export_lines(call.env, loaded))
    return download(lines, NDJSON, f"zole-{loaded.id}.ndjson")


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/verification",
    Access.VIEWER,
    query=ShareQuery(),
    answer=Verification,
    quota=EXPORTS,
    costly=True,
)
def verify_table(call: Call[AuditEnv], table_id: TableId) -> Json:
    """Have the service verify the public export

    This is the service's own word. For proof, verify the export yourself.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    trust = store_trust(call.env)
    return call.env.verdicts.get(
        loaded, trust, lambda: verify_public(call.env, loaded, trust)
    ).as_json()


class PublicKey(Answer):
    id = always(fields.String, "How signatures and receipts name the key.", "3be1c07a52d9f846")
    public_key = always(fields.String, "An Ed25519 key, in hex.", EXAMPLE_HASH)


class PublicKeys(Answer):
    keys = list_of(PublicKey, "The key in use first, then those that signed older histories.")
    imported_keys = list_of(PublicKey, "Other services' keys, which signed the imported tables.")
    register_key = always(
        fields.String,
        "The key of the register's present log, as C2SP signed-note spells it.",
        "zole-register/3be1+c07a52d9+AX…",
    )
    retired_register_keys = list_of(fields.String(), "Those that signed older checkpoints.", [])


@routes.operation("GET", "/v1/keys", Access.PUBLIC, answer=PublicKeys)
def list_keys(call: Call[AuditEnv]) -> Json:
    """List the signing keys"""
    keyring = call.env.keyring
    # Those who check a receipt or a checkpoint during an outage need only what this host knows.
    imported, head = [], None
    with suppress(RedisError, ProblemError):
        imported = call.env.imported_keys.all()
        head = call.env.parts.get(Register).head()
    if head is None:
        seen = call.env.parts.get(LastSeen).of_every_store()
        head = max(seen, key=lambda each: each.booked_at, default=RegisterHead())
    in_use, *retired = map(str, register_keys(keyring, head))
    return {
        "keys": [key._asdict() for key in keyring.public_keys],
        "imported_keys": [key._asdict() for key in imported],
        "register_key": in_use,
        "retired_register_keys": retired,
    }
