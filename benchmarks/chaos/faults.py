"""Each fault strikes, lasts a while, and undoes itself. The sleeps are the faults' lengths."""

import time

from benchmarks.chaos import backups
from benchmarks.chaos.stage import frozen
from tests.support import layout
from tests.support.waiting import eventually
from zole_service.redis import heartbeat_keys

# Longer than a client's patience, so that the frozen request and its retry are both carried out.
_LONG_FREEZE = 2.5


def kill_api(stage, random):
    _restart([random.choice(stage.apis)])


def kill_clock(stage, random):
    _restart(random.sample(stage.clocks, random.randint(1, 2)))


def kill_worker(stage, random):
    _restart([random.choice(stage.workers)])


def kill_redis(stage, random):
    """On a cluster it is back before a failover, or it is a replica."""
    _restart([random.choice(stage.stores)])


def kill_everything(stage, random):
    _restart([*dict.fromkeys([stage.queue, *stage.stores]), *stage.processes])


def freeze_api(stage, random):
    _freeze(random.choice(stage.apis), _LONG_FREEZE)


def freeze_clock(stage, random):
    _freeze(random.choice(stage.clocks), random.uniform(0.3, _LONG_FREEZE))


def freeze_worker(stage, random):
    _freeze(random.choice(stage.workers), random.uniform(0.3, _LONG_FREEZE))


def freeze_redis(stage, random):
    """A primary that is frozen for long is replaced, and wakes up believing that it still leads."""
    _freeze(random.choice(stage.stores), random.uniform(0.3, 3.5))


def flush_queue(stage, random):
    client = stage.queue.client
    for _ in range(10):
        if keys := list(client.scan_iter("rq:*", count=10_000)):
            client.delete(*keys)
        time.sleep(0.03)


def run_out_of_memory(stage, random):
    victim = random.choice(
        [stage.queue, *stage.cluster.primaries] if stage.cluster else stage.stores
    )
    victim.client.config_set("maxmemory", 1)
    time.sleep(random.uniform(0.3, 1.5))
    victim.client.config_set("maxmemory", 0)


def fail_over(stage, random):
    """The worst kind: the primary takes writes that its replica never gets, and then dies."""
    primary = random.choice(stage.cluster.primaries)
    replica = eventually(lambda: stage.cluster.replica_of(primary))
    with frozen(replica):
        primary.client.client_kill_filter(_type="replica")
        time.sleep(0.5)
        primary.kill()
    eventually(lambda: replica.is_primary, seconds=120)
    primary.start()


def fail_over_by_sentinel(stage, random):
    """As `fail_over`. The old primary comes back as a replica, as its supervisor would start it."""
    pair = stage.pair
    eventually(lambda: _sentinel_knows_replica(pair), seconds=120, every=0.1)
    with frozen(pair.replica):
        pair.primary.client.client_kill_filter(_type="replica")
        time.sleep(0.5)
        pair.primary.kill()
    eventually(lambda: pair.replica.is_primary, seconds=120, every=0.1)
    pair.primary, pair.replica = pair.replica, pair.primary
    pair.replica.start()
    pair.replica.client.replicaof("127.0.0.1", pair.primary.port)


def _sentinel_knows_replica(pair):
    """Sentinel promotes only a replica that it has seen in step."""
    return any(
        (known["port"], known["flags"], known["master-link-status"])
        == (pair.replica.port, "slave", "ok")
        for known in pair.sentinel.client.sentinel_slaves("zole")
    )


def fail_over_behind_endpoint(stage, random):
    """The old primary stays up as a replica, with every connection that it had."""
    stage.pair.fail_over()


def backup_during(fault):
    """A backup that this fault strikes halfway. If it fails, another is taken afterwards."""

    def strike(stage, random):
        if not backups.take(stage, midway=lambda: fault(stage, random)).succeeded:
            stage.await_ready()
            if not backups.take(stage).succeeded:
                stage.testimony.surprises.append("a backup failed with no fault")

    strike.__name__ = f"backup_during_{fault.__name__}"
    return strike


def reshard(stage, random):
    keys = [heartbeat_keys.PULSE, *map(layout.index, range(layout.SHARDS))]
    for key in random.sample(keys, 3):
        source = stage.cluster.primary_of(key)
        target = random.choice([node for node in stage.cluster.primaries if node is not source])
        stage.cluster.move_slot(key, target, midway=lambda: time.sleep(0.05))
        eventually(stage.cluster.is_whole, seconds=120)


ANYWHERE = (
    *(kill_api, kill_clock, kill_worker, kill_redis),
    *(freeze_api, freeze_clock, freeze_worker, freeze_redis),
    *(flush_queue, run_out_of_memory),
)
ON_A_SERVER = (*ANYWHERE, kill_everything, *map(backup_during, (kill_redis, run_out_of_memory)))
ON_A_CLUSTER = (*ON_A_SERVER, fail_over, fail_over, reshard)
ON_A_CLUSTER += (backup_during(fail_over), backup_during(reshard))
# A pair's Redis is struck only by its failover, so that the run knows which node leads.
_ON_A_PAIR = (kill_api, kill_clock, kill_worker, freeze_api, flush_queue, run_out_of_memory)
ON_SENTINEL, ON_AN_ENDPOINT = (
    (*_ON_A_PAIR, failover, failover, backup_during(failover), backup_during(kill_api))
    for failover in (fail_over_by_sentinel, fail_over_behind_endpoint)
)


def schedule(kinds, count, random):
    """Every kind once, in a random order, before any comes again."""
    faults = []
    while len(faults) < count:
        faults += random.sample(kinds, len(kinds))
    return faults[:count]


def _restart(victims):
    for victim in victims:
        victim.kill()
    for victim in victims:
        victim.start()


def _freeze(victim, seconds):
    with frozen(victim):
        time.sleep(seconds)
