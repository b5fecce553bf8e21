from tests.contract.document import validate
from tests.support.clients import ok
from tests.support.service import catch_up
from tests.support.streams import Stream


def changes(site, **query):
    catch_up(site.service)
    return list(Stream(site.nobody.get("/v1/lobby/stream", **query)))


def test_a_table_opens_changes_and_leaves(site):
    anna, janis, zhenya = site.players()
    table = anna.create()
    (opened,) = changes(site, after=0)
    validate(opened, "LobbyChange")
    assert opened["type"] == "table_opened"
    assert [opened["listing"]] == ok(site.nobody.get("/v1/tables"))["tables"]
    janis.join(table)
    (changed,) = changes(site, after=opened["seq"])
    assert (changed["type"], changed["listing"]["seats"][1]["name"]) == ("table_changed", "Jānis")
    zhenya.join(table)
    (left,) = changes(site, after=changed["seq"])
    assert (left["type"], left["table"], left["listing"]) == ("table_left", table, None)
    assert changes(site) == []


def test_a_table_that_everyone_leaves_goes(site):
    anna = site.player()
    anna.delete(f"/v1/tables/{anna.create()}/seats/me")
    assert [change["type"] for change in changes(site, after=0)] == ["table_opened", "table_left"]


def test_tables_that_are_never_in_the_lobby_are_not_announced(site):
    anna = site.player()
    anna.create(private=True)
    anna.create(bots=["easy", "easy"])
    ok(anna.post("/v1/quick-match"))
    assert changes(site, after=0) == []
