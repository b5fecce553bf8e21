"""Noting every commit of a jar, and every table's close, in one set."""

from tests.support.jars.repository import JARS
from zole_service.eventstore.followers import Follower
from zole_service.features.tables.aggregate import TABLES
from zole_service.redis.protocol import Client

SEEN = "zole:jars:seen"


def _note(client: Client, commits):
    client.sadd(
        SEEN, *(f"{commit.format.kind} {commit.id} {commit.head.seq}" for commit in commits)
    )


NOTER = Follower("noter", {JARS: {"points_added"}, TABLES: {"table_closed"}}, _note)
