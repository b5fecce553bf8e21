"""Each contestant starts its own servers, plays for a while, and returns its moves' latencies."""

import asyncio
import json
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.baseline import INSTALLED
from benchmarks.moves.games import REAL_USE, Game
from tests.support.server import Server
from tests.support.waiting import eventually, free_port

WARM_UP_SECONDS = 3


def zole(folder, games, seconds):
    """All of `zole serve`, with its private Redis, in real use."""
    with Server(folder / "data", **REAL_USE) as server:
        server.settle()
        return measure(lambda latencies: Game(server.port, latencies).play_on(), games, seconds)


def install_boardgame(name, *packages):
    """Returns its folder. `packages` take the place of those in package.json."""
    if shutil.which("npm") is None:
        raise SystemExit("boardgame.io needs Node and npm.")
    folder = INSTALLED / name
    shutil.copytree(Path(__file__).with_name("boardgame"), folder, dirs_exist_ok=True)
    install = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--prefer-offline"]
    subprocess.run([*install, *packages], cwd=folder, check=True)
    return folder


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
