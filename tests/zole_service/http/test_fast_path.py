import pytest

from tests.support.clients import seat_everyone

ORIGIN = "https://play.example.com"


@pytest.mark.parametrize("body", [b'{"type": "bid", "contract": "pass"}', b"{", b" " * 70_000])
def test_a_move_is_answered_alike_by_the_short_way_and_through_flask(start_site, body):
    site = start_site(cors_origins=ORIGIN)
    players = site.players()
    table = seat_everyone(site.operator, players, first_dealer=2)

    short, long = (
        players[0].request("POST", f"/v1/tables/{table}/actions", "k", headers, content=body)
        for headers in ({"X-Request-Id": "r"}, {"X-Request-Id": "r", "Origin": ORIGIN})
    )

    assert_alike(short, long)


@pytest.mark.parametrize("status", [200, 304, 404])
def test_a_view_is_answered_alike_by_the_short_way_and_through_flask(start_site, status):
    anna = start_site(cors_origins=ORIGIN).player()
    path = f"/v1/tables/{'0' * 20 if status == 404 else anna.create()}"
    known = {"If-None-Match": anna.get(path).headers["ETag"]} if status == 304 else {}

    short, long = (
        anna.request("GET", path, headers={"X-Request-Id": "r", **known, **origin})
        for origin in ({}, {"Origin": ORIGIN})
    )

    assert short.status_code == status
    assert_alike(short, long)


def assert_alike(short, long):
    assert long.headers["Access-Control-Allow-Origin"] == ORIGIN
    assert (short.status_code, short.content) == (long.status_code, long.content)
    cors = ("access-control-", "vary")
    assert dict(short.headers) == {k: v for k, v in long.headers.items() if not k.startswith(cors)}
