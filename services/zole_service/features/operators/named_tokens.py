"""Making and revoking named operator tokens. Both go into the operator log."""

from collections.abc import Collection

from zole.terms import Actor
from zole_service.features.operators.env import OperatorsEnv
from zole_service.features.operators.tokens import OperatorToken
from zole_service.http.scopes import Scope
from zole_service.problems import ProblemError
from zole_service.text.names import clean_name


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
        env.log.record(by, "revoke_token", operator=token.id, name=token.name)
        env.tokens.revoke(token, env.now())
    return found


def _in_use(env: OperatorsEnv, name_or_id: str) -> list[OperatorToken]:
    tokens = env.tokens.all()
    return [t for t in tokens if t.revoked_at is None and name_or_id in (t.name, t.id)]
