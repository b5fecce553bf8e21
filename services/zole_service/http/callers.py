"""Who is calling, and the ways in which their credentials or account are refused."""

import math
from enum import Enum
from typing import Literal, NamedTuple, NewType

from zole.terms import Actor
from zole_service.hooks import Hook
from zole_service.http.scopes import DEFAULT_SCOPES, Scope, describe_scopes, out_of_scope
from zole_service.problems import ProblemError


def unauthorized(code: str, detail: str) -> ProblemError:
    return ProblemError(401, code, detail, headers={"WWW-Authenticate": "Bearer"})


def invalid_token(detail: str = "That token is not valid. Sign in again.") -> ProblemError:
    return unauthorized("invalid_token", detail)


def while_suspended(what: str) -> ProblemError:
    detail = f"You cannot {what} while you are suspended. Ask the operator."
    return ProblemError(403, "player_suspended", detail)


PlayerId = NewType("PlayerId", str)


class Access(Enum):
    """Whom a route lets in."""

    PUBLIC = "anyone; no token is read"
    # While anyone can get a token by asking, requiring one to watch would protect nothing.
    VIEWER = "anyone while guests are allowed, and otherwise any valid token"
    SIGNED_IN = "a player or an operator"
    PLAYER = "a player"
    OPERATOR = "an operator"


class Caller(NamedTuple):
    """Whoever sent a request. `player` is None unless that is a player."""

    role: Literal["nobody", "player", "operator"]
    id: str | None = None
    name: str | None = None
    suspended: bool = False
    guest: bool = True
    guessable: bool = False  # A person may have chosen the token.
    scopes: frozenset[Scope] = frozenset()  # An operator's.
    expires: float = math.inf  # The Unix time by which the token must be verified again.

    def require_scope(self, *any_of: Scope) -> None:
        """Refuse an operator who has none of these. With none given, they need the defaults."""
        has_it = not self.scopes.isdisjoint(any_of) if any_of else self.scopes >= DEFAULT_SCOPES
        if self.role == "operator" and not has_it:
            raise out_of_scope(describe_scopes(any_of))

    @property
    def actor(self) -> Actor:
        return Actor("operator" if self.role == "operator" else "player", self.id)

    @property
    def player(self) -> PlayerId | None:
        return self.player_id if self.role == "player" else None

    @property
    def player_id(self) -> PlayerId:
        """For a route that lets in players alone."""
        return PlayerId(self.id or "")


NOBODY = Caller("nobody")

# Whose a bearer token is, or None if it is not of the feature's kind. The flag says whether a
# valid token that has not been seen before may make a player.
IDENTIFY: Hook[[str, bool], Caller | None] = Hook()
