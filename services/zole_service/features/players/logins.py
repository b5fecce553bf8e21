"""Which player a login belongs to. This only finds them: the proof is in the player's own hash."""

from zole_service.http.callers import PlayerId
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


def player_of_login(client: Client, login: str) -> PlayerId | None:
    player = client.get(_key(login))
    return None if player is None else PlayerId(player.decode(errors="replace"))


def point_login(client: Client, login: str, seen: str | None, player: str | None) -> bool:
    """False if the login no longer points at `seen`."""
    return bool(_lua.run(client, "login_point", [_key(login)], seen or "", player or ""))


def _key(login: str) -> str:
    return f"zole:login:{{{login}}}"
