"""Redis as it is deployed: behind one endpoint, with an ACL, or with a host's certificate."""

from contextlib import closing
from pathlib import Path

import pytest

from tests.support.certificates import Certificate
from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.endpoint import Endpoint
from tests.support.in_process import InProcess
from tests.support.redis_groups import Cluster, Node, Sentinelled
from tests.support.server import Server
from tests.support.service import open_service
from tests.support.waiting import eventually
from tests.zole_service.features.operations.commands import run
from zole_service.app import Settings
from zole_service.cli.running import start_service
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.jobs.queues import Queues
from zole_service.problems import StartupError
from zole_service.redis.permissions import LEAST_ACL


def test_play_the_queue_and_subscriptions_leave_a_primary_that_was_demoted(tmp_path):
    with Endpoint(tmp_path) as endpoint:
        site = InProcess(endpoint.url, tmp_path)
        players, queues = site.players(), site.service.get(Queues)
        table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
        queues.depths()
        news = site.service.redis.pubsub()
        news.subscribe("zole:news")
        site.service.redis.ping()  # The subscription took the only pooled connection.
        # Not WAIT, which knows only of the writes of its own connection.
        written = endpoint.primary.client.info()["master_repl_offset"]
        eventually(lambda: endpoint.replica.client.info()["slave_repl_offset"] >= written)

        endpoint.fail_over()
        play_until(table, players, is_closed)
        queues.enqueue([ScheduledTask(table, "timeout", 1)])

        def has_moved():
            news.get_message()
            return endpoint.primary.client.pubsub_channels() == [b"zole:news"]

        eventually(has_moved)


def as_user(node, rules):
    node.client.execute_command("ACL", "SETUSER", "zole", "reset", "on", ">secret", *rules.split())
    return node.url.replace("//", "//zole:secret@")


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("~* +@all", "PUBLISH, SPUBLISH, SSUBSCRIBE, SUBSCRIBE"),
        ("~* &zole:due +@all", "SUBSCRIBE"),
        ("~* &* +@all -rename", "RENAME"),
        ("~* &* +@all -@scripting", "scripts|evalsha"),
    ],
)
def test_an_acl_that_a_script_would_meet_stops_the_start(tmp_path, rules, named):
    with Node(tmp_path) as node, pytest.raises(StartupError, match=named):
        start_service(Settings(redis_url=as_user(node, rules), data_dir=tmp_path), 0, warn=False)


def test_channels_that_are_taken_away_later_fail_no_move_and_no_job(tmp_path):
    with Node(tmp_path) as node:
        site = InProcess(as_user(node, "~* +@all"), tmp_path)
        players = site.players()
        play_until(
            seat_everyone(players[0], players, rules=QUICK | {"deals": 1}), players, is_closed
        )
        site.service.register.schedule_backfill()
        site.service.schedule.wake("webhook", {players[0].id: 1}, site.service.now())
        site.service.schedule.release(site.lease_due(), site.service.now())
        assert site.run_due()


@pytest.mark.slow
def test_the_documented_acl_is_enough_to_play_and_to_back_up(tmp_path):
    page = Path(__file__).parents[3] / "docs/operators/operations.md"
    assert LEAST_ACL in page.read_text()
    with Node(tmp_path / "redis") as node:
        settings = Settings(redis_url=as_user(node, LEAST_ACL), data_dir=tmp_path / "data")
        with Server(settings.data_dir, redis_url=settings.redis_url, api_processes=1) as server:
            table = server.operator.create(bots=["easy"] * 3, rules=QUICK | {"deals": 1})
            eventually(lambda: is_closed(server.operator.view(table)), seconds=60, every=0.2)
            ok(server.nobody.get("/readyz"))
            run(settings, "backup", tmp_path / "zole.backup")
        assert node.client.acl_log() == []


@pytest.mark.parametrize("group", [Sentinelled, Cluster])
def test_a_group_that_tells_of_addresses_may_have_a_certificate_for_a_host_name(tmp_path, group):
    with group(tmp_path, tls=Certificate(tmp_path, host="localhost")) as running:

        def opened(url):
            with closing(open_service(Settings(redis_url=url, data_dir=tmp_path))) as service:
                return list(service.redis.scan_iter("zole:store"))

        assert opened(running.url.replace("127.0.0.1", "localhost"))
        assert opened(f"{running.url}&ssl_check_hostname=false")
        with pytest.raises(StartupError, match="certificate"):
            opened(running.url)
