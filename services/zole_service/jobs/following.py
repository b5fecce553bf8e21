"""Running the followers of the outboxes, each in a thread of the `results` queue's worker."""

import threading
import time

import structlog

from zole_service.eventstore.followers import Follower, Followers
from zole_service.eventstore.outbox import OutboxReader
from zole_service.logs import RedisTrouble
from zole_service.parts import Parts
from zole_service.redis.protocol import Client

FOLLOWERS_QUEUE = "results"
_WAIT_MS = 1_000
_CLUSTER_PAUSE_SECONDS = 0.2  # There the outboxes are polled.
_BEHIND_PAUSE_SECONDS = 0.02  # Lets the worker's jobs in.
_SAVE_SECONDS = 1.0
_RETRY_SECONDS = 1.0

_log = structlog.get_logger()


def start_followers(parts: Parts, stop: threading.Event) -> None:
    parts.get(Client).batch_commands()
    for follower in parts.get(Followers).of_outboxes:
        threading.Thread(target=_follow, args=(parts, follower, stop), daemon=True).start()


def _follow(parts: Parts, follower: Follower, stop: threading.Event) -> None:
    reader, trouble, saved_at = OutboxReader(parts, follower), RedisTrouble(), 0.0
    pause = max(follower.pause_seconds, parts.get(Client).is_cluster * _CLUSTER_PAUSE_SECONDS)
    while not stop.wait(_BEHIND_PAUSE_SECONDS if reader.is_behind else pause):
        try:
            with trouble:
                reader.step(max(1, _WAIT_MS - round(pause * 1000)))
                if time.monotonic() - saved_at > _SAVE_SECONDS:
                    reader.save()
                    saved_at = time.monotonic()
        except Exception:  # noqa: BLE001  It is given the same commits again.
            _log.exception("follower_failed", follower=follower.name)
            stop.wait(_RETRY_SECONDS)
