"""Tickets: what a browser's EventSource, which cannot send a header, puts into a stream's URL.

A ticket stands in for the Authorization header that bought it, at one table, for a minute. So it
dies with that token. Redis holds the header encrypted, under a key that only the ticket gives.
"""

import secrets
from contextlib import suppress

import orjson
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from zole.instants import Instant
from zole_service.app import Service
from zole_service.problems import ProblemError

LIFE_MS = 60_000
_NONCE = bytes(12)  # Each key encrypts one message.


def issue_ticket(service: Service, table: str, authorization: str) -> tuple[str, Instant]:
    ticket, expires_at = f"zt_{secrets.token_hex(20)}", service.now() + LIFE_MS
    plain = orjson.dumps([authorization, expires_at])
    sealed = _cipher(service, ticket).encrypt(_NONCE, plain, table.encode())
    service.redis.set(_key(service, ticket), sealed, px=LIFE_MS)
    return ticket, expires_at


def redeem_ticket(service: Service, table: str, ticket: str) -> str:
    """The Authorization header that the ticket stands for."""
    if sealed := service.redis.get(_key(service, ticket)):
        with suppress(InvalidTag):
            plain = _cipher(service, ticket).decrypt(_NONCE, sealed, table.encode(errors="replace"))
            authorization, expires_at = orjson.loads(plain)
            if service.now() < expires_at:
                return str(authorization)
    raise ProblemError(
        401,
        "invalid_ticket",
        "That ticket has expired, or is not for this table. Get a new one, and open the stream "
        "again with `after`.",
        headers={"WWW-Authenticate": "Bearer"},
    )


def _key(service: Service, ticket: str) -> str:
    return f"zole:ticket:{service.keyring.mac('ticket-name', ticket.encode()).hex()[:32]}"


def _cipher(service: Service, ticket: str) -> AESGCM:
    return AESGCM(service.keyring.mac("ticket-key", ticket.encode()))
