import json
import re
import threading
import time
from contextlib import closing, suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from standardwebhooks import Webhook

from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.server import Server
from tests.support.service import open_service, run_task
from tests.support.waiting import eventually, free_port
from tests.zole_service.features.operations.commands import run
from zole_service.app import Settings
from zole_service.cli.main import zole
from zole_service.features.webhooks import receiver as posting
from zole_service.jobs.queues import Queues
from zole_service.jobs.worker import make_worker
from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.store_format import migrate

SECRET = "whsec_" + "c2VjcmV0" * 4
ONE_DEAL = QUICK | {"deals": 1}


class Receiver(ThreadingHTTPServer):
    """Keeps every post. It answers with `status`, once `awake` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/zole"
        self.posts, self.status, self.awake = [], 204, threading.Event()
        self.awake.set()
        self.headers, self.slow_for = {}, None

    @property
    def bodies(self):
        return [json.loads(body) for _, body in self.posts]

    @property
    def types(self):
        return [body["type"] for body in self.bodies]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((dict(self.headers), body))
        self.server.awake.wait()
        if self.server.slow_for and self.server.slow_for.encode() in body:
            self._dribble()
            return
        self.send_response(self.server.status)
        self.send_header("Location", self.server.url)
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _dribble(self):
        with suppress(OSError):
            self.wfile.write(b"HTTP/1.1 204 No Content\r\nX: ")
            while self.server.slow_for:
                self.wfile.write(b"x")
                time.sleep(0.05)

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.awake.set()
        server.slow_for = None
        server.shutdown()


@pytest.fixture
def site(start_site, receiver):
    return start_site(webhook_url=receiver.url, webhook_secret=SECRET)


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(players):
    return seat_everyone(players[0], players, rules=ONE_DEAL)


def sending_until_closed(site):
    def done(view):
        site.run_due()
        return is_closed(view)

    return done


def owed(site):
    site.advance(60)
    return [task for task in site.lease_due() if task.name == "webhook"]


def test_a_table_sends_its_start_each_turn_and_its_close_signed_and_with_no_card(
    site, receiver, players, table
):
    view = play_until(table, players, sending_until_closed(site))

    started, *turns, closed = (Webhook(SECRET).verify(body, head) for head, body in receiver.posts)
    seated = [{"seat": seat, "player": player.id} for seat, player in enumerate(players)]
    assert (started["type"], started["data"]["players"]) == ("table_started", seated)
    assert [(turn["type"], turn["data"]["turn"], turn["data"]["player"]) for turn in turns] == [
        ("your_turn", event["data"]["number"], players[event["data"]["seat"]].id)
        for event in players[0].events(table)
        if event["type"] == "turn_started"
    ]
    assert closed["type"] == "table_closed"
    assert closed["data"]["scores"] == [seat["score"] for seat in view["seats"]]
    assert not any(re.search(rb'"[AKQJT987][CSHD]"', body) for _, body in receiver.posts)
    assert owed(site) == []


@pytest.mark.parametrize("status", [500, 404, 307])
def test_a_refused_webhook_is_sent_again_as_it_was_and_nothing_overtakes_it(
    site, receiver, table, status
):
    receiver.status = status
    site.run_due()
    site.advance(2)
    site.run_due()
    receiver.status = 200
    site.advance(4)
    site.run_due()

    assert receiver.types == ["table_started"] * 3 + ["your_turn"]
    assert len({(head["webhook-id"], body) for head, body in receiver.posts}) == 2


def test_a_receiver_that_comes_back_is_not_told_of_turns_that_are_over(
    site, receiver, players, table
):
    play_until(table, players, lambda view: view["turn"]["number"] == 5)
    site.run_due()

    assert receiver.types == ["table_started", "your_turn"]
    assert receiver.bodies[1]["data"]["turn"] == 5


def test_nobody_is_woken_for_a_bots_turn_or_a_table_of_bots(site, receiver, players):
    site.operator.create(bots=["easy"] * 3, rules=ONE_DEAL)
    site.run_due()
    assert receiver.posts == []

    # The two bots bid first.
    table = site.operator.create(bots=["easy"] * 2, first_dealer=0, rules=ONE_DEAL)
    players[0].join(table)
    for task in owed(site):
        run_task(site.service, task)
    assert receiver.types == ["table_started"]


def test_a_second_job_does_not_overtake_one_that_waits_for_the_receiver(site, receiver, table):
    receiver.awake.clear()
    [task] = owed(site)
    first = threading.Thread(target=run_task, args=(site.service, task))
    first.start()
    eventually(lambda: receiver.posts)
    run_task(site.service, task)
    receiver.awake.set()
    first.join()
    run_task(site.service, task)

    assert receiver.types == ["table_started", "your_turn"]


def test_a_receiver_that_hangs_costs_one_timeout_however_many_tables_are_owed(
    site, receiver, players, monkeypatch
):
    receiver.awake.clear()
    for _ in range(5):
        seat_everyone(players[0], players, rules=ONE_DEAL)
    with monkeypatch.context() as patch:
        patch.setattr(posting, "TIMEOUT_SECONDS", 0.2)
        site.run_due()
    assert len(eventually(lambda: receiver.posts)) == 1

    receiver.awake.set()
    site.advance(5)
    site.run_due()
    assert receiver.types.count("your_turn") == 5


def test_play_goes_on_with_no_receiver_and_its_webhooks_are_given_up_after_a_day(start_site):
    site = start_site(webhook_url=f"http://127.0.0.1:{free_port()}/")
    players = site.players()
    play_until(seat_everyone(players[0], players, rules=ONE_DEAL), players, is_closed)
    site.run_due()
    assert len(owed(site)) == 1

    site.advance(24 * 3600)
    site.run_due()
    assert owed(site) == []


def test_a_login_in_the_url_is_sent_as_basic_authentication(start_site, receiver):
    site = start_site(webhook_url=receiver.url.replace("//", "//zole:p%40ss@"))
    site.player().create(bots=["easy"] * 2)
    site.run_due()

    assert receiver.posts[0][0]["authorization"] == "Basic em9sZTpwQHNz"


@pytest.mark.parametrize(
    ("settings", "flag"),
    [
        ({"webhook_url": "127.0.0.1/zole"}, "--webhook-url"),
        ({"webhook_url": "http://[broken"}, "--webhook-url"),
        ({"webhook_secret": "hunter2"}, "--webhook-secret"),
        ({"webhook_secret": "whsec_c2hvcnQ="}, "--webhook-secret"),
        ({"webhook_secret": "whsec_ž"}, "--webhook-secret"),
    ],
)
def test_a_bad_setting_stops_the_start(start_site, receiver, settings, flag):
    with pytest.raises(StartupError, match=flag):
        start_site(**{"webhook_url": receiver.url} | settings)


@pytest.mark.slow
def test_zole_serve_posts_webhooks_that_the_printed_secret_verifies(tmp_path, receiver):
    with Server(tmp_path / "data", webhook_url=receiver.url, api_processes=1) as server:
        server.player().create(bots=["easy"] * 2, rules=QUICK)
        eventually(lambda: "your_turn" in receiver.types)
        printed = CliRunner().invoke(
            zole, ["webhooks", "secret", "--data-dir", str(server.data_dir)]
        )

    assert printed.exit_code == 0, printed.output
    webhook = Webhook(printed.stdout.strip())
    assert [webhook.verify(body, head)["type"] for head, body in receiver.posts] == [
        "table_started",
        "your_turn",
    ]


def close_by_command(settings, table):
    run(settings, "operator", "close", table, "--reason", "fault", "--note", "-")


def test_a_command_that_is_not_told_the_url_still_causes_webhooks(site, receiver, table):
    site.run_due()
    close_by_command(site.settings, table)
    site.advance(600)
    site.run_due()
    assert receiver.types[-1] == "table_closed"


def test_a_service_with_no_url_clears_the_webhooks_that_were_owed(server):
    table = server.operator.create()
    with closing(open_service(Settings(data_dir=server.data_dir))) as service:
        service.schedule.wake("webhook", {table: 1}, service.now())
        eventually(lambda: table not in service.schedule.ids_with("webhook"))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_every_table_for_that_long(site, receiver, players, table, as_date):
    wait = formatdate(time.time() + 120, usegmt=True) if as_date else "120"
    receiver.status, receiver.headers = 429, {"Retry-After": wait}
    seat_everyone(players[0], players, rules=ONE_DEAL)
    site.run_due()
    receiver.status = 204
    site.advance(100)
    site.run_due()
    assert len(receiver.posts) == 1
    site.advance(21)
    site.run_due()
    assert receiver.types.count("your_turn") == 2


def test_410_stops_webhooks_until_an_operator_resumes_them(site, receiver, table):
    receiver.status = 410
    for _ in range(2):
        site.run_due()
        receiver.status = 204
        site.advance(600)
    assert len(receiver.posts) == 1
    run(site.settings, "webhooks", "resume")
    site.run_due()
    assert receiver.types[1:] == ["table_started", "your_turn"]


def test_during_a_rotation_either_secret_verifies(start_site, receiver):
    new = "whsec_" + "bmV3ZXIh" * 4
    site = start_site(webhook_url=receiver.url, webhook_secret=f"{new},{SECRET}")
    site.player().create(bots=["easy"] * 2)
    site.run_due()
    head, body = receiver.posts[0]
    assert Webhook(new).verify(body, head) == Webhook(SECRET).verify(body, head)


def test_other_tables_webhooks_pass_one_that_waits_for_its_answer(
    site, receiver, players, table, monkeypatch
):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 600)
    receiver.slow_for = table
    seat_everyone(players[0], players, rules=ONE_DEAL)
    site.service.get(Queues).enqueue(sorted(owed(site), key=lambda task: task.id != table))
    make_worker(site.service, ("webhooks",)).work(max_jobs=2)
    eventually(lambda: "your_turn" in receiver.types)

    receiver.slow_for = None
    eventually(lambda: not site.service.redis.keys("*webhook-lock*"))


def test_an_answer_that_dribbles_times_out_and_delays_no_later_webhook(
    site, receiver, players, table, monkeypatch
):
    receiver.slow_for = table
    with monkeypatch.context() as patch:
        patch.setattr(posting, "TIMEOUT_SECONDS", 0.3)
        site.run_due()
    site.advance(0.1)
    seat_everyone(players[0], players, rules=ONE_DEAL)
    site.run_due()
    assert receiver.types.count("your_turn") == 1


def invite(host, player):
    table = host.create(private=True)
    assert host.post(f"/v1/tables/{table}/invitations", {"player": player.id}).is_success
    return table


def test_notices_are_not_posted_unless_asked_for(site, receiver, players):
    invite(*players[:2])
    site.run_due()
    assert receiver.posts == []


def test_notices_are_posted_in_order_with_no_invite_until_they_are_taken(start_site, receiver):
    site = start_site(webhook_url=receiver.url, webhook_secret=SECRET, webhook_notices=True)
    anna, janis = site.players(2)
    tables = [invite(anna, janis), invite(anna, janis)]
    receiver.status = 500
    site.run_due()
    receiver.status = 204
    for _ in range(2):
        site.advance(60)
        site.run_due()
    assert [body["data"]["table"] for body in receiver.bodies] == [tables[0], *tables]
    assert receiver.posts[0][0]["webhook-id"] == receiver.posts[1][0]["webhook-id"]
    data = receiver.bodies[-1]["data"]
    assert data == {
        "player": janis.id,
        "seq": data["seq"],
        "table": tables[1],
        "by": anna.id,
        "seat": None,
    }
    assert not site.service.schedule.is_pending(janis.id, "webhook")


def test_the_notices_that_format_2_still_owed_are_posted(start_site, receiver):
    before = start_site()
    anna, janis = before.players(2)
    tables = [invite(anna, janis), invite(anna, janis)]
    posted, owed = ok(janis.get("/v1/players/me/notices"))["notices"]
    before.service.redis.set(layout.key_of(janis.id, "push-position"), posted["seq"])
    before.service.schedule.wake("push", {janis.id: owed["seq"]}, before.service.now())

    site = start_site(webhook_url=receiver.url, webhook_notices=True)
    migrate(site.service, done=())
    assert [task.name for task in site.run_due()] == ["webhook"]
    assert [body["data"]["table"] for body in receiver.bodies] == tables[1:]


def test_a_table_that_had_webhooks_in_format_2_keeps_its_turns(site, receiver, players, table):
    site.run_due()
    site.service.tables.subscriptions.end(table)  # Format 2 had none.
    migrate(site.service, done=())
    play_until(table, players, lambda view: view["turn"]["number"] == 2)
    site.run_due()
    assert [body["data"].get("turn") for body in receiver.bodies] == [None, 1, 2]
