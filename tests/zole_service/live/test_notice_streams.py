"""Notices and the lobby on real servers. Their follower runs here, and may run twice."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle

import pytest

from tests.support.clients import OPERATOR_TOKEN, ok
from tests.support.notices import NOTICES
from tests.support.service import catch_up, open_service
from tests.support.streams import Stream, move
from zole_service.app import Settings
from zole_service.eventstore.envelope import History
from zole_service.eventstore.outbox import Outbox


@pytest.fixture
def service(api, live_redis):
    settings = Settings(
        redis_url=live_redis.url, data_dir=api.data_dir, operator_token=OPERATOR_TOKEN
    )
    with closing(open_service(settings)) as opened:
        catch_up(opened)
        yield opened


@contextmanager
def opened(server, path, headers):
    with server.http.stream("GET", path, headers=headers) as response:
        assert response.status_code == 200, response.read()
        yield Stream(response)


def test_a_stream_that_is_cut_after_every_notice_and_resumed_elsewhere_misses_and_repeats_none(
    api, brisk_api, service, players, table
):
    anna = players[0]

    def listen():
        heard, servers = [], cycle([api, brisk_api])
        while not heard or heard[-1]["type"] != "table_closed":
            position = {"Last-Event-ID": str(heard[-1]["seq"])} if heard else {}
            with opened(next(servers), f"{NOTICES}/stream", anna.headers | position) as stream:
                heard.append(next(stream))
        return heard

    with ThreadPoolExecutor(1) as pool:
        listening, status = pool.submit(listen), None
        while status != "closed":
            status = move(table, players)["status"]
            # Every commit is given again, as after a crash.
            service.get(Outbox).set_aside("notices", {History("table", table): 0}, failed=False)
            catch_up(service)
        catch_up(service)
        heard = listening.result(60)

    turns = [e["data"] for e in anna.events(table) if e["type"] == "turn_started"]
    assert [notice.get("turn", notice["type"]) for notice in heard] == [
        "table_started",
        *(turn["number"] for turn in turns if turn["seat"] == 0),
        "table_closed",
    ]
    assert heard == ok(anna.get(NOTICES))["notices"]


def test_a_long_poll_and_the_lobby_hear_news_as_it_comes(api, service, players):
    anna, janis, _ = players
    with ThreadPoolExecutor(1) as pool, opened(api, "/v1/lobby/stream", {}) as lobby:
        poll = pool.submit(janis.get, NOTICES, wait=25)
        table = anna.create()
        ok(anna.post(f"/v1/tables/{table}/invitations", {"player": janis.id}), 201)
        catch_up(service)
        assert next(lobby)["listing"]["id"] == table
        assert [notice["type"] for notice in ok(poll.result())["notices"]] == ["invited"]
