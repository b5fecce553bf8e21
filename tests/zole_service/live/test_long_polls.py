import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import layout
from tests.support.clients import QUICK, is_closed, ok, play_until, refused
from tests.support.waiting import eventually


def is_subscribed(redis_server, table):
    return redis_server.client.pubsub_shardnumsub(layout.table_channel(table))[0][1] > 0


def test_a_long_poll_answers_as_soon_as_there_is_an_event(live_redis, table, players):
    before = players[0].view(table)
    position = {"after": before["version"], "head": before["head"]}
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(
            players[0].get, f"/v1/tables/{table}/events", wait=50, view=1, **position
        )
        eventually(lambda: is_subscribed(live_redis, table))
        assert not poll.done()
        play_until(table, players, lambda view: view["version"] > before["version"])
        page = ok(poll.result(timeout=30))

    view = players[0].view(table)
    assert page["events"] == players[0].events(table)[before["version"] :]
    assert (page["next"], page["head"], page["closed"]) == (view["version"], view["head"], False)
    assert page["view"] | {"now": None} == view | {"now": None}


def test_polling_through_a_whole_table_gives_each_event_once(brisk_api, table, players):
    def poll():
        events, page = [], {"next": 0, "head": "0" * 64, "closed": False}
        while not page["closed"]:
            params = {"after": page["next"], "head": page["head"], "wait": 50}
            path = f"/v1/tables/{table}/events"
            page = ok(brisk_api.http.get(path, params=params, headers=players[1].headers))
            events += page["events"]
        return events

    with ThreadPoolExecutor() as pool:
        polled = pool.submit(poll)
        play_until(table, players, is_closed)

    assert polled.result() == players[1].events(table)


def test_a_long_poll_that_runs_out_gives_an_empty_page_at_the_same_position(site):
    anna = site.player()
    view = anna.view(anna.create())
    started = time.monotonic()
    page = ok(anna.get(f"/v1/tables/{view['id']}/events", after=view["version"], wait=0.2))

    assert time.monotonic() - started >= 0.2
    assert page == {"events": [], "next": view["version"], "head": view["head"], "closed": False}


@pytest.mark.timeout(45)
def test_a_long_poll_does_not_wait_at_a_closed_table(site):
    anna = site.player()
    table = anna.create(rules=QUICK)
    anna.delete(f"/v1/tables/{table}/seats/me")
    page = ok(anna.get(f"/v1/tables/{table}/events", after=anna.view(table)["version"], wait=1e9))

    assert (page["events"], page["closed"]) == ([], True)


@pytest.mark.parametrize(
    "query", [{"wait": "nan"}, {"wait": -1}, {"after": -1}, {"head": "abc"}, {"view": "maybe"}]
)
def test_a_malformed_query_names_its_fault(site, query):
    anna = site.player()
    answer = anna.get(f"/v1/tables/{anna.create()}/events", **query)
    assert next(iter(query)) in refused(answer, 422, "invalid_request")["detail"]
