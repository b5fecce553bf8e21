"""Checking Redis's ACL at start. Lua does not roll back, so a script must never meet a refusal."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import redis
from redis.exceptions import NoPermissionError

from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

LEAST_ACL = (
    "~zole:* ~rq:* &zole:* +@read +@write +@scripting +@pubsub +@transaction +@connection "
    "-@dangerous +info +time +config|get +client|list +cluster|slots +cluster|nodes"
)
_CALLED = re.compile(r"""redis\.p?call\(\s*['"](\w+)['"]""")

_lua = Scripts(__file__)


def require_permitted(client: Client) -> None:
    try:
        for server in client.primaries():
            if forbidden := _lua.run(server, "permitted", [], json.dumps(_trials(server))):
                raise _refusal(b", ".join(sorted(set(forbidden))).decode())
    except NoPermissionError as error:
        raise _refusal(f"run scripts ({str(error).rstrip('.')})") from error


def _trials(server: Any) -> list[list[str]]:
    """Each command of any script, with as many arguments as it needs, and the use of channels."""
    channels = layout.DUE_CHANNEL, f"zole:{layout.new_id()}"
    trials = [["PUBLISH", channels[0], ""], ["SUBSCRIBE", channels[0]], ["SSUBSCRIBE", channels[1]]]
    scripts = Path(__file__).parents[1].rglob("*.lua")
    names = sorted({name for path in scripts for name in _CALLED.findall(path.read_text("utf-8"))})
    with suppress(redis.ResponseError):  # Hosted servers may disable COMMAND.
        # In lower case, for which redis-py leaves the reply as it is.
        for name, arity, *_ in filter(None, server.execute_command("command info", *names)):
            arguments = [layout.in_shard(0, "index")] * (abs(arity) - 1)
            trials.append([name.decode().upper(), *arguments])
    return trials


def _refusal(what: str) -> StartupError:
    return StartupError(
        f"Redis's ACL does not let this user {what} on zole's keys and channels. "
        f"Give it at least: {LEAST_ACL}"
    )
