"""Who sees the tables of a private tournament."""

import pytest

from tests.support.clients import ok, refused
from tests.support.tournaments import Club
from zole_service.features.tables import shares

READINGS = ["", "/events", "/stream", "/export", "/verification", "/score-sheet", "/preview"]
READINGS += ["/deals/1", "/deals/1/review", "/messages", "/messages/stream"]


@pytest.fixture
def club(site):
    return Club(site, 6, private=True, rules={"deals": 2}).start()


def statuses(caller, table):
    path = f"/v1/tables/{table['id']}"
    answers = [caller.get(path + part) for part in READINGS] + [caller.post(f"{path}/tickets")]
    return {answer.status_code for answer in answers}


def test_the_organiser_and_present_entrants_see_every_table_and_nobody_else_does(site, club):
    own, other = club.tables()
    club.play(other)
    present, withdrawn, removed = (club.players[player] for player in own["players"])
    club.withdraw(withdrawn.id)
    assert statuses(removed, other) <= {200, 201, 202}
    ok(club.organiser.delete(f"{club.path}/entries/{removed.id}"))
    for insider in (club.organiser, present, withdrawn):
        assert statuses(insider, other) <= {200, 201, 202}
        ok(insider.get(f"{club.path}/events"))
    for outsider in (removed, site.player()):
        assert statuses(outsider, other) == {404}
        for part in ("", "/export", "/events", "/stream", "/rounds/1", "/results.csv"):
            refused(outsider.get(club.path + part), 404, "tournament_not_found")
        assert ok(outsider.get("/v1/players/me/tournaments"))["tournaments"] == []
    assert removed.view(own["id"])["you"] == 2


def test_they_see_another_table_as_spectators_and_cannot_act_at_it(club):
    table = club.tables()[0]["id"]
    view = club.organiser.view(table)
    assert (view["you"], view["deal"]["hand"], view["legal_actions"]) == (None, None, [])
    for part, body in (("messages", {"text": "Lead clubs"}), ("actions", {"type": "concede"})):
        refused(club.organiser.post(f"/v1/tables/{table}/{part}", body), 404, "table_not_found")


def test_a_share_link_cannot_be_made_and_an_earlier_one_opens_nothing(site, club, monkeypatch):
    table = club.tables()[0]
    player, path = club.players[table["players"][0]], f"/v1/tables/{table['id']}"
    refused(player.post(f"{path}/share"), 403, "forbidden")
    with monkeypatch.context() as earlier:
        earlier.setattr(shares, "_may_be_shared", lambda _: True)
        code = ok(player.post(f"{path}/share"), 201)["share"]
    refused(site.nobody.get(f"{path}/export?share={code}"), 404, "table_not_found")
