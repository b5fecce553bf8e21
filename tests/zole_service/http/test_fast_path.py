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

    assert long.headers["Access-Control-Allow-Origin"] == ORIGIN
    assert (short.status_code, short.content) == (long.status_code, long.content)
    cors = ("access-control-", "vary")
    assert dict(short.headers) == {k: v for k, v in long.headers.items() if not k.startswith(cors)}
