"""How often each follower handles each commit with two workers, and how soon one takes over.

    python -m benchmarks.followers [--tables 100]

It plays staked tables while two real workers follow them, and compares the workers' own counts with
the commits in the store. Then it kills one worker, and plays on. Exits with 1 above a target.
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.targets import conclude
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import ZOLE, zole_environment
from tests.support.service import open_service
from tests.support.waiting import eventually
from zole import Actor, Rules
from zole import commands as c
from zole_service.app import FEATURES, Settings
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.outbox import Outbox
from zole_service.eventstore.repository import repositories
from zole_service.eventstore.subscriptions import EVERYONE
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.monitoring.samples import sample_name
from zole_service.redis import heartbeat_keys
from zole_service.redis.layout import SHARDS, new_id

MOST_TIMES = 1.05
MOST_TAKEOVER_SECONDS = 10


def play(service, players, deals):
    """A staked table, at which each deal is a zole that is given up at once."""
    rules = Rules.of(deals=deals, stake=10, turn_seconds=None, deal_pause_ms=0, melnais=False)
    seated = [Actor("player", id) for id in random.sample(players, 3)]
    loaded = service.tables.create(lambda _: CommandRequest(c.CreateTable(rules, 3), seated[0]))
    service.tables.subscriptions.add([loaded.id], EVERYONE)  # So that followers get its turns too.

    def send(action, by):
        return service.tables.change(loaded.id, lambda _: CommandRequest(action, by))

    for player in seated[1:]:
        loaded = send(c.Join(), player)
    while loaded.table.status != "closed":
        declarer = seated[loaded.table.turn.seat]
        send(c.Bid("zole"), declarer)
        loaded = send(c.Concede(), declarer)


def commits_followed(service):
    followers, counts = service.get(Followers), Counter()
    for repository in map(service.get, repositories(FEATURES)):
        for id in repository.streams.ids():
            for commit in repository.streams.commits(id, repository.streams.last_seq(id)):
                for name, follower in followers.named.items():
                    counts[name] += followers.wants(follower, repository.kind, commit.types)
    return +counts


def commits_handled(service, name):
    sample = sample_name("zole_follower_commits", "zole_follower_commits_total", {"follower": name})
    return service.totals.read(service.now())[sample]


def shares(service):
    return sorted(Counter(service.redis.hvals(heartbeat_keys.SHARD_OWNERS)).values())


def play_and_wait(service, tables):
    players, outbox = [new_id() for _ in range(30)], service.get(Outbox)
    for _ in range(tables):
        play(service, players, deals=3)
    eventually(lambda: outbox.oldest_unread() is None and not any(outbox.all_set_aside()), 300)


def measure(service, workers, tables):
    eventually(lambda: shares(service) == [SHARDS // 2] * 2, 120)
    play_and_wait(service, tables)
    time.sleep(5)  # Workers upload their counts every two seconds.
    targets = {}
    for name, commits in commits_followed(service).items():
        times = commits_handled(service, name) / commits
        target = f"{name} handled {commits:,} commits {times:.3f} times each, of 1 to {MOST_TIMES}"
        targets[target] = 1 <= times <= MOST_TIMES

    workers[0].kill()
    killed_at = time.monotonic()
    eventually(lambda: shares(service) == [SHARDS], 120)
    seconds = time.monotonic() - killed_at
    play_and_wait(service, tables // 4)
    target = f"a killed worker is replaced in {seconds:.1f} s, of at most {MOST_TAKEOVER_SECONDS}"
    return targets | {target: seconds <= MOST_TAKEOVER_SECONDS}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=100)
    tables = parser.parse_args().tables
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        store = {
            "redis_url": stack.enter_context(RedisServer(folder, *DURABLE)).url,
            "data_dir": folder / "d",
        }
        service = stack.enter_context(closing(open_service(Settings(**store))))
        command, workers = [*ZOLE, "worker", "--queue", "results"], []
        for _ in range(2):
            workers.append(
                stack.enter_context(subprocess.Popen(command, env=zole_environment(**store)))
            )
            stack.callback(workers[-1].terminate)
        targets = measure(service, workers, tables)
    conclude(targets)


if __name__ == "__main__":
    main()
