"""Followers get each history's commits in order, whichever history, worker or server fails."""

from types import SimpleNamespace

import pytest
import redis

from tests.support.clients import QUICK, seat_everyone
from tests.support.deals import EVEN
from tests.support.jars import WITH_JARS
from tests.support.jars.followers import NOTER
from tests.support.jars.repository import Add, Jars
from tests.support.service import disagreements
from tests.zole_service.monitoring.test_metrics import scrape
from zole import Actor
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.keys import outbox_key
from zole_service.eventstore.outbox import ALL_SHARDS, Outbox
from zole_service.eventstore.quarantine import quarantine
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.sheets import stored_position
from zole_service.jobs.follower_threads import LEASE_MS, ShardLeases
from zole_service.jobs.following import Dispatcher
from zole_service.redis import layout
from zole_service.store_format import migrate

SERVICE = Actor("service")


@pytest.fixture
def site(start_site):
    return start_site(features=WITH_JARS)


@pytest.fixture
def noter(site):
    """What the follower has handled, and for each jar what it is to raise."""
    state = SimpleNamespace(handled=[], errors={}, failures=0)

    def run(_: Jars, commits):
        for commit in commits:
            if commit.id in state.errors:
                state.failures += 1
                raise state.errors[commit.id]
        state.handled += [(commit.id, commit.head.seq) for commit in commits]

    site.service.get(Followers).named["noter"] = NOTER._replace(run=run)
    return state


def new_jar(site, shard=0):
    return site.service.get(Jars).create(lambda _: Add(SERVICE, 1), id=layout.new_id_in(shard)).id


def add(site, jar):
    site.service.get(Jars).change(jar, lambda _: Add(SERVICE, 1))


def work(site, shards=ALL_SHARDS):
    dispatcher = site.service.get(Dispatcher)
    while dispatcher.dispatch(shards) or dispatcher.retry(shards):
        pass


def owed(site):
    return {id for _, id in site.service.get(Outbox).owed(NOTER)}


def test_an_outbox_keeps_only_what_has_not_been_handled(site, noter):
    here, elsewhere = new_jar(site), new_jar(site, shard=1)
    for _ in range(70):
        add(site, here)
    work(site, [0])

    assert noter.handled == [(here, seq) for seq in range(1, 72)]
    assert [site.service.redis.xlen(outbox_key(shard)) for shard in (0, 1)] == [0, 1]
    assert owed(site) == {elsewhere}


@pytest.mark.parametrize("error", [RuntimeError(), redis.ResponseError("WRONGTYPE")])
def test_a_failing_history_is_set_aside_and_later_gets_all_its_commits_in_order(site, noter, error):
    failing, sound = new_jar(site), new_jar(site)
    noter.errors[failing] = error
    work(site)
    del noter.errors[failing]
    for jar in (failing, sound):
        add(site, jar)
    work(site)
    assert noter.handled == [(sound, 1), (sound, 2)]
    assert (owed(site), site.service.redis.xlen(outbox_key(0))) == ({failing}, 0)

    site.advance(2)
    work(site)
    assert (noter.handled[2:], owed(site)) == ([(failing, 1), (failing, 2)], set())


def test_retries_back_off_up_to_a_minute_and_show_in_the_metrics_until_a_quarantine(site, noter):
    noter.errors[jar := new_jar(site)] = RuntimeError()
    work(site)
    for failures, wait in enumerate([2, 2, 4, 8, 16, 32, 60, 60], start=1):
        site.advance(wait - 0.001)
        work(site)
        assert noter.failures == failures
        site.advance(0.001)
        work(site)

    metrics = scrape(site)
    assert metrics["zole_follower_histories_set_aside noter"] == 1
    assert [metrics[f"zole_follower_lag_seconds {name}"] for name in ("noter", "lobby")] == [184, 0]
    quarantine(site.service.get(Jars), jar, lambda name: name)
    assert (scrape(site)["zole_follower_lag_seconds noter"], owed(site)) == (0, {jar})


def test_a_commit_that_comes_during_a_retry_stays_owed(site, noter):
    noter.errors[jar := new_jar(site)] = RuntimeError()
    work(site)
    outbox = site.service.get(Outbox)
    (retried,) = outbox.all_set_aside()
    add(site, jar)
    work(site)
    outbox.end_retry(retried, failed=False)

    assert owed(site) == {jar}


@pytest.mark.parametrize("error", [SystemExit, redis.ConnectionError])
def test_a_batch_is_read_again_after_a_worker_or_redis_has_died(site, noter, error):
    noter.errors[jar := new_jar(site)] = error
    with pytest.raises(error):
        work(site)
    noter.errors.clear()
    work(site)

    assert noter.handled == [(jar, 1)]


def test_a_damaged_copy_is_read_from_the_history_and_junk_is_dropped(site, noter):
    jar, client = new_jar(site), site.service.redis
    ((entry, fields),) = client.xrange(outbox_key(0))
    client.xdel(outbox_key(0), entry)
    client.xadd(outbox_key(0), fields | {b"b": b"damaged"})
    client.xadd(outbox_key(0), {"of": b"\xff junk"})
    work(site)

    assert (noter.handled, client.xlen(outbox_key(0))) == ([(jar, 1)], 0)


def test_an_entry_that_took_the_place_of_a_lost_one_is_not_trimmed(site):
    jar, client, outbox = new_jar(site), site.service.redis, site.service.get(Outbox)
    (lost,) = outbox.read([0])[0]
    add(site, jar)
    _, (_, fields) = client.xrange(outbox_key(0))
    client.delete(outbox_key(0))
    client.xadd(outbox_key(0), fields, id=lost.id)
    outbox.trim({0: lost})

    assert owed(site) == {jar}


def test_workers_share_the_shards_and_take_over_those_of_one_that_is_gone(site):
    first, second, third = (ShardLeases(site.service.redis, site.service.now) for _ in range(3))

    def renew(*workers):
        for worker in workers * 3:
            worker.renew()
        return sorted(len(worker.shards) for worker in workers)

    assert renew(first) == [32]
    assert renew(first, second, third) == [10, 11, 11]
    assert sorted(first.shards + second.shards + third.shards) == list(ALL_SHARDS)
    third.release()
    assert renew(first, second) == [16, 16]
    site.advance(LEASE_MS / 1000 - 0.001)
    assert renew(first) == [16]
    site.advance(0.001)
    assert renew(first) == [32]


def test_what_the_followers_of_format_2_had_read_is_dropped_and_the_rest_is_kept(site, noter):
    jar, client, key = new_jar(site), site.service.redis, layout.in_shard(0, "outbox-positions")
    add(site, jar)
    (read_by_all, _), (read_by_some, _) = client.xrange(outbox_key(0))
    client.hset(key, mapping={"holds": read_by_all} | dict.fromkeys("abcdef", read_by_some))
    migrate(site.service, done=())
    work(site)

    assert (noter.handled, client.exists(key)) == ([(jar, 2)], 0)


def test_results_that_an_earlier_release_had_due_as_a_task_are_projected(site):
    players, rules = site.players(), QUICK | {"deals": 1}
    table = seat_everyone(site.operator, players, rules=rules, first_dealer=2, preset_deals=[EVEN])
    players[0].act(table, {"type": "bid", "contract": "zole"})
    players[0].act(table, {"type": "concede"})
    client, schedule = site.service.redis, site.service.schedule
    client.delete(*client.keys("zole:*:outbox"))
    schedule.wake("results", {table: players[0].view(table)["version"]}, site.service.now())
    migrate(site.service, done=())

    assert list(schedule.ids_with("results")) == []
    owing = {each.follower for each in site.service.get(Outbox).all_set_aside()}
    assert owing == {"ratings", "results"}
    site.run_due()
    assert stored_position(site.service.get(ResultsEnv), table) is not None
    assert list(disagreements(site.service)) == []
