"""The page takes part in every shuffle unasked, also where there is no Web Crypto."""

from playwright.sync_api import expect

from tests.support.chains import Chain
from tests.support.clients import QUICK, ok
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import CLUB_HOST

_ASK_AGAIN = """async () => {
  const { newChain, valueBehind } = await import("./web/js/api/chains.js");
  const tip = newChain();
  return ["fixed", "fixed", "another seed"].map((terms) => valueBehind(tip, terms).value ?? null);
}"""


def test_the_page_reveals_across_a_reload_and_never_for_changed_terms(visit, server, players):
    host, other, reader = players
    rules = QUICK | {"deals": 3, "melnais": False}
    table = server.operator.create(rules=rules, first_dealer=2)
    ok(host.post(f"/v1/tables/{table}/seats", {}))
    ok(other.post(f"/v1/tables/{table}/seats", {"entropy_chain": Chain(1).tip}))
    anna = visit(reader, host=CLUB_HOST).open()
    assert anna.page.evaluate("crypto.subtle") is None
    anna(f"li:has(#table-{table})").get_by_role("button").click()

    def all_reveal(deal):
        eventually(lambda: other.view(table)["reveal"])
        ok(other.post(f"/v1/tables/{table}/reveals", Chain(1).owed(other.view(table))))
        eventually(lambda: revealers(deal) == {1, 2})

    def revealers(deal):
        anna.page.evaluate("null")
        found = (x["data"] for x in host.events(table) if x["type"] == "value_revealed")
        return {data["seat"] for data in found if data["deal"] == deal}

    all_reveal(1)
    all_reveal(2)
    anna.page.reload()
    expect(anna(".hand [data-card]")).to_have_count(8)
    host.act(table, {"type": "bid", "contract": "zole"})
    host.act(table, {"type": "concede"})
    all_reveal(3)
    assert not anna.posts("/chains")

    first, again, changed = anna.page.evaluate(_ASK_AGAIN)
    assert (len(first), again, changed) == (64, first, None)


def test_the_page_reveals_for_a_lot_and_goes_on_at_its_table(visit, players):
    body = {"name": "Friday", "rounds": 1, "rules": QUICK | {"deals": 1}}
    id = ok(players[1].post("/v1/tournaments", body), 201)["id"]
    path = f"/v1/tournaments/{id}"
    anna = visit(players[0]).open(f"/#tournament={id}")
    anna.button("Enter").click()
    expect(anna(".own-entry")).to_be_visible()
    for other in players[1:]:
        ok(other.post(f"{path}/entries", {}))
    ok(players[1].post(f"{path}/start"))
    expect(anna(".hand [data-card]")).to_have_count(8)
    table = anna.table_id()
    assert "lot_value_revealed" in [
        x["type"] for x in ok(players[0].get(f"{path}/events"))["events"]
    ]
    assert "value_revealed" in [x["type"] for x in players[0].events(table)]
    assert not anna.posts("/chains")
