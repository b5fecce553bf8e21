"""The real `zole` processes."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil

from tests.support.clients import OPERATOR_TOKEN, Caller
from tests.support.waiting import eventually, free_port

ZOLE = (sys.executable, "-m", "zole_service")


def zole_environment(**settings):
    """This process's variables, with these ZOLE_ settings and no others.

    For speed most tests' Redis keeps nothing on disk. That is accepted unless they say otherwise.
    """
    settings = {"accept_data_loss": "on" if settings.get("redis_url") else None} | settings
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ZOLE_")}
    given = {f"ZOLE_{name.upper()}": str(v) for name, v in settings.items() if v is not None}
    return inherited | given


class Server:
    """`zole serve`, or `zole api` with `command="api"`, on a free port. Its output is in `log`."""

    def __init__(self, data_dir, command="serve", program=ZOLE, **settings):
        self.data_dir, self.port = data_dir, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data_dir.parent / f"zole-{self.port}.log"
        defaults = {"operator_token": OPERATOR_TOKEN, "rate_limits": "off", "port": self.port}
        self.environment = zole_environment(data_dir=data_dir, **defaults | settings)
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.nobody = Caller(self.http)
        self.operator = Caller(self.http, OPERATOR_TOKEN)
        self._program, self._command = program, command
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.http.close()
        self.stop()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self._program, self._command], env=self.environment, stdout=log, stderr=log
            )
        try:
            eventually(self._is_up, seconds=120, every=0.1)
        except BaseException:
            self.kill()
            raise

    def player(self, name="Anna"):
        return Caller.guest(self.http, name)

    def processes(self):
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(self.process.pid)
            return [root, *root.children(recursive=True)]
        return []

    def cpu_seconds(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def settle(self):
        """Wait until it is idle: the search worker goes on loading the solver after it is ready."""

        def is_idle():
            before = self.cpu_seconds()
            time.sleep(1)
            return self.cpu_seconds() - before < 0.1

        eventually(is_idle, seconds=180)

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        """`kill -9` of every process at once: none gets to see another die."""
        processes = self.processes()
        for end in (psutil.Process.suspend, psutil.Process.kill):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    end(process)
        self.process.wait()

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        probe = "/readyz" if self._command == "serve" else "/healthz"
        with suppress(httpx.TransportError):
            return self.http.get(probe, timeout=2).status_code == 200
