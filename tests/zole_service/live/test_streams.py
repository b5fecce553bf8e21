from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest

from tests.support.clients import QUICK, Caller, is_closed, ok, play_until, refused, seat_everyone
from tests.support.streams import move, read_until, send_get, watch


def test_a_stream_cut_after_every_event_and_resumed_on_another_process_misses_nothing(
    api, brisk_api, table, players
):
    seen, servers = [], cycle([api, brisk_api])
    view = players[0].view(table)
    while not seen or seen[-1]["type"] != "table_closed":
        with watch(players[1], table, len(seen), next(servers).http) as stream:
            if len(seen) == view["version"]:
                view = move(table, players)
            seen.append(next(stream))

    assert [event["seq"] for event in seen] == list(range(1, view["version"] + 1))
    assert seen == players[1].events(table)
    assert sum(event["type"] == "trick_taken" for event in seen) == 8


def test_each_watcher_gets_a_whole_table_as_they_may_see_it_and_then_the_stream_ends(
    api, brisk_api, table, players
):
    def listen(caller):
        with watch(caller, table, http=brisk_api.http) as stream:
            return list(stream)

    callers = [*players, api.nobody, api.player("Dace"), api.operator]
    with ThreadPoolExecutor(len(callers)) as pool:
        heard = pool.map(listen, callers)
        play_until(table, players, is_closed)
        heard = list(heard)

    assert heard == [caller.events(table) for caller in callers]
    hands = [e["data"]["hand"] for events in heard for e in events if e["type"] == "cards_dealt"]
    assert len({card for hand in hands[:3] for card in hand}) == 24
    assert hands[3:] == [None] * 3


def test_coming_back_to_a_closed_table_with_every_event_gets_204(api, table, players):
    last = play_until(table, players, is_closed)["version"]

    assert players[0].get(f"/v1/tables/{table}/stream", after=last).status_code == 204
    with watch(players[0], table, last - 1) as stream:
        assert [event["type"] for event in stream] == ["table_closed"]


def test_a_caller_who_sits_down_while_watching_sees_their_own_cards(players):
    anna, janis, zhenya = players
    table = anna.create(rules=QUICK)
    with watch(zhenya, table) as stream:
        seen = stream.until(janis.join(table)["version"])
        view = zhenya.join(table)
        seen += stream.until(view["version"])

    [dealt] = [event for event in seen if event["type"] == "cards_dealt"]
    assert dealt["data"]["hand"] == view["deal"]["hand"] is not None
    assert seen == zhenya.events(table)


def test_the_last_event_of_each_update_carries_the_callers_view(table, players):
    view = players[1].view(table)
    with watch(players[1], table, after=view["version"], head=view["head"], view="true") as stream:
        *earlier, last = stream.until(move(table, players)["version"])

    assert earlier
    assert not any("view" in event for event in earlier)
    assert last["view"] | {"now": None} == players[1].view(table) | {"now": None}


def test_last_event_id_overrides_the_position_in_the_url(table, players):
    events = players[0].events(table)
    with watch(players[0], table, 5, after=2, head=events[1]["hash"]) as stream:
        assert next(stream) == events[5]
    with watch(players[0], table, 5, head=events[4]["hash"]) as stream:
        assert next(stream) == events[5]


@pytest.mark.parametrize("route", ["stream", "events"])
def test_a_position_that_is_not_in_the_history_is_refused(table, players, route):
    view, path = players[0].view(table), f"/v1/tables/{table}/{route}"
    for position in (
        {"after": view["version"] + 1},
        {"after": 10**30},
        {"after": view["version"], "head": "f" * 64},
        {"after": view["version"] - 1, "head": view["head"]},
    ):
        refused(players[0].get(path, **position), 409, "history_diverged")


@pytest.mark.parametrize("last", ["-1", "seven", "1.5", "9" * 5000])
def test_a_last_event_id_that_is_no_seq_is_refused(table, players, last):
    answer = players[0].request(
        "GET", f"/v1/tables/{table}/stream", headers={"Last-Event-ID": last}
    )
    assert "Last-Event-ID" in refused(answer, 422, "invalid_request")["detail"]


def test_a_private_table_streams_to_its_players_only_while_they_sit(api, players):
    anna, janis, outsider = players
    table = seat_everyone(anna, [anna, janis], private=True)
    refused(outsider.get(f"/v1/tables/{table}/stream"), 404, "table_not_found")
    refused(outsider.post(f"/v1/tables/{table}/tickets"), 404, "table_not_found")

    with watch(janis, table, after=janis.view(table)["version"]) as stream:
        assert janis.delete(f"/v1/tables/{table}/seats/me").is_success
        assert list(stream) == []


def test_a_ticket_opens_the_stream_as_its_buyer_on_any_process_and_is_never_logged(
    api, brisk_api, table, players
):
    ticket = ok(players[2].post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    expected = players[2].events(table)
    with watch(Caller(brisk_api.http), table, ticket=ticket) as stream:
        assert stream.take(len(expected)) == expected
    with send_get(api.port, f"/v1/tables/{table}/stream?ticket={ticket} broken ") as client:
        read_until(client, b"400 Bad Request")

    logs = api.log.read_text() + brisk_api.log.read_text()
    assert ticket not in logs
    assert players[2].token not in logs


def test_an_idle_stream_gets_heartbeats(brisk_api, table):
    with send_get(brisk_api.port, f"/v1/tables/{table}/stream") as client:
        read_until(client, b": heartbeat\n\n")
        read_until(client, b": heartbeat\n\n")


def test_head_answers_with_the_headers_and_keeps_the_connection(api, table):
    answer = api.http.head(f"/v1/tables/{table}/stream")
    assert (answer.status_code, answer.headers["content-type"]) == (200, "text/event-stream")
    assert answer.headers["connection"] == "keep-alive"
