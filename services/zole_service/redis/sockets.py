"""redis-py's connections, taught to leave a demoted server and to accept a group's certificate."""

import ssl
from collections.abc import Sequence
from typing import Any

import redis
from redis.exceptions import MasterDownError, ReadOnlyError

# As ReadOnlyError: what a blocked command gets, and what early releases of 7.0 tell a script.
_DEMOTED = ("instance state changed", "readonly replica")
_WRONG_NAME = (62, 64)  # OpenSSL's codes for a certificate of another host name, or address.


def leaving_replicas(base: Any) -> Any:
    """A connection class for one pool, to which READONLY means that the connection is dead.

    A failover can leave open connections on the old primary. When one of them
    finds that out, the others connect again too: they would read stale data, and hear no news.
    """

    class Connection(base):  # type: ignore[misc]
        demotions = 0
        _demotions_at_connect = 0

        def _connect(self) -> Any:
            self._demotions_at_connect = Connection.demotions
            return super()._connect()

        def can_read(self, *arguments: Any, **options: Any) -> Any:
            self._leave_if_demoted()
            return super().can_read(*arguments, **options)

        def send_packed_command(self, *arguments: Any, **options: Any) -> None:
            self._leave_if_demoted()
            if not self.is_connected:
                self.connect()  # This asks Sentinel. Sending would try the old address.
            super().send_packed_command(*arguments, **options)

        def read_response(self, *arguments: Any, **options: Any) -> Any:
            if "timeout" in options:  # A subscriber, which may otherwise send nothing for seconds.
                self._leave_if_demoted()
            try:
                return super().read_response(*arguments, **options)
            except (redis.ResponseError, redis.ConnectionError) as error:
                # redis-py's connection for Sentinel has made a ConnectionError of it.
                is_wrapped = isinstance(error, redis.ConnectionError)
                if not _means_demoted(error.__context__ if is_wrapped else error):
                    raise
                Connection.demotions = max(Connection.demotions, self._demotions_at_connect + 1)
                self.disconnect()
                raise redis.ConnectionError(f"The server is a replica: {error}") from error

        def _leave_if_demoted(self) -> None:
            if self._demotions_at_connect != Connection.demotions and self.is_connected:
                self.disconnect()
                raise redis.ConnectionError("The server has become a replica.")

    return Connection


def _means_demoted(error: BaseException | None) -> bool:
    return isinstance(error, ReadOnlyError | MasterDownError) or any(
        words in str(error) for words in _DEMOTED
    )


def accepting_names(base: Any, names: Sequence[str]) -> Any:
    """A TLS connection class that takes a certificate for the address or for any of `names`.

    Sentinel and a cluster tell of their nodes by IP address, which few certificates hold.
    """

    class Connection(base):  # type: ignore[misc]
        host: str
        _expected: str | None = None

        def _connect(self) -> Any:
            *others, last = dict.fromkeys([self._expected or self.host, self.host, *names])
            for name in others:
                self._expected = name
                try:
                    return super()._connect()
                except ssl.SSLCertVerificationError as error:
                    if error.verify_code not in _WRONG_NAME:
                        raise
            self._expected = last
            return super()._connect()

        def _wrap_socket_with_ssl(self, sock: Any) -> Any:
            address, self.host = self.host, self._expected or self.host
            try:
                return super()._wrap_socket_with_ssl(sock)
            finally:
                self.host = address

    return Connection
