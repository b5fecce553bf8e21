"""A real Redis on a free loopback port."""

import subprocess

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.waiting import eventually, free_port
from zole_service.processes.redis_binary import find_redis

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


class RedisServer:
    def __init__(self, folder, *options, binary=None):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis(port=self.port, host="127.0.0.1", retry=Retry(NoBackoff(), 1))
        self._argv = [
            *(binary or find_redis(), "--bind", "127.0.0.1", "--port", str(self.port)),
            *("--dir", folder, "--save", "", "--logfile", "redis.log", *options),
        ]
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self._argv)
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "Redis did not start: see redis.log"
        try:
            return self.client.ping()
        except redis.RedisError:
            return False
