"""Entropy chains through the API and the clock."""

import pytest

from tests.support.chains import Chain
from tests.support.clients import QUICK, ok, refused
from tests.zole_service.eventstore.contract.test_appending import cut_off_last_entry


def reveal(table, player, name):
    return ok(player.post(f"/v1/tables/{table}/reveals", Chain(name).owed(player.view(table))))


def concede(table, players):
    declarer = players[players[0].view(table)["turn"]["seat"]]
    declarer.act(table, {"type": "bid", "contract": "zole"})
    return declarer.act(table, {"type": "concede"})


def shuffles(site, table):
    found = ok(site.nobody.get(f"/v1/tables/{table}/verification"))
    return [(run["rests_on"], run["missed"]) for run in found["shuffles"]], found


def test_a_quick_match_and_its_rematch_rest_on_every_players_word(site):
    players = site.players()
    path, body = "/v1/quick-match", {"rules": QUICK | {"deals": 1}}
    for game in ("first", "rematch"):
        for seat, player in enumerate(players):
            tip = Chain((game, seat)).tip.upper()
            table = ok(player.post(path, body | {"entropy_chain": tip}))["id"]
        assert site.nobody.view(table)["reveal"] is None
        for seat, player in enumerate(players):
            reveal(table, player, (game, seat))
        concede(table, players)
        runs, found = shuffles(site, table)
        assert runs == [([player.id for player in players], [])]
        assert (found["verdict"], found["caveats"]) == ("proved", [])
        path, body = f"/v1/tables/{table}/rematch", {}


@pytest.mark.parametrize("revealed", [1, 3])
def test_a_reveal_that_a_failover_cut_off_is_owed_again_and_the_deal_is_proved(site, revealed):
    players = site.players()
    table = players[0].create(rules=QUICK | {"deals": 1}, entropy_chain=Chain(0).tip)
    for seat in (1, 2):
        ok(players[seat].post(f"/v1/tables/{table}/seats", {"entropy_chain": Chain(seat).tip}))
    for seat in range(revealed):
        owed = Chain(seat).owed(players[seat].view(table))
        reveal(table, players[seat], seat)
    cut_off_last_entry(site, table)
    view = players[revealed - 1].view(table)
    assert (view["deal"], Chain(revealed - 1).owed(view)) == (None, owed)
    for seat in range(revealed - 1, 3):
        reveal(table, players[seat], seat)
    concede(table, players)
    runs, found = shuffles(site, table)
    assert (runs, found["verdict"]) == ([([player.id for player in players], [])], "proved")


def test_the_clock_records_a_missed_reveal_and_the_player_can_start_again(site):
    anna, janis, zhenya = players = site.players()
    table = anna.create(rules=QUICK | {"deals": 3}, entropy_chain=Chain(0).tip)
    ok(janis.post(f"/v1/tables/{table}/seats", {"entropy_chain": Chain(1).tip}))
    ok(zhenya.post(f"/v1/tables/{table}/seats", {}))
    assert reveal(table, anna, 0)["deal"] is None
    site.advance(4)
    site.run_due()
    assert janis.view(table)["reveal"]["deadline"]
    site.advance(1)
    site.run_due()
    assert janis.view(table)["has_chain"] is False
    ok(janis.post(f"/v1/tables/{table}/chains", {"entropy_chain": Chain("new").tip}))
    reveal(table, anna, 0)
    concede(table, players)
    reveal(table, anna, 0)
    reveal(table, janis, "new")
    concede(table, players)
    concede(table, players)
    runs, found = shuffles(site, table)
    assert runs == [([anna.id], [janis.id]), ([anna.id], []), ([anna.id, janis.id], [])]
    assert [caveat["code"] for caveat in found["caveats"]] == ["missed_reveals"]


def test_bad_tips_and_values_are_refused_by_name(site):
    anna, janis, _ = site.players()
    for bad in ("abc", "g" * 64, "a" * 64 + "\n", 5):
        answer = anna.post("/v1/tables", {"entropy_chain": bad})
        assert (answer.status_code, "entropy_chain" in answer.text) == (422, True)
    table = anna.create(bots=["easy", "easy"], entropy_chain=Chain(0).tip)
    path = f"/v1/tables/{table}/reveals"
    refused(anna.post(path, {"value": Chain(0).tip}), 422, "wrong_reveal")
    refused(janis.post(path, {"value": Chain(0).values[-2]}), 403, "not_seated")
    assert reveal(table, anna, 0)["deal"]["number"] == 1
    reveal(table, anna, 0)
    refused(anna.post(path, {"value": Chain(0).values[-4]}), 409, "no_reveal_due")
