"""Lists are served from rows, which are derived, and are trusted no further than they deserve."""

import pytest

from tests.support import layout
from tests.support.clients import ok
from zole_service.eventstore.derived import rebuild_derived
from zole_service.eventstore.index import Listing
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.stored import store_trust, verify_stored
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.repository import Tables
from zole_service.lifecycle import Rebuilt
from zole_service.store_format import migrate


def rows_key(table):
    return TABLES.keys.rows(layout.shard_of(table))


def lobby(site, **query):
    return ok(site.nobody.get("/v1/tables", **query))["tables"]


def disagreements(site, table):
    env = site.service.get(AuditEnv)
    return [each.subject for each in verify_stored(env, table, store_trust(env)).disagreements]


def forbid_loading(monkeypatch):
    monkeypatch.setattr(Tables, "load_if_any", lambda *_: pytest.fail("a table was loaded"))


def test_a_row_says_what_the_view_does_after_every_move(site, monkeypatch):
    anna = site.player()
    table = anna.create(bots=["easy", "easy"], rules={"stake": 3})
    for _ in range(30):
        view = ok(anna.get(f"/v1/tables/{table}"))
        with monkeypatch.context() as patch:
            forbid_loading(patch)
            (listed,) = ok(anna.get("/v1/players/me/tables"))["tables"]
        shared = listed.keys() & view.keys()
        assert listed.keys() - shared <= {"chat", "waits_until", "closed_at", "your_turn"}
        assert {name: listed[name] for name in shared} == {name: view[name] for name in shared}
        if listed["your_turn"]:
            ok(anna.post(f"/v1/tables/{table}/actions", view["legal_actions"][0]))
        site.advance(1)
        site.run_due()
    assert listed["version"] > 30


def test_a_forged_index_entry_and_a_borrowed_row_do_not_reveal_a_private_table(site):
    anna, client = site.player(), site.service.tables.client
    public, private = anna.create(), anna.create(private=True)
    member = Listing(site.time.now, private).member("lobby:waiting")
    client.zadd(layout.index(layout.shard_of(private)), {member: 0})
    assert [table["id"] for table in lobby(site)] == [public]
    client.hset(rows_key(private), private, client.hget(rows_key(public), public))
    assert [table["id"] for table in lobby(site)] == [public]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda old, new: old,
        lambda old, new: new.replace(b'"galds"', b'"pule"'),
        lambda old, new: b"\xff\xfe",
    ],
    ids=["out of date", "altered", "garbage"],
)
def test_a_wrong_row_is_not_shown_and_is_reported_and_rebuilt(site, spoil):
    (anna, janis), client = site.players(2), site.service.tables.client
    table = anna.create()
    old = client.hget(rows_key(table), table)
    ok(janis.post(f"/v1/tables/{table}/seats", {}))
    new, shown = client.hget(rows_key(table), table), lobby(site)
    assert disagreements(site, table) == []

    client.hset(rows_key(table), table, spoil(old, new))
    assert lobby(site) == shown
    assert disagreements(site, table) == ["row"]
    rebuild_derived(site.service.tables, Rebuilt(), lambda *_: None)
    assert client.hget(rows_key(table), table) == new


def test_a_rebuild_drops_the_row_of_a_table_that_does_not_exist(site):
    client, stray = site.service.tables.client, layout.new_id()
    client.hset(rows_key(stray), stray, "x")
    rebuild_derived(site.service.tables, Rebuilt(), lambda *_: None)
    assert not client.exists(rows_key(stray))


def test_a_table_without_a_row_is_listed_and_the_migration_gives_it_one(site, monkeypatch):
    table = site.player().create()
    shown = lobby(site)
    site.service.tables.client.delete(rows_key(table))
    assert lobby(site) == shown
    migrate(site.service, done=())
    forbid_loading(monkeypatch)
    assert lobby(site) == shown


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_page_is_exact_when_one_shard_holds_most_of_it(site, newest_first):
    tables = site.service.tables
    places = [Listing(at, layout.new_id_in(3 if at % 5 else at % 32)) for at in range(100)]
    for place in places:
        tables.client.zadd(layout.index(layout.shard_of(place.id)), {place.member("some"): 0})
    found = tables.index.page("some", 40, newest_first=newest_first)
    assert found == sorted(places, reverse=newest_first)[:40]
