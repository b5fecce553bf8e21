"""Running Lua scripts, each of which is a file beside the module that runs it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from hashlib import sha1
from pathlib import Path
from typing import Any, NamedTuple

from redis.exceptions import NoScriptError, OutOfMemoryError

from zole_service.redis.protocol import Client

# A line such as this stands for another file of the same folder: --include effects.lua
_INCLUDE = re.compile(rb"^--include (\S+)$", re.MULTILINE)
_despite_maxmemory = ContextVar("despite_maxmemory", default=False)


@contextmanager
def despite_maxmemory() -> Iterator[None]:
    """Let the block's scripts write to a full Redis. For an operator's rare and small writes."""
    token = _despite_maxmemory.set(True)
    try:
        yield
    finally:
        _despite_maxmemory.reset(token)


class _Script(NamedTuple):
    source: bytes
    sha: str
    keeps_data: bool


class Scripts:
    """The scripts in one module's folder. Make it with `Scripts(__file__)`."""

    def __init__(self, module_file: str) -> None:
        self._folder = str(Path(module_file).parent)

    def run(
        self,
        client: Client,
        name: str,
        keys: Sequence[str],
        *arguments: Any,
        replicated: bool | None = None,
    ) -> Any:
        """Run NAME.lua.

        Where replicas are required, a script that stores data waits for them. One that is flagged
        `no-writes` or `allow-oom` only reads or does housekeeping, and waits only if `replicated`.
        """
        source, sha, keeps_data = _read(self._folder, name)
        execute = client.execute_command
        waits = keeps_data if replicated is None else replicated
        if waits and getattr(client, "has_replicas", False):
            execute = partial(client.replicated, keys[0])
        try:
            return execute("EVALSHA", sha, len(keys), *keys, *arguments)
        except (NoScriptError, OutOfMemoryError) as error:
            if _despite_maxmemory.get():
                source = source.replace(b"#!lua\n", b"#!lua flags=allow-oom\n", 1)
            elif isinstance(error, OutOfMemoryError):
                raise
            return execute("EVAL", source, len(keys), *keys, *arguments)

    def run_many(
        self, client: Client, name: str, calls: Sequence[tuple[Sequence[str], Sequence[Any]]]
    ) -> list[Any]:
        """Run NAME.lua, which must be safe to repeat, with each pair of keys and arguments.

        On one server with no replicas to wait for, they share a round trip and an fsync.
        """
        if client.is_cluster or client.has_replicas:
            return [self.run(client, name, keys, *arguments) for keys, arguments in calls]
        sha = _read(self._folder, name).sha
        commands: list[tuple[Any, ...]] = [
            ("EVALSHA", sha, len(keys), *keys, *arguments) for keys, arguments in calls
        ]
        replies = client.execute_many(commands, raises=False)
        for number, (keys, arguments) in enumerate(calls):
            if isinstance(replies[number], NoScriptError):
                replies[number] = self.run(client, name, keys, *arguments)
            elif isinstance(replies[number], Exception):
                raise replies[number]
        return replies


@cache
def _read(folder: str, name: str) -> _Script:
    source = Path(folder, f"{name}.lua").read_bytes()
    source = _INCLUDE.sub(lambda line: Path(folder, line[1].decode()).read_bytes(), source)
    shebang = source.partition(b"\n")[0]
    keeps_data = b"no-writes" not in shebang and b"allow-oom" not in shebang
    return _Script(source, sha1(source, usedforsecurity=False).hexdigest(), keeps_data)
