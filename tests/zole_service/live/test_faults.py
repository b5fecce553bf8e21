"""Streams when Redis, a token or the client fails."""

from contextlib import ExitStack
from itertools import takewhile

import pytest

from tests.support import layout
from tests.support.clients import QUICK, ok, play_until, refused, seat_everyone
from tests.support.streams import move, read_until, send_get, watch
from tests.support.waiting import eventually
from tests.zole_service.features.players.test_devices import LINK, end, made, signed_in
from zole_service.features.players.records import player_key


def subscribers(redis_server, table):
    return redis_server.client.pubsub_shardnumsub(layout.table_channel(table))[0][1]


def is_held(server, client):
    port = client if isinstance(client, int) else client.getsockname()[1]
    held = (c for process in server.processes() for c in process.net_connections("tcp"))
    return any(connection.raddr and connection.raddr.port == port for connection in held)


def test_a_restart_of_redis_only_delays_a_stream(live_redis, table, players):
    version = players[0].view(table)["version"]
    with watch(players[0], table, version) as stream:
        eventually(lambda: subscribers(live_redis, table))
        live_redis.kill()
        live_redis.start()
        seen = stream.until(move(table, players)["version"])

    assert seen == players[0].events(table)[version:]


def test_an_event_that_is_never_announced_arrives_within_a_round(
    brisk_api, live_redis, table, players
):
    key, redis = layout.stream(table), live_redis.client
    version, before = players[0].view(table)["version"], redis.dump(key)
    last, after = move(table, players)["version"], redis.dump(key)
    redis.restore(key, 0, before, replace=True)

    with watch(players[0], table, version - 1, brisk_api.http) as stream:
        next(stream)
        eventually(lambda: subscribers(live_redis, table))
        next(line for line in stream.lines if line == ": heartbeat")
        redis.restore(key, 0, after, replace=True)
        assert stream.until(last) == players[0].events(table)[version:]


def test_a_stream_whose_tail_is_lost_ends_instead_of_joining_two_histories(
    live_redis, table, players
):
    key = layout.stream(table)
    version, before = players[0].view(table)["version"], live_redis.client.dump(key)
    with watch(players[0], table, version) as stream:
        lost = stream.until(move(table, players)["version"])[-1]
        live_redis.client.restore(key, 0, before, replace=True)
        play_until(table, players, lambda view: view["version"] > lost["seq"])
        assert list(stream) == []

    answer = players[0].get(f"/v1/tables/{table}/stream", after=lost["seq"], head=lost["hash"])
    refused(answer, 409, "history_diverged")


@pytest.mark.parametrize("by_ticket", [False, True])
def test_a_revoked_token_is_sent_nothing_more(api, players, by_ticket):
    anna, janis, zhenya = players
    table = seat_everyone(anna, [anna, janis], rules=QUICK)
    ticket = ok(anna.post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    caller, params = (api.nobody, {"ticket": ticket}) if by_ticket else (anna, {})
    with watch(caller, table, anna.view(table)["version"], **params) as stream:
        assert anna.delete("/v1/players/me/tokens").is_success
        zhenya.join(table)
        assert list(stream) == []


def test_a_token_that_is_revoked_in_play_ends_its_own_stream_and_no_other(table, players):
    version = players[0].view(table)["version"]
    with ExitStack() as stack:
        streams = [stack.enter_context(watch(player, table, version)) for player in players]
        view = move(table, players)
        for stream in streams:
            stream.until(view["version"])
        mover = players[view["turn"]["seat"]]
        leaver = next(player for player in players if player is not mover)
        assert leaver.delete("/v1/players/me/tokens").is_success

        last = mover.act(table, mover.view(table)["legal_actions"][0])["version"]

        for player, stream in zip(players, streams, strict=True):
            assert list(stream) == [] if player is leaver else stream.until(last)


def test_an_ended_device_gets_no_further_event_or_move_and_the_other_goes_on(api, table, players):
    view = players[0].view(table)
    laptop = players[view["turn"]["seat"]]
    phone = signed_in(api, made(laptop, LINK))
    with (
        watch(laptop, table, view["version"]) as ended,
        watch(phone, table, view["version"]) as kept,
    ):
        action = laptop.view(table)["legal_actions"][0]
        end(phone, laptop)

        refused(laptop.send(table, action), 401, "invalid_token")
        assert kept.until(phone.act(table, action)["version"])
        assert list(ended) == []


def test_a_revocation_that_the_subscriber_missed_still_ends_the_stream(live_redis, table, players):
    with watch(players[0], table, players[0].view(table)["version"]) as stream:
        eventually(lambda: subscribers(live_redis, table))
        view = move(table, players)
        stream.until(view["version"])
        leaver = players[0].id
        live_redis.client.client_kill_filter(_type="pubsub")
        record = player_key(leaver)
        tokens = [each for each in live_redis.client.hkeys(record) if each.startswith(b"token:")]
        live_redis.client.hdel(record, *tokens)  # With no announcement at all.
        eventually(lambda: subscribers(live_redis, table))

        assert players[1].delete(f"/v1/tables/{table}/seats/me").is_success
        assert list(stream) == []


def test_another_process_sends_a_move_from_its_announcement_alone(
    start_api, live_redis, table, players
):
    with (
        start_api(heartbeat_seconds=300) as other,
        watch(players[0], table, http=other.http) as stream,
    ):
        eventually(lambda: subscribers(live_redis, table))
        stream.until(move(table, players)["version"])
        # The hub's next round looks for what came before the subscription, and would load the
        # table if it met the next move. A later subscription shows that the round has come.
        with watch(other.nobody, later := players[1].create()):
            eventually(lambda: subscribers(live_redis, later))
        ports = {c.laddr.port for process in other.processes() for c in process.net_connections()}
        with live_redis.client.monitor() as monitor:
            stream.until(move(table, players)["version"])
            live_redis.client.exists("the end")
            seen = takewhile(lambda each: "the end" not in each["command"], monitor.listen())
            own = [each["command"] for each in seen if int(each["client_port"] or 0) in ports]

    assert not [
        each
        for each in own
        if each.startswith(("EVALSHA", "HMGET")) and (table in each or players[0].id in each)
    ]


def test_an_erased_players_stream_ends_though_nothing_happens(api, brisk_api, table):
    dace = api.player("Dace")
    with watch(dace, table, dace.view(table)["version"], brisk_api.http) as stream:
        assert dace.delete("/v1/players/me").is_success
        assert list(stream) == []


def test_a_crowd_shares_one_subscription_and_one_read(api, live_redis, table, players):
    def commands():
        counts = live_redis.client.info("commandstats")
        evalsha, xrange, hget, hset = (
            counts.get(f"cmdstat_{name}", {}).get("calls", 0)
            for name in ("evalsha", "xrange", "hget", "hset")
        )
        # A process may add up its metrics meanwhile, with an HGET and an HSET for each.
        return evalsha + xrange + hget - hset

    version, clients = players[0].view(table)["version"], len(live_redis.client.client_list())
    with ExitStack() as stack:
        crowd = []
        for route in ("stream", "events") * 100:
            path = f"/v1/tables/{table}/{route}"
            crowd.append(
                stack.enter_context(send_get(api.port, path, after=version, wait=50, view=1))
            )
            if route == "stream":
                read_until(crowd[-1], b"retry:")
        players[0].view(table)
        assert eventually(lambda: subscribers(live_redis, table)) == 1
        assert len(live_redis.client.client_list()) < clients + 10

        before = commands()
        last = move(table, players)["version"]
        for client in crowd:
            read_until(client, b'"seq":%d,' % last)
        assert commands() - before < 50


@pytest.mark.parametrize("route", ["stream", "events"])
def test_a_client_that_vanishes_is_let_go_without_waiting_for_a_heartbeat(
    api, live_redis, table, players, route
):
    version = players[0].view(table)["version"]
    with send_get(api.port, f"/v1/tables/{table}/{route}", after=version, wait=55) as client:
        eventually(lambda: subscribers(live_redis, table))
        port = client.getsockname()[1]
        assert is_held(api, port)

    eventually(lambda: not is_held(api, port) and not subscribers(live_redis, table), seconds=40)


def test_a_reader_that_stalls_is_dropped_and_one_that_reads_gets_a_long_history(
    api, brisk_api, players
):
    table = seat_everyone(players[0], players, rules=QUICK)
    play_until(table, players, lambda view: view["deals_played"] == 7)
    events, path = api.nobody.events(table), f"/v1/tables/{table}/stream"

    with send_get(brisk_api.port, path, receive_buffer=1024) as stalled:
        read_until(stalled, b"retry:")
        with watch(api.nobody, table, http=brisk_api.http) as stream:
            assert stream.take(len(events)) == events
        eventually(lambda: not is_held(brisk_api, stalled), every=0.2)
