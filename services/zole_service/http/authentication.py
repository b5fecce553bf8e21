"""Who is calling, and whether a route lets them in."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias
from urllib.parse import quote, unquote

from werkzeug.datastructures import Authorization

from zole_service.hooks import Hooks
from zole_service.http.callers import IDENTIFY, NOBODY, Access, Caller, invalid_token, unauthorized
from zole_service.http.settings import HttpSettings
from zole_service.problems import ProblemError
from zole_service.recent import Recent
from zole_service.redis.protocol import Client

_PLAIN_BEARER = re.compile(r"Bearer ([\w.-]+)", re.ASCII)
_REMEMBERED = 10_000
_REMEMBERED_SECONDS = 60

Recognise: TypeAlias = Callable[[str], Caller]


class Authenticator:
    """Identifies the caller of a request, and refuses one whom the route does not let in.

    It remembers callers who have `evidence` for a minute. Checking one of those again is one read,
    with no cryptography, which can be done for many tokens at once or be left to an append.
    """

    def __init__(self, settings: HttpSettings, hooks: Hooks, client: Client) -> None:
        self._settings, self._client = settings, client
        self._identifiers = hooks.of(IDENTIFY)
        self._seen: Recent[str, Caller] = Recent(_REMEMBERED)  # By Authorization header.
        self._presumed: set[str] = set()

    def admit(self, authorization: str | None, access: Access) -> Caller:
        if access is Access.PUBLIC:
            return NOBODY
        if authorization is None:
            if access is Access.VIEWER and self._settings.guests:
                return NOBODY
            raise unauthorized("missing_token", "Send a token, as `Authorization: Bearer <token>`.")
        unchanged = self._unchanged([authorization])
        caller = unchanged.get(authorization) or self._identify(authorization, may_be_new=True)
        if access is Access.OPERATOR and caller.role != "operator":
            raise ProblemError(403, "operators_only", "This route needs an operator's token.")
        if access is Access.PLAYER and caller.role != "player":
            raise ProblemError(403, "players_only", "This route needs a player's token.")
        return caller

    @contextmanager
    def presuming(self, authorization: str) -> Iterator[Caller | None]:
        """The player whose token it was when last seen. Trust that only with their `evidence`.

        Only one request at a time may use a cached token, so a revoked token can start at most one
        move. It cannot use up the player's limits, or try their cards and time the refusals.
        """
        if authorization in self._presumed:
            yield None
            return
        self._presumed.add(authorization)
        try:
            yield self._remembered(authorization)
        finally:
            self._presumed.discard(authorization)

    def recognise(self, authorization: str) -> Caller:
        """Whose a token is by now that was admitted earlier. It never makes a player."""
        return self.recogniser([authorization])(authorization)

    def recogniser(self, authorizations: Iterable[str | None]) -> Recognise:
        """A `recognise` for these tokens, whose first call reads them all in one round trip."""
        unchanged: dict[str, Caller] | None = None

        def recognise(authorization: str) -> Caller:
            nonlocal unchanged
            if unchanged is None:
                unchanged = self._unchanged(filter(None, authorizations))
            return unchanged.get(authorization) or self._identify(authorization, may_be_new=False)

        return recognise

    def _remembered(self, authorization: str) -> Caller | None:
        caller = self._seen.get(authorization)
        return caller if caller and time.time() < caller.expires else None

    def _unchanged(self, authorizations: Iterable[str]) -> dict[str, Caller]:
        """The callers of those tokens that were seen before, and whose evidence still stands."""
        seen = [
            (each, caller, caller.evidence)
            for each in authorizations
            if (caller := self._remembered(each)) and caller.evidence
        ]
        replies = self._client.execute_many([evidence.command for _, _, evidence in seen])
        return {
            each: caller
            for (each, caller, evidence), reply in zip(seen, replies, strict=True)
            if tuple(reply) == evidence.values
        }

    def _identify(self, authorization: str, *, may_be_new: bool) -> Caller:
        self._seen.pop(authorization, None)
        token = bearer_token(authorization)
        for identify in self._identifiers:
            if caller := identify(token, may_be_new):
                # Only in its usual spelling, or one token could take any number of places.
                if caller.evidence and authorization == f"Bearer {token}":
                    expires = min(caller.expires, time.time() + _REMEMBERED_SECONDS)
                    self._seen.put(authorization, caller._replace(expires=expires))
                return caller
        raise invalid_token()


def bearer_token(authorization: str) -> str:
    if plain := _PLAIN_BEARER.fullmatch(authorization):
        return plain[1]
    # Quoted, since an operator's token may hold a "=", which Werkzeug takes for a parameter.
    parsed = Authorization.from_header(quote(authorization, safe=" "))
    if parsed is None or parsed.type != "bearer" or not parsed.token:
        raise invalid_token("Send the token as `Authorization: Bearer <token>`.")
    return unquote(parsed.token).strip()
