"""A second aggregate, which the service knows only by one line, gets all that tables have."""

import pytest

from tests.support.clients import ok, refused
from tests.support.jars import WITH_JARS, followers
from tests.support.jars.repository import JARS, Add, Jars
from tests.support.service import catch_up
from zole import Actor
from zole_service.eventstore.envelope import digest, signed_message
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.keys import outbox_key, schedule_keys
from zole_service.features.tables.aggregate import TABLES
from zole_service.rebuilding import rebuild
from zole_service.redis import layout

SERVICE = Actor("service")


@pytest.fixture
def site(start_site):
    return start_site(features=WITH_JARS)


@pytest.fixture
def jars(site):
    return site.service.get(Jars)


@pytest.fixture
def elsewhere(start_site):
    """The jars of another process, with nothing in its cache."""
    return lambda: start_site(features=WITH_JARS).service.get(Jars)


@pytest.fixture
def jar(jars):
    return jars.create(lambda _: Add(SERVICE, 1)).id


def add(jars, jar, points=1):
    return jars.change(jar, lambda _: Add(SERVICE, points))


def cut_off_last_entry(site, jar):
    client, key = site.service.redis, JARS.keys.stream(jar)
    entries = client.xrange(key)
    client.delete(key)
    for entry_id, fields in entries[:-1]:
        client.xadd(key, fields, entry_id)


def seen(site):
    return {name.decode() for name in site.service.redis.smembers(followers.SEEN)}


def test_it_is_served_and_safe_to_retry(site):
    anna = site.player()
    (jar,) = {ok(anna.post("/v1/jars", {"points": 2}, key="a"))["id"] for _ in range(2)}
    path = f"/v1/jars/{jar}"

    assert [ok(anna.post(path, {"points": 3}, key="b"))["total"] for _ in range(2)] == [5, 5]
    refused(anna.post(path, {"points": 4}, key="b"), 422, "idempotency_key_reused")
    refused(anna.post(path, {"points": -6}), 409, "below_zero")
    refused(anna.get(f"/v1/jars/{'0' * 20}"), 404, "jar_not_found")
    refused(anna.get(f"/v1/tables/{jar}"), 404, "table_not_found")
    assert ok(site.nobody.get(path))["total"] == 5


def test_a_writer_who_is_overtaken_decides_again(jars, elsewhere, jar):
    totals = []

    def command(loaded):
        totals.append(loaded.state.total)
        if len(totals) == 1:
            add(elsewhere(), jar, 10)
        return Add(SERVICE, 100)

    assert jars.change(jar, command).state.total == 111
    assert totals == [1, 11]


def test_a_warm_cache_follows_a_history_that_lost_its_tail(site, jars, elsewhere, jar):
    lost = add(jars, jar, 10)
    cut_off_last_entry(site, jar)
    other = add(elsewhere(), jar, 20)

    assert other.head.seq == lost.head.seq
    assert add(jars, jar).state.total == 22


def test_a_write_that_the_library_resends_is_stored_once(site, jars, jar, monkeypatch):
    client = site.service.redis
    execute = client.execute_command

    def twice(*command, **options):
        execute(*command, **options)
        return execute(*command, **options)

    monkeypatch.setattr(client, "execute_command", twice)
    assert add(jars, jar).state.total == jars.replay(jar).state.total == 2


def test_its_events_are_chained_and_signed(site, jars, jar):
    first, second = jars.streams.records(jar, add(jars, jar).head.seq)
    line, key = second.line(unseal=True), site.service.keyring.signing_key

    assert (line["jar"], line["prev"], line["hash"]) == (jar, first.hash, digest(second.chained))
    assert line["signature"]["value"] == key.sign(signed_message(jar, 2, second.hash))


def test_a_history_is_accepted_under_no_other_id_or_kind(site, jars, jar):
    twin = jar[:-1] + ("0" if jar[-1] != "0" else "1")
    site.service.redis.copy(JARS.keys.stream(jar), JARS.keys.stream(twin))
    site.service.redis.copy(JARS.keys.stream(jar), TABLES.keys.stream(jar))

    with pytest.raises(TamperedError):
        jars.load(twin)
    with pytest.raises(TamperedError):
        site.service.tables.load(jar)


def test_a_cold_load_starts_from_a_snapshot_unless_that_is_forged(site, jars, elsewhere, jar):
    add(jars, jar), add(jars, jar)
    assert jars.streams.tail(jar, None).base.state.total == 2

    site.service.redis.hset(JARS.keys.snapshot(jar), "state", b"forged")
    assert jars.streams.tail(jar, None).base is None
    assert elsewhere().load(jar).state.total == 3


def test_the_clock_runs_its_task_and_its_lists_follow_its_state(site, jars, jar):
    site.advance(59.999)
    assert site.run_due() == []
    assert [listing.id for listing in jars.index.walk("positive")] == [jar]

    site.advance(0.001)
    assert site.run_due() == [(jar, "fade", 1, 1)]
    assert (jars.index.count("positive"), jars.index.count("zero")) == (0, 1)


def test_a_rebuild_makes_its_snapshot_lists_and_due_times_again(site, jars, jar):
    client, shard = site.service.redis, layout.shard_of(jar)
    keys = JARS.keys.snapshot(jar), JARS.keys.index(shard), *schedule_keys(shard)[:2]
    add(jars, jar)
    client.delete(*keys)

    report = rebuild(site.service)

    assert (report.counts["jars"], report.damaged) == (1, {})
    assert client.exists(*keys) == len(keys)
    site.advance(60)
    assert site.run_due() == [(jar, "fade", 2, 1)]


def test_a_follower_gets_the_commits_that_it_follows_of_any_aggregate(site, jars, jar, table):
    add(jars, jar)
    close = {"reason": "fault", "note": "A test."}
    closed = ok(site.operator.post(f"/v1/operator/tables/{table}/close", close))
    catch_up(site.service)

    assert seen(site) == {f"jar {jar} 1", f"jar {jar} 2", f"table {table} {closed['version']}"}


def test_a_forged_entry_of_the_outbox_is_not_passed_on(site, jar):
    client, outbox = site.service.redis, outbox_key(layout.shard_of(jar))
    ((_, fields),) = client.xrange(outbox)
    client.xadd(outbox, fields | {b"of": f"jar {jar} 2 points_added"})
    catch_up(site.service)

    assert seen(site) == {f"jar {jar} 1"}
