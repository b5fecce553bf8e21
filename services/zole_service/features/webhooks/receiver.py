"""Posting to the operator's URL, signed as Standard Webhooks prescribes."""

import socket
import threading
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any, Literal, TypeAlias
from urllib.parse import unquote

import orjson
import structlog
import urllib3
from standardwebhooks import Webhook

from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.messages import WebhookMessage
from zole_service.lifecycle import CHECK_SETTINGS
from zole_service.problems import StartupError

Outcome: TypeAlias = Literal["delivered", "refused", "gone", "unreachable", "timed_out"]

TIMEOUT_SECONDS = 5.0
AT_ONCE = 16
_PREFIX = "whsec_"
_LEAST_SECRET_BYTES = 24
_log = structlog.get_logger()


def webhook_secrets(env: WebhooksEnv) -> list[str]:
    derived = b64encode(env.keyring.mac("webhook-secret", b"")).decode()
    return (env.settings.webhook_secret or "").replace(",", " ").split() or [_PREFIX + derived]


@CHECK_SETTINGS
def check_webhook_settings(env: WebhooksEnv) -> None:
    """A mistake should stop the start, and not show as webhooks that never come."""
    if env.settings.webhook_url:
        _keys(env)
        _url(env)


def post(env: WebhooksEnv, message: WebhookMessage) -> Outcome:
    url, body, sent_at = _url(env), orjson.dumps(message.body), env.now() // 1000
    at = datetime.fromtimestamp(sent_at, UTC)
    signature = " ".join(Webhook(key).sign(message.id, at, body) for key in _keys(env))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "zole",
        "webhook-id": message.id,
        "webhook-timestamp": str(sent_at),
        "webhook-signature": signature,
    } | urllib3.make_headers(basic_auth=url.auth and unquote(url.auth), basic_auth_encoding="utf-8")
    try:
        response = _pool().request(
            "POST",
            url._replace(auth=None).url,
            body=body,
            headers=headers,
            timeout=urllib3.Timeout(total=TIMEOUT_SECONDS),
            retries=False,
            redirect=False,
            preload_content=False,
        )
    except urllib3.exceptions.HTTPError as error:
        # Only its kind: its text holds the URL, which may hold a secret.
        _log.warning("webhook_failed", id=message.id, error=type(error).__name__)
        refused = isinstance(error, urllib3.exceptions.NewConnectionError)
        slow = isinstance(error, urllib3.exceptions.TimeoutError) and not refused
        return "timed_out" if slow else "unreachable"
    # The status says all. A body could be endless, so one that is not empty costs the connection.
    if response.length_remaining == 0:
        response.drain_conn()
    else:
        response.close()
    response.release_conn()
    if 200 <= response.status < 300:
        return "delivered"
    _log.warning("webhook_failed", id=message.id, status=response.status)
    if response.status == 410:
        _log.error("webhooks_stopped", detail="The receiver is gone. See `zole webhooks resume`.")
        env.pauses.stop()
        return "gone"
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        env.pauses.pause(round(1000 * (urllib3.Retry().get_retry_after(response) or 0)))
    return "refused"


def _url(env: WebhooksEnv) -> urllib3.util.Url:
    try:
        url = urllib3.util.parse_url(env.settings.webhook_url or "")
    except urllib3.exceptions.LocationParseError:
        url = urllib3.util.Url()
    if url.scheme not in ("http", "https") or not url.host:
        raise StartupError("--webhook-url must be a URL that starts with http:// or https://.")
    return url


def _keys(env: WebhooksEnv) -> list[bytes]:
    return [_key(secret) for secret in webhook_secrets(env)]


def _key(secret: str) -> bytes:
    try:
        key = b64decode(secret.removeprefix(_PREFIX), validate=True)
    except ValueError:
        key = b""
    if not secret.startswith(_PREFIX) or len(key) < _LEAST_SECRET_BYTES:
        raise StartupError(
            f"--webhook-secret must be {_PREFIX} and then {_LEAST_SECRET_BYTES} or more random "
            f"bytes in base64. Make one with: echo {_PREFIX}$(openssl rand -base64 32)"
        )
    return key


@cache
def _pool() -> urllib3.PoolManager:
    """Its connections have a deadline for the whole answer. urllib3's is for each single read."""
    manager = urllib3.PoolManager(maxsize=AT_ONCE)
    kinds: dict[str, Any] = manager.pool_classes_by_scheme
    manager.pool_classes_by_scheme = {
        scheme: type(kind.__name__, (kind,), {"ConnectionCls": _with_deadline(kind.ConnectionCls)})
        for scheme, kind in kinds.items()
    }
    return manager


def _with_deadline(base: Any) -> Any:
    class Connection(base):  # type: ignore[misc]
        def getresponse(self) -> Any:
            is_late, sock = threading.Event(), self.sock

            def hang_up() -> None:
                is_late.set()
                with suppress(OSError):
                    sock.shutdown(socket.SHUT_RDWR)

            timer = threading.Timer(self.timeout, hang_up)
            timer.start()
            try:
                return super().getresponse()
            finally:
                timer.cancel()
                if is_late.is_set():
                    raise TimeoutError

    return Connection
