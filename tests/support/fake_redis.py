"""fakeredis in the place of a Redis server, for code that runs in the tests' own process."""

from contextlib import ExitStack
from hashlib import sha1
from unittest import mock

import fakeredis
import redis
from fakeredis.commands_mixins.scripting_mixin import ScriptingCommandsMixin

# fakeredis lacks two things of Redis 7's Lua: the `#!lua` line, and raising an `error_reply`.
_PRELUDE = b"local error = function(e) error(type(e) == 'table' and e.err or e) end "


class _Connection(fakeredis.FakeRedisConnection):
    def read_response(self, **options):
        """fakeredis would ignore the timeout."""
        if options.get("timeout") and not self.can_read(options["timeout"]):
            raise redis.TimeoutError
        return super().read_response(**options)


class FakeRedisServer:
    """While it is open, a connection pool that is made for its `url` leads to fakeredis."""

    def __init__(self, folder):
        self._path = str(folder / "fakeredis.sock")
        self._server = fakeredis.FakeServer(version=(7, 0))
        self.url = f"unix://{self._path}"
        self.client = fakeredis.FakeRedis(server=self._server)

    def __enter__(self):
        make_pool, run_lua = redis.BlockingConnectionPool.__init__, ScriptingCommandsMixin.eval
        to_fake = {"connection_class": _Connection, "server": self._server}

        def make_fake_pool(pool, **options):
            if options.get("path") == self._path:
                del options["path"]
                options |= to_fake
            make_pool(pool, **options)

        def run_redis_7_lua(socket, script, *arguments):
            socket._server.script_cache[sha1(script).hexdigest().encode()] = script
            return run_lua(socket, _PRELUDE + script.replace(b"#!lua", b"--", 1), *arguments)

        def info(client, *sections):
            is_fake = client.connection_pool.connection_kwargs.get("server") is self._server
            if not is_fake:
                return real_info(client, *sections)
            if isinstance(client, redis.client.Pipeline):
                return client.hgetall("no such key")  # Its reply is an empty dict.
            return {"redis_version": "7.0.0"}

        real_info = redis.Redis.info  # fakeredis has no INFO.
        self._patches = ExitStack()
        for patch in (
            mock.patch.object(redis.BlockingConnectionPool, "__init__", make_fake_pool),
            mock.patch.object(ScriptingCommandsMixin, "eval", run_redis_7_lua),
            mock.patch.object(redis.Redis, "info", info),
        ):
            self._patches.enter_context(patch)
        return self

    def __exit__(self, *_):
        self._patches.close()
