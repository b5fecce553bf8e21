import pytest

from tests.contract.document import validate
from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.notices import notices_of
from zole_service.problems import ProblemError

ONE_DEAL = QUICK | {"deals": 1}


def invite(host, table, player, **options):
    return host.post(f"/v1/tables/{table}/invitations", {"player": player.id, **options})


def sit(player, table, **body):
    return player.post(f"/v1/tables/{table}/seats", body)


def invited_to(player):
    return [each["table"] for each in ok(player.get("/v1/players/me/invitations"))["invitations"]]


def test_an_invited_player_previews_a_private_table_and_sits_down(site):
    anna, janis, stranger = site.players()
    table = anna.create(private=True, rules={"stake": 5})
    assert ok(invite(anna, table, janis), 201) == ok(invite(anna, table, janis), 201)
    (notice,) = notices_of(site, janis)
    validate(notice, "InvitedNotice")
    assert (notice["table"], notice["by"], invited_to(janis)) == (table, anna.id, [table])
    path = f"/v1/tables/{table}/preview"
    preview = ok(site.nobody.get(path, invite=notice["invite"]))
    assert preview["host"] == {"id": anna.id, "name": "Anna"}
    assert (preview["rules"]["stake"], preview["seats"][0]["name"]) == (5, "Anna")
    assert ok(janis.get(path)) == preview
    refused(stranger.get(path, invite="nē"), 404, "table_not_found")
    assert (ok(sit(janis, table))["you"], invited_to(janis)) == (1, [])
    ok(anna.post(f"/v1/tables/{table}/bots"))
    refused(stranger.get(path, invite=notice["invite"]), 404, "table_not_found")


def test_a_kept_seat_goes_to_nobody_else_until_it_is_declined(site):
    anna, janis, zhenya, dace = site.players(4)
    table = anna.create()
    assert ok(invite(anna, table, janis, keep_seat=True), 201)["seat"] == 1
    kept = ok(dace.get(f"/v1/tables/{table}/preview"))["kept_seats"]
    assert kept == [{"seat": 1, "player": janis.id, "name": "Jānis"}]
    refused(sit(zhenya, table, seat=1), 409, "seats_reserved")
    assert ok(sit(zhenya, table))["you"] == 2
    refused(sit(dace, table), 409, "seats_reserved")
    refused(anna.post(f"/v1/tables/{table}/bots"), 409, "seats_reserved")
    refused(invite(anna, table, dace, keep_seat=True), 409, "seats_reserved")
    refused(invite(zhenya, table, dace, keep_seat=True), 403, "not_host")
    for _ in range(2):
        assert janis.delete(f"/v1/tables/{table}/invitations/me").status_code == 204
    assert [n["by"] for n in notices_of(site, anna, "invitation_declined")] == [janis.id]
    assert ok(sit(dace, table))["status"] == "playing"


def test_a_withdrawn_invitation_no_longer_opens_a_private_table(site):
    anna, janis = site.players(2)
    table = anna.create(private=True)
    ok(invite(anna, table, janis), 201)
    assert anna.delete(f"/v1/tables/{table}/invitations/{janis.id}").status_code == 204
    refused(sit(janis, table, invite=notices_of(site, janis)[0]["invite"]), 403, "removed_by_host")
    assert invited_to(janis) == []


def test_a_blocked_players_invitation_looks_sent_and_does_not_arrive(site):
    anna, janis = site.players(2)
    assert janis.request("PUT", f"/v1/players/me/blocks/{anna.id}").is_success
    ok(invite(anna, anna.create(), janis), 201)
    assert notices_of(site, janis) == invited_to(janis) == []


def test_erasure_frees_a_kept_seat_and_nobody_can_invite_the_erased(site):
    anna, janis = site.players(2)
    table = anna.create()
    ok(invite(anna, table, janis, keep_seat=True), 201)
    assert len(ok(janis.get("/v1/players/me/export"))["invitations"]) == 1
    janis.delete("/v1/players/me")
    assert ok(anna.get(f"/v1/tables/{table}/preview"))["kept_seats"] == []
    refused(invite(anna, table, janis), 404, "player_not_found")


def test_the_host_removes_a_bot_and_a_player_and_the_history_verifies(site):
    anna, janis, zhenya, dace = players = site.players(4)
    table = anna.create(seats=4, bots=["easy"], rules=ONE_DEAL)
    seats = f"/v1/tables/{table}/seats"
    janis.join(table)
    refused(janis.delete(f"{seats}/3"), 403, "not_host")
    refused(anna.delete(f"{seats}/4"), 422, "unknown_seat")
    assert ok(anna.delete(f"{seats}/3"))["seats"][3]["bot"] is None
    assert ok(anna.delete(f"{seats}/1"))["seats"][1]["player"] is None
    assert [notice["type"] for notice in notices_of(site, janis)] == ["unseated"]
    refused(sit(janis, table), 403, "removed_by_host")
    zhenya.join(table, seat=2)
    refused(invite(zhenya, table, janis), 403, "not_host")
    ok(invite(anna, table, janis), 201)
    janis.join(table)
    dace.join(table)
    refused(anna.delete(f"{seats}/1"), 409, "already_started")
    play_until(table, players, is_closed)
    assert ok(anna.get(f"/v1/tables/{table}/verification"))["verdict"] == "proved"


def test_a_removed_player_stays_barred_after_a_crash_and_a_retry(site, monkeypatch):
    anna, janis, _ = site.players()
    table, append = anna.create(), site.service.streams.append
    janis.join(table)

    def append_and_crash(*arguments):
        append(*arguments)
        raise ProblemError(503, "table_busy", "The process ended here.")

    path = f"/v1/tables/{table}/seats/1"
    with monkeypatch.context() as patch:
        patch.setattr(site.service.streams, "append", append_and_crash)
        assert anna.request("DELETE", path, "once").status_code == 503
    assert anna.request("DELETE", path, "once").is_success
    assert janis.view(table)["you"] is None
    assert sit(janis, table).status_code == 403


def test_whoever_takes_the_hosts_seat_does_not_become_the_host(site):
    anna, janis, zhenya = site.players()
    table = anna.create()
    janis.join(table)
    anna.delete(f"/v1/tables/{table}/seats/me")
    assert zhenya.join(table)["you"] == 0
    refused(zhenya.delete(f"/v1/tables/{table}/seats/1"), 403, "not_host")


@pytest.mark.parametrize("private", [False, True])
def test_a_rematch_is_announced_and_listed_and_keeps_each_seat(site, private):
    anna, janis, zhenya = players = site.players()
    old = seat_everyone(anna, players, rules=ONE_DEAL, private=private)
    play_until(old, players, is_closed)
    before = zhenya.create()
    site.advance(1)
    new = ok(janis.post(f"/v1/tables/{old}/rematch"))["id"]
    ok(anna.post(f"/v1/tables/{old}/rematch"))
    site.advance(1)
    later = zhenya.create()
    (offer,) = notices_of(site, zhenya, "rematch_offered")
    assert (offer["table"], offer["rematch"], offer["by"]) == (old, new, janis.id)
    assert notices_of(site, janis, "rematch_offered") == []
    listed, position = [], {}
    while position.get("after", True):
        page = ok(zhenya.get("/v1/players/me/tables", limit=1, **position))
        listed += [(table["id"], table["you"]) for table in page["tables"]]
        position = {"after": page["next"]}
    assert listed == [(later, 0), (new, None), (before, 0)]
    view = ok(sit(zhenya, new))
    assert (view["you"], view["status"]) == (2, "playing")
