import pytest

from tests.support.clients import QUICK, ok, refused, seat_everyone
from zole_service.features.tables import browsing


def listed(caller, path="/v1/tables", **query):
    return [table["id"] for table in ok(caller.get(path, **query))["tables"]]


def pages(caller, **query):
    page = ok(caller.get("/v1/tables", **query))
    yield page["tables"]
    while page["next"]:
        page = ok(caller.get("/v1/tables", after=page["next"], **query))
        yield page["tables"]


def test_the_lobby_lists_a_table_from_its_creation_until_it_fills(site):
    anna, janis, zhenya = site.players()
    table = anna.create()
    janis.join(table)
    (shown,) = ok(site.nobody.get("/v1/tables", status="waiting"))["tables"]
    assert [seat["name"] for seat in shown["seats"]] == ["Anna", "Jānis", None]
    zhenya.join(table)
    assert ok(site.nobody.get("/v1/tables", status="waiting")) == {"tables": [], "next": None}
    assert listed(site.nobody, status="playing") == [table]


def test_pages_hold_each_table_once_and_newest_first_although_some_share_a_time(site):
    anna, made = site.player(), []
    for number in range(9):
        made.append((site.time.now, anna.create()))
        site.advance(number % 2)
    found = [[table["id"] for table in page] for page in pages(anna, limit=3)]
    assert [len(page) for page in found] == [3, 3, 3]
    assert [t for page in found for t in page] == [t for _, t in sorted(made, reverse=True)]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ({"seats": 4}, "large"),
        ({"stake": 5}, "staked"),
        ({"min_stake": 1}, "staked"),
        ({"max_stake": 4}, "large federation"),
        ({"melnais": "true"}, "staked"),
        ({"mazais": "false", "all_pass": "pule", "deals": 24}, "federation"),
        ({"bots": "true"}, "large"),
        ({"bots": "false", "stake": 0}, "federation"),
        ({"seats": 5}, ""),
    ],
)
def test_the_lobby_is_filtered(site, query, wanted):
    anna = site.player()
    tables = {
        "large": anna.create(seats=4, bots=["easy"]),
        "staked": anna.create(rules={"stake": 5}),
        "federation": anna.create(rules={"preset": "federation"}),
    }
    assert set(listed(anna, **query)) == {tables[name] for name in wanted.split()}


def test_a_filter_that_few_tables_pass_is_worked_through_in_bounded_steps(site, monkeypatch):
    monkeypatch.setattr(browsing, "MOST_LOOKED_AT", 4)
    anna = site.player()
    rare = anna.create(seats=5)
    site.advance(1)
    for _ in range(9):
        anna.create()
    found = [[table["id"] for table in page] for page in pages(anna, seats=5, limit=2)]
    assert found == [[], [], [rare]]


@pytest.mark.parametrize(
    "query",
    [{"after": "x"}, {"after": "1-2|3"}, {"limit": 0}, {"limit": 101}, {"status": "open"},
     {"stake": "9" * 5000}, {"bots": "maybe"}],
)  # fmt: skip
def test_a_bad_query_names_its_field(site, query):
    problem = refused(site.nobody.get("/v1/tables", **query), 422, "invalid_request")
    assert [error["field"] for error in problem["errors"]] == list(query)


def test_a_private_table_does_not_exist_for_outsiders(site):
    anna, janis, stranger = site.players()
    view = ok(anna.post("/v1/tables", {"private": True}), 201)
    path = f"/v1/tables/{view['id']}"
    assert listed(stranger) == []
    for response in (
        stranger.get(path),
        stranger.get(f"{path}/score-sheet"),
        stranger.get(f"{path}/rematch"),
        stranger.post(f"{path}/rematch"),
        stranger.post(f"{path}/bots"),
        stranger.post(f"{path}/seats"),
        stranger.post(f"{path}/seats", {"invite": "0" * 20}),
        stranger.delete(f"{path}/seats/me"),
    ):
        refused(response, 404, "table_not_found")
    assert janis.join(view["id"], invite=view["invite"])["you"] == 1
    assert listed(janis, "/v1/players/me/tables") == [view["id"]]


def test_a_views_invite_can_be_sent_back_as_it_is_although_a_public_table_has_none(site):
    anna, janis, _ = site.players()
    view = ok(anna.post("/v1/tables", {}), 201)
    assert view["invite"] is None
    assert ok(janis.post(f"/v1/tables/{view['id']}/seats", {"invite": None, "seat": None}))["you"]


def test_a_private_table_stays_hidden_even_if_the_index_is_made_to_list_it(site):
    table = site.player().create(private=True)
    site.service.redis.zadd("zole:{0}:index", {f"lobby:waiting|{site.time.now:015}|{table}": 0})
    assert listed(site.nobody) == []


def test_my_tables_say_whose_turn_it_is(site):
    players = site.players()
    table = seat_everyone(site.operator, players, first_dealer=0, rules=QUICK)
    mine = [ok(player.get("/v1/players/me/tables"))["tables"][0] for player in players]
    assert [(t["id"], t["you"], t["turn"]["seat"]) for t in mine] == [
        (table, n, 1) for n in range(3)
    ]
    assert [t["your_turn"] for t in mine] == [False, True, False]


def test_a_seated_player_adds_bots_and_the_last_starts_the_table(site):
    anna, stranger = site.players(2)
    bots = f"/v1/tables/{anna.create()}/bots"
    refused(stranger.post(bots), 403, "not_seated")
    for _ in range(2):
        view = ok(anna.post(bots, {"level": "easy", "seat": 2}, key="once"))
    assert [seat["bot"] for seat in view["seats"]] == [None, None, "easy"]
    assert ok(anna.post(bots))["status"] == "playing"
    refused(anna.post(bots), 409, "table_full")


def test_leaving_frees_the_seat_and_the_last_to_leave_closes_the_table(site):
    anna, janis = site.players(2)
    table = seat_everyone(anna, [anna, janis])
    ok(anna.delete(f"/v1/tables/{table}/seats/me"))
    assert (listed(anna, "/v1/players/me/tables"), listed(anna)) == ([], [table])
    assert ok(janis.delete(f"/v1/tables/{table}/seats/me"))["closed_reason"] == "empty"
    assert listed(anna) == []


def test_a_table_that_never_fills_expires(start_site):
    site = start_site(waiting_seconds=600)
    anna = site.player()
    table = anna.create()
    site.advance(599)
    site.run_due()
    assert listed(anna) == [table]
    site.advance(1)
    site.run_due()
    assert anna.view(table)["closed_reason"] == "expired"
    assert listed(anna) == listed(anna, "/v1/players/me/tables") == []
