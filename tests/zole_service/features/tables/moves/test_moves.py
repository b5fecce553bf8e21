"""Making tables and moves, and what is refused."""

import pytest

from tests.support.clients import ok, refused, seat_everyone
from tests.support.deals import EVEN

PASS = {"type": "bid", "contract": "pass"}


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(site, players):
    """Seat 0 plays a zole and has led the ace of clubs. Seat 1 holds the ten."""
    table = seat_everyone(site.operator, players, first_dealer=2, preset_deals=[EVEN])
    players[0].act(table, {"type": "bid", "contract": "zole"})
    players[0].act(table, {"type": "play", "card": "a♣"})
    return table


def test_the_creator_sits_first_bots_last_and_play_starts_when_the_table_is_full(players):
    created = ok(players[0].post("/v1/tables", {"seats": 4, "bots": ["easy"]}), 201)
    assert (created["status"], created["you"], created["turn"]) == ("waiting", 0, None)
    assert players[1].join(created["id"], seat=2)["you"] == 2
    view = players[2].join(created["id"])
    seats = [(seat["name"], seat["bot"]) for seat in view["seats"]]
    assert seats == [("Anna", None), ("Женя", None), ("Jānis", None), (None, "easy")]
    assert view["status"] == "playing"


def test_a_view_shows_the_hand_the_trick_and_the_moves_ready_to_post(players, table):
    view = players[1].view(table)
    assert view["deal"]["hand"] == EVEN["hands"][1]
    assert view["deal"]["trick"] == [{"seat": 0, "card": "AC"}]
    assert view["legal_actions"] == [{"type": "play", "card": "TC", "turn": 3}]
    assert view["preset"]


def test_a_receipt_names_the_version_and_head_that_a_move_made(players, table):
    view = players[1].act(table, {"type": "play", "card": "10c"})
    assert view["receipt"].split(".")[:3] == [table, str(view["version"]), view["head"]]
    assert players[1].events(table)[-1]["hash"] == view["head"]


@pytest.mark.parametrize(
    ("seat", "body", "status", "code", "cause"),
    [
        (1, b"play TC", 400, "invalid_json", "line 1, column 1"),
        (1, b'{"type": "\xff"}', 400, "invalid_json", "UTF-8"),
        (1, b'{"type": "look", "entropy": "\\ud800"}', 400, "invalid_json", "surrogate"),
        (1, b'{"type": "cut", "position": NaN}', 400, "invalid_json", "JSON"),
        (1, b"[" * 30_000 + b"]" * 30_000, 400, "nested_too_deeply", "nested"),
        (1, b'{"type":' + b"[" * 50 + b"]" * 50 + b"}", 400, "nested_too_deeply", "nested"),
        (1, b'{"type": "look"}' + b" " * 65_536, 413, "body_too_large", "64 KiB"),
        (1, b"", 422, "invalid_request", "type"),
        (1, b"[]", 422, "invalid_request", "object"),
        (1, b'{"type": ["play"]}', 422, "invalid_request", "type"),
        (1, b'{"type": "play"}', 422, "invalid_request", "card"),
        (1, b'{"type": "play", "card": 7}', 422, "invalid_request", "card"),
        (1, b'{"type": "play", "card": "8C"}', 422, "invalid_request", "'8C'"),
        (1, b'{"type": "play", "card": "TC", "seat": 1}', 422, "invalid_request", "seat: Unknown"),
        (1, b'{"type": "play", "card": "TC", "turn": "3"}', 422, "invalid_request", "turn"),
        (1, b'{"type": "play", "card": "TC", "turn": true}', 422, "invalid_request", "turn"),
        (1, b'{"type": "bury", "cards": ["TC"]}', 422, "invalid_request", "two cards"),
        (1, b'{"type": "play", "card": "KC"}', 409, "card_not_held", "KC"),
        (1, b'{"type": "play", "card": "QS"}', 409, "must_follow_suit", "clubs"),
        (2, b'{"type": "play", "card": "KC"}', 409, "not_your_turn", "seat 1"),
        (1, b'{"type": "bid", "contract": "pass"}', 409, "wrong_phase", "playing"),
        (1, b'{"type": "play", "card": "TC", "turn": 2}', 409, "stale_turn", "turn 3"),
        (1, b'{"type": "concede"}', 409, "not_declarer", "declarer"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_input_is_refused_with_its_cause_and_appends_nothing(
    players, table, seat, body, status, code, cause
):
    before = players[seat].view(table)
    response = players[seat].request("POST", f"/v1/tables/{table}/actions", content=body)
    assert cause in refused(response, status, code)["detail"]
    assert players[seat].view(table) == before


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        ({"seats": 6}, 422, "invalid_request", "seats"),
        ({"private": 1}, 422, "invalid_request", "private"),
        ({"bots": ["genius"]}, 422, "invalid_request", "bots.0"),
        ({"bots": ["easy"] * 3}, 422, "invalid_table", "only 2 seats"),
        ({"rules": {"dealz": 2}}, 422, "invalid_request", "rules.dealz"),
        ({"rules": {"melnais": True}}, 422, "invalid_rules", "stake"),
        ({"rules": {"stake": 1001}}, 422, "stake_too_high", "1000"),
        ({"preset_deals": [EVEN]}, 403, "forbidden", "operator"),
    ],
)
def test_a_table_that_cannot_be_is_refused_with_the_cause(players, body, status, code, cause):
    assert cause in refused(players[0].post("/v1/tables", body), status, code)["detail"]


def test_unknown_tables_routes_and_methods_are_problems_too(site, players, table):
    refused(players[0].get("/v1/tables/" + "0" * 20), 404, "table_not_found")
    refused(players[0].send("{0}*", PASS), 404, "table_not_found")
    refused(players[0].get("/v2/tables"), 404, "route_not_found")
    refused(players[0].delete(f"/v1/tables/{table}"), 405, "method_not_allowed")
    refused(site.player().send(table, PASS), 403, "not_seated")


def test_the_operator_sees_every_hand_as_it_was_after_any_event(site, players, table):
    dealt = next(e["seq"] for e in players[0].events(table) if e["type"] == "cards_dealt")
    path = f"/v1/operator/tables/{table}/state"
    then, now = ok(site.operator.get(path, at=dealt)), ok(site.operator.get(path))
    assert (then["version"], then["deal"]["hands"]) == (dealt, EVEN["hands"])
    assert (then["deal"]["talon"], len(now["deal"]["hands"][0])) == (EVEN["talon"], 7)


def test_no_token_is_stored(site, players, table):
    redis = site.service.redis
    hashes = [repr(redis.hgetall(key)) for key in redis.scan_iter(_type="hash")]
    stored = repr(redis.keys()) + "".join(hashes)
    assert "Anna" in stored
    assert players[0].token[-32:] not in stored
