"""Making and revoking named operator tokens. Both go into the operator log."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from zole.codec import Json
from zole.instants import parse_instant
from zole.terms import Actor
from zole_service.features.operators.log import PUBLISHED, OperatorLog
from zole_service.features.operators.tokens import OperatorToken, OperatorTokens
from zole_service.http.scopes import Scope
from zole_service.problems import ProblemError
from zole_service.redis.now import Now
from zole_service.text.names import clean_name

_REVOKE = "revoke_token"


@dataclass(frozen=True)
class OperatorsEnv:
    tokens: OperatorTokens
    log: OperatorLog
    now: Now


def create_operator_token(
    env: OperatorsEnv, by: Actor, name: str, scopes: Collection[Scope] = ()
) -> tuple[OperatorToken, str]:
    """With no scopes, the token has all but `hands`."""
    try:
        name = clean_name(name)
    except ValueError as error:
        raise ProblemError(422, "invalid_name", f"NAME: {error}") from None
    if _in_use(env, name):
        detail = f"There is already a token named {name}. Revoke it, or choose another name."
        raise ProblemError(409, "name_taken", detail)
    # Logged second, for its id. A token that could not be logged is never shown, so never used.
    made, token = env.tokens.create(name, env.now(), scopes)
    env.log.record(
        by, "create_token", operator=made.id, name=name, scopes=[*made.limited_to] or None
    )
    return made, token


def revoke_operator_token(env: OperatorsEnv, by: Actor, name_or_id: str) -> list[OperatorToken]:
    if not (found := _in_use(env, name_or_id)):
        detail = f"No token in use has the name or id {name_or_id!r}. See `zole token list`."
        raise ProblemError(404, "token_not_found", detail)
    for token in found:
        _revoke(env, by, token)
    return found


def repeat_revocations(env: OperatorsEnv, by: Actor, entries: Sequence[Json]) -> int:
    """Revoke the tokens that a saved feed says were revoked. Returns how many were in use.

    An earlier release's feed does not say which token it was, so all of that time are revoked.
    """
    revoked = 0
    for entry in entries:
        if entry["type"] == "operator_acted" and entry["action"] == _REVOKE:
            logged, meant = env.log.entry(entry["log_seq"]), entry.get("token")
            if logged and logged.hash == entry["log_head"]:
                meant = logged.details["operator"]
            for token in env.tokens.all():
                is_older = token.created_at <= parse_instant(entry["at"])
                if (token.id == meant if meant else is_older) and token.revoked_at is None:
                    _revoke(env, by, token)
                    revoked += 1
    return revoked


def _revoke(env: OperatorsEnv, by: Actor, token: OperatorToken) -> None:
    for_the_feed = {"token": token.id, PUBLISHED: ["token"]}
    env.log.record(by, _REVOKE, operator=token.id, name=token.name, **for_the_feed)
    env.tokens.revoke(token, env.now())


def _in_use(env: OperatorsEnv, name_or_id: str) -> list[OperatorToken]:
    tokens = env.tokens.all()
    return [t for t in tokens if t.revoked_at is None and name_or_id in (t.name, t.id)]
