"""How often each follower handles each commit with two workers, and how soon one takes over.

    python -m benchmarks.followers [--tables 100]

It plays staked tables while two real workers follow them, and compares the workers' own counts with
the commits in the store. Then it kills one worker, and plays on. Exits with 1 above a target.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.register import play
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import ZOLE, zole_environment
from tests.support.service import open_service
from tests.support.waiting import eventually
from zole_service.app import FEATURES, Settings
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.outbox import Outbox
from zole_service.eventstore.repository import repositories
from zole_service.monitoring.samples import sample_name
from zole_service.redis import heartbeat_keys
from zole_service.redis.layout import SHARDS, new_id

MOST_TIMES = 1.05
MOST_TAKEOVER_SECONDS = 10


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
    is_met = True
    for name, commits in commits_followed(service).items():
        times = commits_handled(service, name) / commits
        print(f"{name:18} {commits:6,} commits, each handled {times:.3f} times")
        is_met &= 1 <= times <= MOST_TIMES

    workers[0].kill()
    killed_at = time.monotonic()
    eventually(lambda: shares(service) == [SHARDS], 120)
    seconds = time.monotonic() - killed_at
    play_and_wait(service, tables // 4)
    print(f"A killed worker's shards were taken over after {seconds:.1f} s")
    return is_met and seconds <= MOST_TAKEOVER_SECONDS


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
        is_met = measure(service, workers, tables)
    print("met:   " if is_met else "MISSED:", f"{MOST_TIMES} times, and {MOST_TAKEOVER_SECONDS} s")
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
