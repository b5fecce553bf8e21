from tests.contract.document import validate
from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.notices import notices_of


def balance(player):
    return ok(player.get("/v1/players/me/balance"))


def with_chips(site, players):
    for player in players:
        body = {"chips": 1000, "reference": player.id}
        assert site.operator.post(f"/v1/operator/players/{player.id}/deposits", body).is_success
    return players


def test_the_chips_in_a_players_notices_add_up_to_their_balance(site):
    players = with_chips(site, site.players())
    rules = QUICK | {"deals": 1, "stake": 2, "turn_seconds": 600}
    play_until(seat_everyone(players[0], players, rules=rules), players, is_closed)
    site.run_due()
    notices = notices_of(site, players[0], "chips_moved")
    assert [notice["kind"] for notice in notices] == ["deposit", "deal"]
    assert sum(notice["chips"] for notice in notices) == balance(players[0])["chips"]
    validate(notices[0], "ChipsMovedNotice")


def test_a_player_whom_the_host_removes_gets_their_buy_in_back(site):
    anna, janis = with_chips(site, site.players(2))
    table = anna.create(rules={"stake": 1, "buy_in": 500})
    janis.join(table)
    assert balance(janis)["held"] == 500
    ok(anna.delete(f"/v1/tables/{table}/seats/1"))
    site.run_due()
    assert (balance(anna)["held"], balance(janis)["held"]) == (500, 0)
