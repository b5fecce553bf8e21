"""Lua scripts, which live in files of their own beside the code that calls them."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha1
from importlib.resources import files
from typing import Any

from redis.exceptions import NoScriptError

from zole_service.store.connection import Client


def run_script(client: Client, name: str, keys: Sequence[str], *arguments: Any) -> Any:
    """Run store/lua/NAME.lua."""
    source, sha = _script(name)
    try:
        return client.evalsha(sha, len(keys), *keys, *arguments)
    except NoScriptError:
        return client.eval(source, len(keys), *keys, *arguments)


@cache
def _script(name: str) -> tuple[bytes, str]:
    source = files("zole_service.store").joinpath("lua", f"{name}.lua").read_bytes()
    return source, sha1(source, usedforsecurity=False).hexdigest()
