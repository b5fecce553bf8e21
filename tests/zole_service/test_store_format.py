"""Migrating a store of an earlier format, and refusing the wrong mix of releases."""

import pytest
import redis

from tests.support import layout
from tests.support.jars import WITH_JARS
from tests.support.jars.migrations import MARKS
from tests.support.service import Service
from zole_service import store_format
from zole_service.problems import StartupError
from zole_service.store_format import claim_store


def stamp(site):
    return site.service.redis.hget(layout.STORE, "format")


def test_the_migrations_that_a_site_skips_write_nothing_to_a_new_store(start_site, monkeypatch):
    client = start_site().service.redis
    skipping = set(client.keys()), client.hgetall(layout.STORE)
    client.flushall()
    monkeypatch.setattr("tests.support.in_process._skip_idle_migrations", lambda *_: None)
    start_site()
    assert (set(client.keys()), client.hgetall(layout.STORE)) == skipping


def test_an_interrupted_migration_is_run_again_and_a_finished_one_is_not(site, monkeypatch):
    later = Service(site.settings, features=WITH_JARS)
    client, sadd = later.redis, later.redis.sadd

    def die_at_the_second(key, mark):
        if mark == "second":
            raise redis.ConnectionError
        return sadd(key, mark)

    with monkeypatch.context() as patch:
        patch.setattr(client, "sadd", die_at_the_second)
        with pytest.raises(redis.ConnectionError):
            claim_store(later)
    assert client.smembers(MARKS) == {b"first"}

    claim_store(later)
    assert client.smembers(MARKS) == {b"first", b"second"}
    client.delete(MARKS)
    claim_store(later)
    assert not client.exists(MARKS)


def test_a_store_that_a_later_release_has_migrated_is_refused(site, start_site):
    start_site(features=WITH_JARS)
    with pytest.raises(StartupError, match=r"later release.*Upgrade"):
        claim_store(site.service)


def test_a_store_is_not_migrated_while_the_earlier_release_runs_on_it(site, monkeypatch):
    monkeypatch.setattr(store_format, "ALIVE_MS", -1000)
    site.service.redis.hset(layout.STORE, "format", 1)
    site.service.heartbeats.report_alive("old", ["api"])

    with pytest.raises(StartupError, match=r"still running on this store \(api\)"):
        claim_store(site.service)
    assert stamp(site) == b"1"

    site.service.heartbeats.report_gone("old", ["api"])
    claim_store(site.service)
    assert stamp(site) == b"%d" % store_format.FORMAT
