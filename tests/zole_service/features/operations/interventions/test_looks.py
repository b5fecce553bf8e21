import json

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.deals import EVEN
from zole.instants import format_instant
from zole_service.eventstore.macs import Mac
from zole_service.features.tables.refusal_store import KEPT
from zole_service.store_format import migrate

PASS = {"type": "bid", "contract": "pass"}


def state(site, table, **query):
    return site.operator.get(f"/v1/operator/tables/{table}/state", **query)


def log(site):
    entries = ok(site.operator.get("/v1/operator/log"))["entries"]
    return [(entry["action"], entry["details"]) for entry in entries if "look" in entry["action"]]


def test_a_look_at_the_deal_in_hand_is_logged_and_one_at_a_finished_deal_is_not(
    site, players, table
):
    dealt = ok(state(site, table))["version"]
    players[0].act(table, PASS)
    ok(state(site, table, at=dealt, **{"as": 0}))
    look = {"table": table, "deal": 1, "version": dealt, "through": "state"}
    assert log(site) == [("look_at_hands", look), ("look_at_hands", look | {"seat": 0})]

    play_until(table, players, lambda view: view["deals_played"] == 1)
    assert ok(state(site, table, at=dealt))["deal"]["hands"] == EVEN["hands"]
    assert len(log(site)) == 2


def test_a_seats_eyes_see_what_its_player_saw(site, players, table):
    own = players[1].view(table)
    seen = ok(state(site, table, **{"as": 1}))
    assert seen["deal"].pop("hands") == [None, EVEN["hands"][1], None]
    assert seen == {name: own[name] for name in seen}
    refused(state(site, table, **{"as": 3}), 422, "unknown_seat")


def test_a_time_finds_the_last_event_by_then(site, players, table):
    start, before = site.time.now, players[0].view(table)["version"]
    site.advance(10)
    after = players[0].act(table, PASS)["version"]
    for offset, version in ((0, before), (9_999, before), (10_000, after), (10**9, after)):
        assert ok(state(site, table, time=format_instant(start + offset)))["version"] == version
    refused(state(site, table, time=format_instant(start - 1)), 404, "event_not_found")
    refused(state(site, table, time="yesterday"), 422, "invalid_request")
    refused(state(site, table, time=format_instant(start), at=1), 422, "invalid_request")


@pytest.mark.lengthy
def test_every_moment_of_a_history_can_be_seen_through_every_seat(site, players):
    rules = QUICK | {"deals": 1, "cut": "manual", "stake": 1}
    table = seat_everyone(players[0], players, rules=rules)
    ok(
        site.operator.post(
            f"/v1/operator/tables/{table}/void", {"reason": "fault", "note": "-", "deal": 1}
        )
    )
    last = play_until(table, players, is_closed)["version"]
    for seq in range(1, last + 1):
        for eyes in ({}, {"as": 0}, {"as": 1}, {"as": 2}):
            assert ok(state(site, table, at=seq, **eyes))["version"] == seq


def test_a_late_move_is_kept_with_the_time_it_arrived(site, players, table):
    view = players[0].view(table)
    site.advance(60.25)
    site.run_due()
    late = PASS | {"turn": view["turn"]["number"]}
    refused(players[0].send(table, late | {"entropy": "secret"}), 409, "stale_turn")

    [kept] = ok(players[0].get(f"/v1/tables/{table}/refusals"))["refusals"]
    assert (kept["action"], kept["code"], kept["seat"]) == (late, "stale_turn", 0)
    assert kept["arrived_at"] == format_instant(site.time.now) > view["turn"]["deadline"]
    assert (kept["turn"], kept["running_turn"]["seat"]) == (view["turn"], 1)
    assert ok(players[1].get(f"/v1/tables/{table}/refusals")) == {"refusals": []}
    assert ok(site.operator.get(f"/v1/operator/tables/{table}/refusals")) == {"refusals": [kept]}
    assert log(site) == [("look_at_refusals", {"table": table, "deal": 1})]


def test_a_refusal_of_format_1_is_migrated_to_name_the_turn_that_it_was_meant_for(
    site, players, table
):
    turn = players[0].view(table)["turn"]
    players[0].act(table, PASS)
    refused(players[0].send(table, PASS | {"turn": turn["number"]}), 409, "stale_turn")
    path, redis = f"/v1/tables/{table}/refusals", site.service.redis
    [kept], [key] = ok(players[0].get(path))["refusals"], redis.keys("*refusals*")
    assert kept["turn"] == turn != kept["running_turn"]

    old = dict(kept)
    old["turn"] = old.pop("running_turn")
    mac = Mac(site.service.keyring, "refusal-1")
    redis.lset(key, 0, mac.seal(key.decode(), json.dumps(old).encode()))
    for _ in range(2):
        migrate(site.service, done=())
        assert ok(players[0].get(path))["refusals"] == [kept]


def test_refusals_are_bounded_and_nothing_is_kept_of_accepted_moves_or_strangers(
    site, players, table
):
    redis = site.service.redis
    players[0].act(table, PASS)
    refused(site.player("Stranger").send(table, PASS), 403, "not_seated")
    assert redis.keys("*refusals*") == []

    for player in (players[0], *[players[2]] * (KEPT + 5)):
        refused(player.send(table, PASS), 409, "not_your_turn")
    kept = ok(site.operator.get(f"/v1/operator/tables/{table}/refusals"))["refusals"]
    assert [each["seat"] for each in kept] == [0] + [2] * KEPT
    assert all(redis.ttl(key) > 0 for key in redis.keys("*refusals*"))


def test_a_history_that_holds_preset_deals_to_come_is_logged_at_any_moment(site, players, table):
    dealt = players[0].view(table)["version"]
    play_until(table, players, lambda view: view["deals_played"] == 1)
    assert site.operator.get(f"/v1/operator/tables/{table}/replay", at=dealt).is_success
    assert [details["through"] for _, details in log(site)] == ["replay"]


def test_a_late_move_without_a_guard_has_its_own_turn_s_deadline_after_a_pause(
    site, players, table
):
    why = {"reason": "other", "note": "Ticket 1"}
    ok(site.operator.post(f"/v1/operator/tables/{table}/pause", why))
    site.advance(30)
    own = ok(site.operator.post(f"/v1/operator/tables/{table}/resume", why))["turn"]
    site.advance(61)
    site.run_due()
    refused(players[0].send(table, PASS), 409, "not_your_turn")
    refused(players[2].send(table, PASS), 409, "not_your_turn")  # Too early, not late.
    kept = ok(site.operator.get(f"/v1/operator/tables/{table}/refusals"))["refusals"]
    assert [each["turn"] for each in kept] == [own, kept[1]["running_turn"]]
