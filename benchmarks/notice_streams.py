"""The memory that idle streams of notices take.

    python -m benchmarks.notice_streams [--streams 10000]

`zole api` with two processes, and one stream for each of as many players. Memory is the resident
size of those processes, once every stream has had a heartbeat. Exits with 1 above the target.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.streams import MOST_KIB_A_STREAM, Client, Processes, vanish
from tests.support.notices import NOTICES
from tests.support.redis_server import RedisServer
from tests.support.server import Server
from tests.support.streams import read_until, send_get
from zole_service.http.serving.server import allow_many_files


def sign_up(port, count):
    clients = [Client(port) for _ in range(8)]  # Several, so that both processes are warm.
    players = [
        clients[n % 8].call("POST", "/v1/players", body={"name": "Anna"}) for n in range(count)
    ]
    for client in clients:
        client.call("GET", NOTICES, players[0]["token"])
        client.close()
    return [{"Authorization": f"Bearer {player['token']}"} for player in players]


def kib_a_stream(port, api, count):
    players, streams = sign_up(port, count), []
    before = api.mib()
    for headers in players:
        streams.append(send_get(port, f"{NOTICES}/stream", headers))
        assert read_until(streams[-1], b"retry:").startswith(b"HTTP/1.1 200")
    for stream in streams:
        read_until(stream, b": heartbeat")
    held = api.mib()
    vanish(streams)
    print(f"{count:,} streams of notices. Memory: {before:.1f} MiB before, {held:.1f} open")
    return (held - before) * 1024 / count


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--streams", type=int, default=10_000)
    flags = parser.parse_args()
    allow_many_files()
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder) as redis,
        Server(Path(folder) / "data", "api", redis_url=redis.url, api_processes=2) as server,
    ):
        kib = kib_a_stream(server.port, Processes(server, redis), flags.streams)
    met = kib <= MOST_KIB_A_STREAM
    print(
        "met:   " if met else "MISSED:", f"{kib:.1f} KiB a stream, of at most {MOST_KIB_A_STREAM}"
    )
    sys.exit(not met)


if __name__ == "__main__":
    main()
