"""A primary and its replica behind one loopback address, as managed Redis has them."""

import select
import socket
import socketserver
import threading
from contextlib import ExitStack, suppress

from tests.support.redis_groups import Node
from tests.support.waiting import eventually


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        address = "127.0.0.1", self.server.endpoint.primary.port
        with suppress(OSError), socket.create_connection(address) as node:
            other = {node: self.request, self.request: node}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (ready := select.select([*other], [], [])[0][0]).recv(65_536):
                other[ready].sendall(data)


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128


class Endpoint:
    """New connections go to `primary`. Open ones stay where they are, as after a change of DNS."""

    def __init__(self, folder, *options):
        self._folder, self._options = folder, ("--repl-diskless-sync-delay", "0", *options)

    def __enter__(self):
        with ExitStack() as running:
            self.primary, self.replica = (
                running.enter_context(Node(self._folder / name, *self._options)) for name in "ab"
            )
            self._follow()
            listener = running.enter_context(_Listener(("127.0.0.1", 0), _Relay))
            listener.endpoint = self
            threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
            running.callback(listener.shutdown)
            self.url = f"redis://127.0.0.1:{listener.server_address[1]}"
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def fail_over(self):
        self.replica.client.replicaof("NO", "ONE")
        self.primary, self.replica = self.replica, self.primary
        self._follow()

    def _follow(self):
        self.replica.client.replicaof("127.0.0.1", self.primary.port)
        eventually(lambda: self.replica.follows and self.primary.confirms_writes(), seconds=120)
