"""Tickets: what a browser's EventSource, which cannot send a header, puts into a stream's URL.

A ticket stands in for the Authorization header that bought it, for one stream, for a minute. So it
dies with that token. Redis holds the header encrypted, under a key that only the ticket gives.
"""

import secrets
from contextlib import suppress

import orjson
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from flask import request

from zole.codec import Json
from zole.instants import format_instant
from zole_service.eventstore.keyring import Keyring
from zole_service.http.authentication import Authenticator
from zole_service.http.callers import unauthorized
from zole_service.http.rate_limits import RateLimits
from zole_service.http.routing import Routes, current_parts
from zole_service.problems import ProblemError
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client

LIFE_MS = 60_000
_NONCE = bytes(12)  # Each key encrypts one message.


class Tickets:
    """A ticket's `scope` is the id in its stream's path, or a name if there is none."""

    def __init__(self, client: Client, keyring: Keyring, now: Now) -> None:
        self._client, self._keyring, self._now = client, keyring, now

    def issue(self, scope: str) -> Json:
        """A ticket for the token of the current request."""
        ticket, expires_at = f"zt_{secrets.token_hex(20)}", self._now() + LIFE_MS
        plain = orjson.dumps([request.headers["Authorization"], expires_at])
        sealed = self._cipher(ticket).encrypt(_NONCE, plain, scope.encode())
        self._client.set(self._key(ticket), sealed, px=LIFE_MS)
        return {"ticket": ticket, "expires_at": format_instant(expires_at)}

    def redeem(self, scope: str, ticket: str) -> str:
        """The Authorization header that the ticket stands for."""
        if sealed := self._client.get(self._key(ticket)):
            with suppress(InvalidTag):
                plain = self._cipher(ticket).decrypt(_NONCE, sealed, scope.encode(errors="replace"))
                authorization, expires_at = orjson.loads(plain)
                if self._now() < expires_at:
                    return str(authorization)
        detail = (
            "That ticket has expired, or is for another stream. Get a new one, and use `after`."
        )
        raise unauthorized("invalid_ticket", detail)

    def _key(self, ticket: str) -> str:
        return f"zole:ticket:{self._keyring.mac('ticket-name', ticket.encode()).hex()[:32]}"

    def _cipher(self, ticket: str) -> AESGCM:
        return AESGCM(self._keyring.mac("ticket-key", ticket.encode()))


def accept_tickets(routes: Routes, operation: str, scope: str = "") -> None:
    """Treat a request for this operation that has a ticket as one with the ticket's token."""

    def exchange() -> None:
        if request.endpoint != f"{routes.name}.{operation}" or request.method == "OPTIONS":
            return
        if ticket := request.args.get("ticket"):
            parts, ids = current_parts(), "".join((request.view_args or {}).values())
            try:
                authorization = parts.get(Tickets).redeem(scope or ids, ticket)
                # EventSource comes back by itself, and must not sign an erased login up again.
                parts.get(Authenticator).recognise(authorization)
            except ProblemError:
                parts.get(RateLimits).count_refused_ticket(request)
                raise
            request.environ["HTTP_AUTHORIZATION"] = authorization

    routes.before_request(exchange)
