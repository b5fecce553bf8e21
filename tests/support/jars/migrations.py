"""A migration with two writes, between which it can be interrupted."""

from zole_service.redis.protocol import Client
from zole_service.store_format import MIGRATION

MARKS = "zole:jars:marks"


@MIGRATION
def mark_for_jars(client: Client):
    client.sadd(MARKS, "first")
    client.sadd(MARKS, "second")
