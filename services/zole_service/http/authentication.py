"""Who is calling, and whether a route lets them in."""

import hmac
from enum import Enum
from typing import Literal, NamedTuple

from zole import Actor
from zole_service.app import Service
from zole_service.features.operators.first_token import operator_token
from zole_service.features.operators.tokens import OperatorTokens
from zole_service.features.players.jwts import configured_jwts
from zole_service.features.players.sign_in import SignIn
from zole_service.http.callers import invalid_token, unauthorized
from zole_service.problems import ProblemError


class Access(Enum):
    PUBLIC = "anyone; no token is read"
    # While anyone can get a token by asking, requiring one to watch would protect nothing.
    VIEWER = "anyone while guests are allowed, and otherwise any valid token"
    SIGNED_IN = "a player or an operator"
    PLAYER = "a player"
    OPERATOR = "an operator"


class Caller(NamedTuple):
    role: Literal["nobody", "player", "operator"]
    id: str | None = None
    name: str | None = None
    suspended: bool = False
    guest: bool = True

    @property
    def actor(self) -> Actor:
        return Actor("operator" if self.role == "operator" else "player", self.id)

    @property
    def player(self) -> str | None:
        return self.id if self.role == "player" else None


NOBODY = Caller("nobody")


class Authenticator:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._operator_digest = self._digest(operator_token(service.settings))
        self._operator_tokens = OperatorTokens(service.redis, service.keyring)
        jwts = configured_jwts(service.settings, service.keyring)
        self._sign_in = SignIn(service, jwts) if jwts else None
        self.first_operator = Caller("operator", self._operator_digest.hex()[:20], "operator")

    def admit(self, authorization: str | None, access: Access) -> Caller:
        if access is Access.PUBLIC:
            return NOBODY
        if authorization is None:
            if access is Access.VIEWER and self._service.settings.guests:
                return NOBODY
            raise unauthorized("missing_token", "Send a token, as `Authorization: Bearer <token>`.")
        caller = self._identify(bearer_token(authorization), may_be_new=True)
        if access is Access.OPERATOR and caller.role != "operator":
            raise ProblemError(403, "operators_only", "This route needs an operator's token.")
        if access is Access.PLAYER and caller.role != "player":
            raise ProblemError(403, "players_only", "This route needs a player's token.")
        return caller

    def recognise(self, authorization: str) -> Caller:
        """Whose a token is by now that was admitted earlier. It never makes a player."""
        return self._identify(bearer_token(authorization), may_be_new=False)

    def _identify(self, token: str, *, may_be_new: bool) -> Caller:
        if hmac.compare_digest(self._digest(token), self._operator_digest):
            return self.first_operator
        if guest := self._service.players.with_token(token):
            if not self._service.settings.guests:
                detail = "Guests are turned off. Sign in, and link this guest to keep its history."
                raise unauthorized("guests_off", detail)
            return Caller("player", *guest)
        if named := self._operator_tokens.with_token(token):
            return Caller("operator", named.id, named.name)
        if self._sign_in and token.count(".") == 2:
            player = self._sign_in.player_with(token, may_be_new=may_be_new)
            return Caller("player", *player, guest=False)
        raise invalid_token()

    def _digest(self, token: str) -> bytes:
        return self._service.keyring.mac("operator-id", token.encode(errors="replace"))


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise invalid_token("Send the token as `Authorization: Bearer <token>`.")
    return token.strip()
