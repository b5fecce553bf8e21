"""`zole serve` when its processes, or its Redis, die."""

import signal
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.support.clients import QUICK, play_until, refused, seat_everyone
from tests.support.deals import EVEN
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import Server
from tests.support.waiting import eventually

PASS = {"type": "bid", "contract": "pass"}


def dealt(server, **rules):
    players = [server.player() for _ in range(3)]
    table = seat_everyone(
        server.operator, players, first_dealer=2, preset_deals=[EVEN], rules=QUICK | rules
    )
    return players, table


def timeouts(caller, table):
    return [event for event in caller.events(table) if event["type"] == "turn_timed_out"]


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_after_kill_9_of_everything_moves_are_kept_and_a_pending_timeout_fires_once(tmp_path):
    with Server(tmp_path / "data") as server:
        players, table = dealt(server)
        acknowledged = play_until(table, players, lambda view: view["turn"]["number"] == 12)
        waiting, timed = dealt(server, turn_seconds=3)
        server.kill()
        server.start()

        assert players[0].view(table)["head"] == acknowledged["head"]
        # A spectator's reading changes nothing: only the clock can make this move.
        first = eventually(lambda: timeouts(waiting[0], timed), every=0.2)[0]
        events = waiting[0].events(timed)
        deadlines = [
            e["data"]["deadline"] for e in events[: first["seq"]] if "deadline" in e["data"]
        ]
        assert first["at"] >= deadlines[-1]
        assert [event["data"]["number"] for event in timeouts(waiting[0], timed)].count(1) == 1


@pytest.mark.slow
def test_serve_says_where_it_is_restarts_what_dies_and_leaves_nothing_behind(tmp_path):
    with Server(tmp_path / "data", operator_token=None) as server:
        eventually(lambda: "Ctrl-C" in server.log.read_text())
        token_file = server.data_dir / "operator-token"
        assert server.url in server.log.read_text()
        assert str(token_file) in server.log.read_text()
        server.operator.token = token_file.read_text().strip()

        for child in psutil.Process(server.process.pid).children():
            with suppress(psutil.NoSuchProcess):  # Once a lifeline dies, its child is killed too.
                child.kill()

        def bots_play():
            with suppress(httpx.TransportError):
                body = {"bots": ["easy"] * 3, "rules": QUICK | {"deals": 1}}
                return server.operator.post("/v1/tables", body).json().get("id")

        table = eventually(bots_play, every=0.2)
        eventually(lambda: server.operator.view(table)["status"] == "closed", every=0.2)

        processes = server.processes()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert [process for process in processes if is_running(process)] == []


@pytest.mark.parametrize("fault", ["killed", "frozen"])
def test_with_redis_down_the_answer_is_503_and_service_resumes_by_itself(tmp_path, fault):
    with (
        RedisServer(tmp_path, *DURABLE) as redis,
        Server(tmp_path / "data", "api", redis_url=redis.url, api_processes=1) as server,
    ):
        players, table = dealt(server)
        redis.kill() if fault == "killed" else redis.process.send_signal(signal.SIGSTOP)
        response = players[0].send(table, PASS, key="once")
        refused(response, 503, "store_unavailable")
        assert response.headers["Retry-After"]
        assert server.http.get("/readyz").status_code == 503
        assert server.http.get("/healthz").status_code == 200

        redis.start() if fault == "killed" else redis.process.send_signal(signal.SIGCONT)
        eventually(lambda: players[0].send(table, PASS, key="once").status_code == 200)
        assert len(players[0].view(table)["deal"]["bids"]) == 1
