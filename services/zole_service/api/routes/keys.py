"""The public keys that check histories and receipts."""

from marshmallow import fields

from zole.codec import Json
from zole_service.api.auth import Access
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.fields import EXAMPLE_HASH, Answer, always, list_of

routes = Routes(__name__, "Audit")


class PublicKey(Answer):
    id = always(fields.String, "How signatures and receipts name the key.", "3be1c07a52d9f846")
    public_key = always(fields.String, "An Ed25519 key, in hex.", EXAMPLE_HASH)


class PublicKeys(Answer):
    keys = list_of(PublicKey, "The key in use first, then those that signed older histories.")


@routes.operation("GET", "/v1/keys", Access.PUBLIC, answer=PublicKeys)
def list_keys(call: Call) -> Json:
    """List the signing keys"""
    keys = call.service.keyring.signing_keys
    return {"keys": [{"id": key.id, "public_key": key.public_key} for key in keys]}
