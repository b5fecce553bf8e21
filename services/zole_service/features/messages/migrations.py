"""Moving the chat of format 2, which had a store of its own, into feeds."""

from collections import defaultdict

import orjson

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.messages.chat import feed_of
from zole_service.features.tables.ids import TableId
from zole_service.live.feeds import Feeds
from zole_service.parts import Parts
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.store_format import MIGRATION

_FINGERPRINT_BYTES = 6


@MIGRATION
def move_chat_to_feeds(parts: Parts) -> None:
    """Each message keeps its `seq` and its idempotency key, and each chat its time to live."""
    client, feeds, mac = parts.get(Client), parts.get(Feeds), Mac(parts.get(Keyring), "chat-1")
    keys = {key.decode() for key in client.scan_iter(layout.in_shard("*", "chat*"), 1_000)}
    by_name: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        by_name[key.split(":")[2]].append(key)
    requests = {}
    for key in by_name["chat-request"]:
        if stored := client.get(key):
            *_, table, digest = key.split(":")
            requests[table, int(stored.rpartition(b" ")[2])] = digest, stored[:_FINGERPRINT_BYTES]
    for key in by_name["chat"]:
        table = TableId(key.rpartition(":")[2])
        feed, seconds = feed_of(table), client.execute_command("TTL", key)
        for entry_id, fields in client.xrange(key, "-", "+"):
            if message := mac.open(table, fields.get(b"m")):
                seq = int(entry_id.partition(b"-")[0])
                name, fingerprint = requests.get((table, seq), (str(seq), b""))
                body = {"message": orjson.loads(message), "request": fingerprint.hex()}
                feeds.add(feed, name, body, now=seq)
        for new_key in feed.keys if seconds > 0 else ():
            client.expire(new_key, seconds)
        client.delete(key)
    for key in (*by_name["chat-request"], *by_name["chat-seq"]):
        client.delete(key)
