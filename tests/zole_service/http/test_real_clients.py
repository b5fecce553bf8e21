"""Requests as real clients' libraries write them, and nothing in a request ignored in silence."""

import csv
import io

import pytest

from tests.support.clients import QUICK, Caller, ok, refused, seat_everyone
from zole_service.text.printable import as_csv

LONG_KEY = "0b7e4a52-6f0c-4f6e-9d55-2f6f3c1d9a10"


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(site, players):
    return seat_everyone(site.operator, players, rules=QUICK, first_dealer=2)


@pytest.mark.parametrize("more", [{"turn": 1.0}, {"turn": None, "entropy": None, "card": None}])
def test_a_move_may_have_floats_and_the_nulls_of_a_record(players, table, more):
    view = players[0].act(table, {"type": "bid", "contract": "pass"} | more)
    assert view["deal"]["bids"] == [{"seat": 0, "contract": "pass"}]


@pytest.mark.parametrize(
    "more", [{"turn": 3.5}, {"turn": "1"}, {"turn": 1e300}, {"contract": None}]
)
def test_what_is_not_the_same_value_is_still_refused(players, table, more):
    refused(
        players[0].send(table, {"type": "bid", "contract": "pass"} | more), 422, "invalid_request"
    )


@pytest.mark.parametrize(
    ("quirky", "clean"),
    [
        ([], {}),
        ({"rules": [], "bots": {}}, {"rules": {}, "bots": []}),
        ({"seats": None, "rules": None, "private": None}, {}),
        (
            {"seats": 4.0, "rules": {"deals": 2.0, "stake": None, "turn_seconds": None}},
            {"seats": 4, "rules": {"deals": 2, "turn_seconds": None}},
        ),
    ],
)
def test_a_table_is_made_as_by_the_clean_request(players, quirky, clean):
    made = ok(players[0].post("/v1/tables", quirky, key="k"), 201)
    assert ok(players[0].post("/v1/tables", clean, key="k"), 201)["id"] == made["id"]


@pytest.mark.parametrize("path", ["/v1/players/", "//v1/players"])
def test_a_stray_slash_is_forgiven(site, path):
    assert ok(site.nobody.post(f"http://zole{path}", {"name": "Anna"}), 201)["name"] == "Anna"


def test_a_number_in_a_query_may_be_a_whole_float(site, table):
    assert len(ok(site.nobody.get("/v1/tables", status="playing", limit="1.0"))["tables"]) == 1
    assert site.operator.get(f"/v1/operator/tables/{table}/replay", at="2.0").is_success
    refused(site.nobody.get("/v1/tables", limit="1.5"), 422, "invalid_request")


@pytest.mark.parametrize(
    "time", ["2131-01-05T20:14:00+02:00", "2131-01-05T20:14:00.5+0200", "2131-01-05"]
)
def test_every_route_reads_a_time_alike(site, table, time):
    for path in (
        "tables?until=",
        "export?until=",
        f"tables/{table}/state?time=",
        f"tables/{table}/replay?at=",
        "giveaways?until=",
    ):
        assert site.operator.get(f"/v1/operator/{path}{time}").is_success, path
    assert ok(site.operator.get(f"/v1/operator/tables?since={time}"))["tables"] == []


@pytest.mark.parametrize("path", ["export", "tables", "log", "giveaways"])
def test_an_operator_is_told_of_an_unknown_or_repeated_parameter(site, path):
    unknown = refused(
        site.operator.get(f"/v1/operator/{path}", player_id="x"), 422, "invalid_request"
    )
    repeated = refused(
        site.operator.get(f"/v1/operator/{path}", player=["0" * 20, "1" * 20]),
        422,
        "invalid_request",
    )
    assert (unknown["errors"][0]["field"], repeated["errors"][0]["field"]) == (
        "player_id",
        "player",
    )


def test_a_quoted_key_is_the_same_key(players):
    made = {ok(players[0].post("/v1/tables", {}, key=key), 201)["id"] for key in ("k", '"k"')}
    assert len(made) == 1


def test_a_retried_sign_up_gets_the_same_player_until_they_are_erased(site):
    first, second = (
        ok(site.nobody.post("/v1/players", {"name": "Anna"}, LONG_KEY), 201) for _ in "ab"
    )
    assert first == second
    refused(
        site.nobody.post("/v1/players", {"name": "Dace"}, LONG_KEY), 422, "idempotency_key_reused"
    )

    assert Caller(site.http, second["token"]).delete("/v1/players/me").status_code == 204
    assert ok(site.nobody.post("/v1/players", {"name": "Anna"}, LONG_KEY), 201)["id"] != first["id"]


@pytest.mark.parametrize(("key", "guests"), [("1", 2), (LONG_KEY, 1)])
def test_a_short_key_gives_no_token_away_to_another_address(start_site, key, guests):
    site = start_site(trusted_proxies=1)
    answers = (
        site.nobody.request(
            "POST", "/v1/players", key, {"X-Forwarded-For": address}, json={"name": "Anna"}
        )
        for address in ("203.0.113.1", "203.0.113.2")
    )
    assert len({ok(answer, 201)["token"] for answer in answers}) == guests


@pytest.mark.parametrize("id", ["12345678901234567890", "12345678901234567e12"])
def test_an_id_that_looks_like_a_number_stays_text_in_csv(id):
    assert f'"\'{id}"' in b"".join(as_csv(["player"], [[id]])).decode()


def test_csv_can_be_separated_by_semicolons(site, table):
    raw = site.operator.get("/v1/operator/export", format="ledgers", separator="semicolon").content
    assert next(csv.reader(io.StringIO(raw.decode("utf-8-sig")), delimiter=";"))[:2] == [
        "player",
        "name",
    ]
