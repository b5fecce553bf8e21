"""Each fault strikes, lasts a while, and undoes itself. The sleeps are the faults' lengths."""

import time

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
ON_A_SERVER = (*ANYWHERE, kill_everything)
ON_A_CLUSTER = (*ON_A_SERVER, fail_over, fail_over, reshard)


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
