from tests.support.clients import ok, refused
from tests.support.deals import EVEN

PRESET = {"preset_deals": [EVEN] * 2}


def logged(site):
    return [(entry.action, entry.details) for entry in site.service.log.entries()]


def test_a_preset_table_is_logged_once_and_without_its_cards(site):
    site.operator.create()
    refused(site.player().post("/v1/tables", PRESET), 403, "forbidden")
    (table,) = {ok(site.operator.post("/v1/tables", PRESET, "key"), 201)["id"] for _ in range(2)}
    assert logged(site) == [("create_preset_table", {"table": table, "deals": 2})]
    refused(site.operator.post("/v1/tables", {}, "key"), 422, "idempotency_key_reused")


def test_an_operators_bot_is_logged_once_and_a_players_is_not(site):
    anna = site.player()
    table = anna.create()
    bots = f"/v1/tables/{table}/bots"
    ok(anna.post(bots, {"level": "easy"}))
    refused(site.operator.post(bots, {"level": "easy", "seat": 0}), 409, "seat_taken")
    for _ in range(2):
        ok(site.operator.post(bots, {"level": "easy"}, "key"))
    assert logged(site) == [("add_bot", {"table": table, "level": "easy"})]
