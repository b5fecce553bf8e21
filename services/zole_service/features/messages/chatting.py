"""Who may say what at a table."""

from zole.errors import NotAllowedError
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.messages.chat import Message
from zole_service.features.messages.env import ChatEnv
from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import Caller, invalid_token, while_suspended
from zole_service.problems import ProblemError


def send(
    env: ChatEnv,
    caller: Caller,
    table_id: TableId,
    text: str | None,
    phrase: str | None,
    key: IdempotencyKey | None,
) -> Message:
    """Store a message. A retry of an accepted request is not checked again."""
    loaded, player = env.tables.load(table_id), caller.player_id
    message = Message(player, text, phrase, loaded.now)
    if earlier := env.messages.accepted(table_id, key):
        return earlier
    if loaded.require_visible(caller).table.seat_of(player) is None:
        raise NotAllowedError("not_seated", "Only a table's own players can write to it.")
    if caller.suspended:
        raise while_suspended("chat")
    refuse_if_muted(env.players, player, loaded.now)
    if (mode := env.modes.of(table_id)) == "off":
        raise ProblemError(409, "chat_off", "Chat is turned off at this table.")
    if mode == "phrases" and text is not None:
        raise ProblemError(409, "phrases_only", "This table allows no `text`. Send a `phrase`.")
    stored = env.messages.add(table_id, message, key)
    if env.players.get(player) is None:  # They were erased while this request was under way.
        env.messages.erase(player)
        raise invalid_token()
    return stored
