import pytest

from tests.support.clients import Caller, ok, refused

PRIVACY = "/v1/players/me/privacy"


@pytest.mark.parametrize("page", ["history", "statistics"])
def test_a_player_hides_their_history_from_strangers_and_shows_it_again(site, page):
    anna, janis = site.players(2)
    path = f"/v1/players/{anna.id}/{page}"
    ok(anna.request("PUT", PRIVACY, json={"hide_history": True}))
    for stranger in (janis, site.nobody):
        refused(stranger.get(path), 403, "history_hidden")
    assert ok(janis.get(f"/v1/players/{anna.id}"))["statistics"] is None
    assert ok(anna.get(path)) == ok(site.operator.get(path))

    ok(anna.request("PUT", PRIVACY, json={"hide_history": False}))
    ok(janis.get(path))


def test_the_operator_hides_everyones(site, start_site):
    anna, closed = site.player(), start_site(hide_histories=True)
    refused(closed.nobody.get(f"/v1/players/{anna.id}/history"), 403, "history_hidden")
    own = ok(Caller(closed.http, anna.token).get(PRIVACY))
    assert own == {"hide_history": False, "hidden_by_operator": True}
