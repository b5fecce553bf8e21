"""What operators do to credentials and people. All of it goes into the operator log."""

from zole import Actor
from zole_service.app import Service
from zole_service.features.operators.recording import record
from zole_service.features.operators.tokens import OperatorToken, OperatorTokens
from zole_service.features.players.erasure import erase
from zole_service.problems import ProblemError
from zole_service.text.names import clean_name


def operator_tokens(service: Service) -> OperatorTokens:
    return OperatorTokens(service.redis, service.keyring)


def create_operator_token(service: Service, by: Actor, name: str) -> tuple[OperatorToken, str]:
    try:
        name = clean_name(name)
    except ValueError as error:
        raise ProblemError(422, "invalid_name", f"NAME: {error}") from None
    if _in_use(service, name):
        detail = f"There is already a token named {name}. Revoke it, or choose another name."
        raise ProblemError(409, "name_taken", detail)
    # Logged second, for its id. A token that could not be logged is never shown, so never used.
    made, token = operator_tokens(service).create(name, service.now())
    record(service, by, "create_token", operator=made.id, name=name)
    return made, token


def revoke_operator_token(service: Service, by: Actor, name_or_id: str) -> list[OperatorToken]:
    if not (found := _in_use(service, name_or_id)):
        detail = f"No token in use has the name or id {name_or_id!r}. See `zole token list`."
        raise ProblemError(404, "token_not_found", detail)
    for token in found:
        record(service, by, "revoke_token", operator=token.id, name=token.name)
        operator_tokens(service).revoke(token, service.now())
    return found


def revoke_guest_tokens(service: Service, by: Actor, player: str) -> None:
    _require_player(service, player)
    record(service, by, "revoke_guest_tokens", player=player)
    service.players.revoke_tokens(player)


def erase_player(service: Service, by: Actor, player: str) -> None:
    _require_player(service, player)
    record(service, by, "erase_player", player=player)
    erase(service, player)


def _in_use(service: Service, name_or_id: str) -> list[OperatorToken]:
    tokens = operator_tokens(service).all()
    return [t for t in tokens if t.revoked_at is None and name_or_id in (t.name, t.id)]


def _require_player(service: Service, player: str) -> None:
    if service.players.get(player) is None:
        raise ProblemError(404, "player_not_found", "There is no such player, or they are erased.")
