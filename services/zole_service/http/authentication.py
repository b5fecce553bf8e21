"""Who is calling, and whether a route lets them in."""

import re
from urllib.parse import quote, unquote

from werkzeug.datastructures import Authorization

from zole_service.hooks import Hooks
from zole_service.http.callers import IDENTIFY, NOBODY, Access, Caller, invalid_token, unauthorized
from zole_service.http.settings import HttpSettings
from zole_service.problems import ProblemError

_PLAIN_BEARER = re.compile(r"Bearer ([\w.-]+)", re.ASCII)


class Authenticator:
    """Identifies the caller of a request, and refuses one whom the route does not let in."""

    def __init__(self, settings: HttpSettings, hooks: Hooks) -> None:
        self._settings, self._identifiers = settings, hooks.of(IDENTIFY)

    def admit(self, authorization: str | None, access: Access) -> Caller:
        if access is Access.PUBLIC:
            return NOBODY
        if authorization is None:
            if access is Access.VIEWER and self._settings.guests:
                return NOBODY
            raise unauthorized("missing_token", "Send a token, as `Authorization: Bearer <token>`.")
        caller = self._identify(authorization, may_be_new=True)
        if access is Access.OPERATOR and caller.role != "operator":
            raise ProblemError(403, "operators_only", "This route needs an operator's token.")
        if access is Access.PLAYER and caller.role != "player":
            raise ProblemError(403, "players_only", "This route needs a player's token.")
        return caller

    def recognise(self, authorization: str) -> Caller:
        """Whose a token is by now that was admitted earlier. It never makes a player."""
        return self._identify(authorization, may_be_new=False)

    def _identify(self, authorization: str, *, may_be_new: bool) -> Caller:
        token = bearer_token(authorization)
        for identify in self._identifiers:
            if caller := identify(token, may_be_new):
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
