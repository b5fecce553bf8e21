"""Lua scripts, which live in files of their own beside the code that calls them."""

from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha1
from importlib.resources import files
from typing import Any, NamedTuple

from redis.exceptions import NoScriptError

from zole_service.store.connection import Client


class _Script(NamedTuple):
    source: bytes
    sha: str
    keeps_data: bool


def run_script(
    client: Client, name: str, keys: Sequence[str], *arguments: Any, replicated: bool | None = None
) -> Any:
    """Run store/lua/NAME.lua.

    Where replicas are required, a script that stores data waits for them. One that is flagged
    `no-writes` or `allow-oom` only reads or keeps the books, and waits only if `replicated`.
    """
    source, sha, keeps_data = _script(name)
    execute = client.execute_command
    if getattr(client, "replicas", 0) and (keeps_data if replicated is None else replicated):
        execute = partial(client.replicated, keys[0])
    try:
        return execute("EVALSHA", sha, len(keys), *keys, *arguments)
    except NoScriptError:
        return execute("EVAL", source, len(keys), *keys, *arguments)


@cache
def _script(name: str) -> _Script:
    source = files("zole_service.store").joinpath("lua", f"{name}.lua").read_bytes()
    shebang = source.partition(b"\n")[0]
    keeps_data = b"no-writes" not in shebang and b"allow-oom" not in shebang
    return _Script(source, sha1(source, usedforsecurity=False).hexdigest(), keeps_data)
