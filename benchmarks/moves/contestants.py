"""Each contestant starts its own servers, plays for a while, and returns its moves' latencies."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from benchmarks.moves.connection import Connection
from benchmarks.moves.games import Game
from tests.support.server import Server
from tests.support.waiting import eventually, free_port
from zole_service.app import Settings
from zole_service.processes.redis_binary import find_redis

WARM_UP_SECONDS = 3
BUY_IN = 10_000


def zole(folder, games, seconds, *, streams=False, like_apps=False, **settings):
    """All of `zole serve`, with its private Redis."""
    with Server(folder / "data", **settings) as server:
        server.settle()
        habits = {"own_connections": like_apps, "waits_for_stream": like_apps}
        game = partial(Game, server.port, streams=streams, **habits)
        rules = {"buy_in": BUY_IN} if "credit_limit" in settings else {}
        return measure(lambda log: game(log).play_on(**rules), games, seconds)


def zole_in_real_use(folder, games, seconds):
    """Each player has a connection and waits on a stream, chips are held, and limits count."""
    # All the players are at one address here, and none of them stops to think.
    limits = {"address_requests_per_minute": 10_000_000, "requests_per_minute": 10_000_000}
    settings = {"rate_limits": "on", "credit_limit": 0, **limits}
    return zole(folder, games, seconds, streams=True, like_apps=True, **settings)


def bare_route(folder, games, seconds):
    """On the same kind of Redis, socket and HTTP server, with as many processes."""
    port, unix = free_port(), folder / "redis.sock"
    redis = [find_redis(), "--port", "0", "--unixsocket", unix, "--dir", folder, "--save", ""]
    redis += ["--appendonly", "yes", "--appendfsync", "always"]
    app = f"benchmarks.moves.bare:create_app('unix://{unix}')"
    gunicorn = [sys.executable, "-m", "gunicorn", "-k", "gevent", "--no-control-socket"]
    gunicorn += ["-w", str(Settings().api_processes), "-b", f"127.0.0.1:{port}", app]

    async def append_on(latencies):
        http, version = await Connection.open(port), 0
        try:
            while True:
                sent = time.perf_counter()
                move = {"type": "play", "card": "QC", "version": version}
                version = (await http.call(f"/{id(http)}", body=move))["version"]
                latencies.append(time.perf_counter() - sent)
        finally:
            http.transport.close()

    with _running(redis, unix.exists), _running(gunicorn, lambda: _listens(port)):
        time.sleep(2)  # Both workers must be up, or the first would get every connection.
        return measure(append_on, games, seconds)


def install_boardgame(folder, *packages):
    """`packages` take the place of those in package.json."""
    shutil.copytree(Path(__file__).with_name("boardgame"), folder)
    install = ["npm", "install", "--silent", "--no-package-lock", "--ignore-scripts", "--no-audit"]
    subprocess.run([*install, *packages], cwd=folder, check=True)


def boardgame(installed, folder, games, seconds, *, files):
    port = free_port()
    server = ["env", "NODE_ENV=production", "node", installed / "server.js", str(port)]
    with _running(server + [folder] * files, lambda: _listens(port)):
        load = ["node", installed / "load.js", *map(str, (port, games, WARM_UP_SECONDS, seconds))]
        return json.loads(subprocess.check_output(load, timeout=seconds + 60))


def measure(play, games, seconds):
    async def run():
        latencies, tasks = [], []
        for _ in range(games):
            # Connections that arrive in one instant can all go to one of the server's processes.
            await asyncio.sleep(0.05)
            tasks.append(asyncio.create_task(play(latencies)))
        for span in (WARM_UP_SECONDS, seconds):
            latencies.clear()
            ended, _ = await asyncio.wait(tasks, timeout=span, return_when="FIRST_EXCEPTION")
            for task in ended:
                task.result()
        return list(latencies)

    return asyncio.run(run())


@contextmanager
def _running(command, ready):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(ready)
            yield
        finally:
            process.terminate()


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
