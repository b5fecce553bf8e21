"""What open streams cost: memory, a move's latency, and what is left when their clients vanish.

    python -m benchmarks.streams [--streams 10000] [--seconds 16] [--rate 200]

`zole api` with two processes, on a durable Redis. Every table has three seated players, each with
a stream of their own that carries their view. Moves are made at some of those same tables, before,
while and after the streams are open, and then for a second crowd. Memory is the resident size of
the processes that answer HTTP, so it leaves out the kernel's own buffers for the sockets. Exits
with 1 if a target is missed.
"""

import argparse
import http.client
import json
import resource
import socket
import statistics
import struct
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from benchmarks.targets import conclude
from tests.support.clients import QUICK
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import Server
from tests.support.streams import read_until, send_get
from tests.support.waiting import eventually

MOST_KIB_A_STREAM = 30
MOST_SLOWDOWN = 2
MOST_GROWTH = 0.05
HEARTBEAT_SECONDS = 15
TABLES_IN_PLAY = 50
TRIOS = 100
SETTLE_SECONDS = 4  # A table stays subscribed to for 2 after its last watcher leaves.


class Client:
    """Leaner than httpx, whose own time would hide some of the server's."""

    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def call(self, method, path, token=None, body=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        payload = None if body is None else json.dumps(body).encode()
        self._connection.request(method, path, payload, headers)
        response = self._connection.getresponse()
        text = response.read()
        assert response.status < 300, text
        return json.loads(text)

    def close(self):
        self._connection.close()


class Table:
    def __init__(self, client, tokens):
        self.tokens = tokens
        created = client.call("POST", "/v1/tables", tokens[0], {"rules": QUICK})
        self.path = f"/v1/tables/{created['id']}"
        for token in tokens[1:]:
            view = client.call("POST", f"{self.path}/seats", token, {})
        self._note(view)

    def move(self, client):
        """The seconds that the move took."""
        token = self.tokens[self.on_turn]
        action = client.call("GET", self.path, token)["legal_actions"][0]
        started = time.perf_counter()
        view = client.call("POST", f"{self.path}/actions", token, action)
        took = time.perf_counter() - started
        self._note(view)
        return took

    def watch(self, port, seat):
        self.watched_from = self.version
        headers = {"Authorization": f"Bearer {self.tokens[seat]}"}
        return send_get(port, f"{self.path}/stream", headers, after=self.version, view="true")

    def _note(self, view):
        self.version, self.on_turn = view["version"], view["turn"]["seat"]


def make_tables(port, count):
    # Several connections, so that every process has filled its cache before memory is measured.
    clients = [Client(port) for _ in range(8)]
    trios = [
        [clients[0].call("POST", "/v1/players", body={"name": "Anna"})["token"] for _ in range(3)]
        for _ in range(min(TRIOS, count))
    ]
    tables = [Table(clients[n % 8], trios[n % len(trios)]) for n in range(count)]
    for client in clients:
        client.close()
    return tables


def time_moves(port, tables, seconds, rate):
    clients = [Client(port) for _ in range(8)]
    started, times = time.monotonic(), []
    for client, table in zip(cycle(clients), cycle(tables)):
        if (elapsed := time.monotonic() - started) > seconds:
            break
        time.sleep(max(0, len(times) / rate - elapsed))
        times.append(table.move(client))
    for client in clients:
        client.close()
    return times


def open_streams(port, tables, count):
    streams = []
    for first in range(0, count, 10):
        batch = [tables[n // 3].watch(port, n % 3) for n in range(first, min(count, first + 10))]
        for stream in batch:
            assert read_until(stream, b"retry:").startswith(b"HTTP/1.1 200")
        streams += batch
    return streams


def check_alive(streams, tables):
    give_up = time.monotonic() + 6 * HEARTBEAT_SECONDS
    for n, stream in enumerate(streams):
        table = tables[n // 3]
        moved = table.version > table.watched_from
        marker, received = b"id: %d\n" % table.version if moved else b": heartbeat", b""
        while marker not in received:
            more = stream.recv(65536)
            assert more, f"stream {n} ended"
            assert time.monotonic() < give_up, f"stream {n} never got {marker!r}"
            received += more


def vanish(streams):
    """Half are reset, and half closed."""
    for stream in streams[::2]:
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    for stream in streams:
        stream.close()


class Processes:
    """Those that answer HTTP."""

    def __init__(self, server, redis):
        self._redis = redis.client
        server.settle()
        self._all = [child for child in server.processes()[1:] if child.net_connections()]
        assert len(self._all) == 2, self._all

    def mib(self):
        return sum(process.memory_info().rss for process in self._all) / 2**20

    def files(self):
        """Open files of every kind, but for the connections to Redis."""
        return sum(process.num_fds() for process in self._all) - self.to_redis()

    def to_redis(self):
        return self._redis.info("clients")["connected_clients"] - 1


def p99(times):
    return statistics.quantiles(times, n=100)[98]


def describe(times):
    median, tail = statistics.median(times) * 1e3, p99(times) * 1e3
    return f"p50 {median:.2f} ms, p99 {tail:.2f} ms, of {len(times):,}"


def measure(server, api, count, seconds, rate):
    port = server.port
    server.http.close()
    tables = make_tables(port, -(-count // 3))
    in_play = tables[:TABLES_IN_PLAY]
    without = time_moves(port, in_play, seconds / 4, rate)
    # The pools of connections to Redis never shrink, so a few streams first bring them to size.
    vanish(open_streams(port, tables, min(count, 50)))
    time.sleep(SETTLE_SECONDS)
    mib_before, files_before, redis_before = api.mib(), api.files(), api.to_redis()

    streams = open_streams(port, tables, count)
    watched = time_moves(port, in_play, seconds, rate)
    check_alive(streams, tables)
    mib_open, files_open, redis_open = api.mib(), api.files(), api.to_redis()

    vanish(streams)
    vanished = time.monotonic()
    with suppress(TimeoutError):
        eventually(lambda: api.files() <= files_before, seconds=15, every=0.1)
    freed_in, files_after = time.monotonic() - vanished, api.files()
    time.sleep(SETTLE_SECONDS)
    mib_after, redis_after = api.mib(), api.to_redis()
    without += time_moves(port, in_play, seconds / 4, rate)

    again = open_streams(port, tables, count)
    time_moves(port, in_play, seconds, rate)
    check_alive(again, tables)
    mib_again = api.mib()
    vanish(again)

    kib, slowdown = (mib_open - mib_before) * 1024 / count, p99(watched) / p99(without)
    regrown = mib_again / mib_open - 1
    print(f"{count:,} streams at {len(tables):,} tables")
    print(f"Memory: {mib_before:.1f} MiB before, {mib_open:.1f} open, {mib_after:.1f} after")
    print(f"Memory with as many streams opened a second time: {mib_again:.1f} MiB")
    print(
        f"Files: {files_before} before, {files_open:,} open, {files_after} {freed_in:.1f} s after"
    )
    print(f"Connections to Redis: {redis_before} before, {redis_open} open, {redis_after} after")
    print(f"Moves with no stream: {describe(without)}")
    print(f"Moves with streams:   {describe(watched)}")
    return {
        f"{kib:.1f} KiB a stream, of at most {MOST_KIB_A_STREAM}": kib <= MOST_KIB_A_STREAM,
        f"p99 is {slowdown:.2f} times as long, of under {MOST_SLOWDOWN}": slowdown < MOST_SLOWDOWN,
        "open files are back": files_after <= files_before,
        "connections to Redis are back": redis_after <= redis_before,
        f"a second crowd adds {regrown:+.1%} of memory, of under {MOST_GROWTH:+.0%}": (
            regrown < MOST_GROWTH
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--streams", type=int, default=10_000)
    parser.add_argument(
        "--seconds",
        type=float,
        default=HEARTBEAT_SECONDS + 1,
        help="of moves beside each crowd; the default spans every stream's heartbeat",
    )
    parser.add_argument("--rate", type=float, default=200, help="moves a second, at most")
    flags = parser.parse_args()
    most_files = flags.streams + 1_000
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most_files), hard))
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder, *DURABLE) as redis,
        Server(Path(folder) / "data", "api", redis_url=redis.url, api_processes=2) as server,
    ):
        targets = measure(
            server, Processes(server, redis), flags.streams, flags.seconds, flags.rate
        )
    conclude(targets)


if __name__ == "__main__":
    main()
