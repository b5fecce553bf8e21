"""A deployment whose every process can be killed or frozen, and started again."""

import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.support.clients import OPERATOR_TOKEN
from tests.support.redis_groups import Cluster, Node
from tests.support.redis_server import DURABLE
from tests.support.server import ZOLE, zole_environment
from tests.support.waiting import eventually, free_port
from zole_service.app import Settings


class Process:
    """One `zole` command, with any children that it has."""

    def __init__(self, arguments, environment, log):
        self._argv, self._environment, self._log = [*ZOLE, *arguments], environment, log

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._argv, env=self._environment, stdout=log, stderr=log, start_new_session=True
            )

    def signal(self, number):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()


class Stage:
    """The store is a `cluster`, or a `pair` of the given class, or one server with the queue."""

    def __init__(self, folder, clustered, replicas=None, pair=None):
        self.folder, self._clustered, self._replicas = folder, clustered, replicas
        self.log = folder / "zole.log"
        self._make_pair, self.backups, self.testimony = pair, [], None

    def __enter__(self):
        with ExitStack() as running:
            self._start_redis(running)
            self._start_zole(running)
            self.await_ready()
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    @property
    def processes(self):
        return [*self.apis, *self.clocks, *self.workers]

    def await_ready(self):
        if self.cluster:
            eventually(self.cluster.is_whole, seconds=120, every=0.1)
        if self.pair:
            eventually(lambda: self.pair.primary.has_replica, seconds=120, every=0.1)
        for port in self.ports:
            eventually(lambda port=port: self._is_ready(port), seconds=120, every=0.1)

    def _start_redis(self, running):
        self.queue = running.enter_context(
            Node(self.folder / "redis", *(() if self._clustered or self._make_pair else DURABLE))
        )
        self.cluster, self.pair, self.stores = None, None, [self.queue]
        self._store = {"data_dir": self.folder / "data", "redis_url": self.queue.url}
        if self._clustered:
            options = (*DURABLE, "--cluster-node-timeout", "1500")
            self.cluster = running.enter_context(Cluster(self.folder, *options, replicated=True))
            self.stores = self.cluster.nodes
        elif self._make_pair:
            self.pair = running.enter_context(self._make_pair(self.folder, *DURABLE))
            self.stores = [self.pair.primary, self.pair.replica]
        if group := self.cluster or self.pair:
            self._store |= {
                "redis_url": group.url,
                "queue_url": self.queue.url,
                "replicas": self._replicas,
            }
        self.settings = Settings(**self._store)

    def _start_zole(self, running):
        self.environment = zole_environment(
            operator_token=OPERATOR_TOKEN,
            rate_limits="off",
            request_log="off",
            api_processes=1,
            credit_limit=0,
            accept_data_loss=None,
            **self._store,
        )

        def start(*arguments):
            process = Process(arguments, self.environment, self.log)
            process.start()
            running.callback(process.kill)
            return process

        self.ports = [free_port(), free_port()]
        self.apis = [start("api", f"--port={port}") for port in self.ports]
        self.clocks = [start("clock"), start("clock")]
        self.workers = [
            start("worker", "--queue=timeouts", "--queue=results"),
            start("worker", "--queue=timeouts", "--queue=bots", "--queue=results"),
        ]

    def _is_ready(self, port):
        # Nothing restarts them, so that a process which a fault brings down is noticed.
        dead = [each for each in self.processes if each.process.poll() is not None]
        if dead:
            raise RuntimeError(f"{dead[0].process.args[3:]} exited by itself: see {self.log}")
        with suppress(httpx.TransportError), httpx.Client(trust_env=False, verify=False) as http:
            return http.get(f"http://127.0.0.1:{port}/readyz").status_code == 200


@contextmanager
def frozen(*victims):
    """Zole's processes or Redis servers, stopped for the length of the block."""

    def send(number):
        for victim in victims:
            (victim.signal if isinstance(victim, Process) else victim.process.send_signal)(number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)
