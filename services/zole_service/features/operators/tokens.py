"""Operators' tokens: the first, from a setting or a file, and named ones.

Only a MAC of a named token is kept, which a writer to Redis cannot compute.
"""

import hmac
import secrets
from collections.abc import Collection
from typing import NamedTuple

import orjson

from zole.instants import Instant
from zole_service import secret_files
from zole_service.eventstore.keyring import Keyring
from zole_service.features.operators.settings import OperatorSettings
from zole_service.http.scopes import DEFAULT_SCOPES, Scope
from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.redis.protocol import Client

_KEY = "zole:operator-tokens"
_PREFIX = "zo_"


class OperatorToken(NamedTuple):
    """A revoked one stays on record, so that its id in old events still has a name."""

    id: str
    name: str
    created_at: Instant
    revoked_at: Instant | None = None
    proof: str = ""
    limited_to: tuple[Scope, ...] = ()

    @property
    def scopes(self) -> frozenset[Scope]:
        return frozenset(self.limited_to) or DEFAULT_SCOPES


class OperatorTokens:
    """Stores named operator tokens, and recognises them."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def create(
        self, name: str, now: Instant, scopes: Collection[Scope] = ()
    ) -> tuple[OperatorToken, str]:
        record = OperatorToken(layout.new_id(), name, now, limited_to=tuple(sorted(set(scopes))))
        token = f"{_PREFIX}{record.id}_{secrets.token_hex(24)}"
        self._write(record._replace(proof=self._proof(record, token)))
        return record, token

    def revoke(self, record: OperatorToken, now: Instant) -> None:
        self._write(record._replace(revoked_at=now, proof=""))

    def all(self) -> list[OperatorToken]:
        """The oldest first."""
        records = filter(None, map(_decode, self._client.hvals(_KEY)))
        return sorted(records, key=lambda record: (record.created_at, record.name))

    def with_token(self, token: str) -> OperatorToken | None:
        token_id = token.removeprefix(_PREFIX).partition("_")[0]
        if not token.startswith(_PREFIX) or not layout.is_id(token_id):
            return None
        record = _decode(self._client.hget(_KEY, token_id) or b"")
        if record and hmac.compare_digest(
            record.proof.encode(), self._proof(record, token).encode()
        ):
            return record
        return None

    def _write(self, record: OperatorToken) -> None:
        self._client.hset(_KEY, record.id, orjson.dumps({"format": 1, **record._asdict()}))

    def _proof(self, record: OperatorToken, token: str) -> str:
        fields = record.id, record.name, record.created_at, record.revoked_at
        proved = orjson.dumps([*fields, token, *record.limited_to])
        return self._keyring.mac("operator-token", proved).hex()


def _decode(stored: bytes) -> OperatorToken | None:
    try:
        fields = orjson.loads(stored)
    except orjson.JSONDecodeError:
        return None
    match fields:
        case {
            "format": 1,
            "id": str(),
            "name": str(),
            "created_at": int(),
            "revoked_at": int() | None,
            "proof": str(),
        } if isinstance(scopes := fields.get("limited_to", []), list):
            token = OperatorToken(*(fields[name] for name in OperatorToken._fields[:-1]))
            return token._replace(limited_to=tuple(scopes))
    return None


def operator_token(settings: OperatorSettings) -> str:
    if settings.operator_token:
        return settings.operator_token
    path = settings.operator_token_file
    try:
        token = secret_files.read_or_create(path, lambda: f"zo_{secrets.token_hex(24)}\n").strip()
    except (OSError, UnicodeError) as error:
        raise StartupError(f"Cannot read the operator token in {path}: {error}") from error
    if not token:
        raise StartupError(f"{path} is empty. Delete it to have a new operator token made.")
    return token
