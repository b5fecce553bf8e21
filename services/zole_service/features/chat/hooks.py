"""A player's messages are in their download, and are erased with them."""

from zole.codec import Json
from zole_service.features.chat.store import Messages
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import KeyGroup, Stage

# After the messages, so that erasure finds every one that a restore brings back.
WHERE_PLAYERS_WROTE = KeyGroup(r"zole:chatted:.*", Stage.PEOPLE)


@ERASE
def forget_messages(messages: Messages, player: PlayerId) -> None:
    messages.erase(player)


@OWN_DATA
def own_messages(messages: Messages, player: PlayerId) -> Json:
    written = messages.written_by(player)
    return {"messages": [message.as_json() | {"table": table} for table, message in written]}
