"""Who is calling, and whether a route lets them in."""

import hmac
from enum import Enum
from typing import Literal, NamedTuple

from zole import Actor
from zole_service.bootstrap import Service
from zole_service.operator_token import operator_token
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

    def admit(self, authorization: str | None, access: Access) -> Caller:
        if access is Access.PUBLIC:
            return NOBODY
        if authorization is None:
            if access is Access.VIEWER and self._service.settings.guests:
                return NOBODY
            raise _unauthorized(
                "missing_token", "Send a token, as `Authorization: Bearer <token>`."
            )
        caller = self._identify(authorization)
        if access is Access.OPERATOR and caller.role != "operator":
            raise ProblemError(403, "operators_only", "This route needs an operator's token.")
        if access is Access.PLAYER and caller.role != "player":
            raise ProblemError(403, "players_only", "This route needs a player's token.")
        return caller

    def _identify(self, authorization: str) -> Caller:
        scheme, _, token = authorization.partition(" ")
        token = token.strip()
        if scheme.lower() == "bearer" and token:
            if hmac.compare_digest(self._digest(token), self._operator_digest):
                return Caller("operator", self._operator_digest.hex()[:20], "operator")
            if player := self._service.players.with_token(token):
                return Caller("player", *player)
        raise _unauthorized("invalid_token", "That token is not valid. Sign in again.")

    def _digest(self, token: str) -> bytes:
        return self._service.keyring.mac("operator-id", token.encode(errors="replace"))


def _unauthorized(code: str, detail: str) -> ProblemError:
    return ProblemError(401, code, detail, headers={"WWW-Authenticate": "Bearer"})
