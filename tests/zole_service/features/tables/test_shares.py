import json

from tests.contract.scene import Scene
from tests.support.clients import ok, refused

SHARED = (
    "preview", "score-sheet", "export", "verification", "inclusion", "deals/1", "deals/1/review"
)  # fmt: skip


def test_a_link_shows_finished_deals_and_no_live_hand_until_any_player_revokes_it(site):
    scene = Scene(site, private=True)
    path, (anna, janis, _) = f"/v1/tables/{scene.table}", scene.players
    assert ok(anna.get(f"{path}/share")) == {"share": None}
    site.run_due()
    link = ok(anna.post(f"{path}/share"), 201)
    assert ok(janis.post(f"{path}/share"), 201) == link
    assert all(site.nobody.get(f"{path}/{part}", **link).is_success for part in SHARED)
    lines = map(json.loads, site.nobody.get(f"{path}/export", **link).text.splitlines())
    assert {line["data"]["deal"] for line in lines if "opened" in line} == {1}
    for part in ("deals/2", "deals/2/review"):
        refused(site.nobody.get(f"{path}/{part}", **link), 409, "deal_not_finished")
    for part in ("", "/events", "/stream", "/messages"):
        refused(site.nobody.get(path + part, **link), 404, "table_not_found")

    assert janis.delete(f"{path}/share").status_code == 204
    assert ok(anna.post(f"{path}/share"), 201) != link
    for part in SHARED:
        refused(site.nobody.get(f"{path}/{part}", **link), 404, "table_not_found")


def test_a_link_opens_no_other_table(site):
    anna = site.player()
    one, other = anna.create(private=True), anna.create(private=True)
    link, _ = (ok(anna.post(f"/v1/tables/{table}/share"), 201) for table in (one, other))
    for share in (link["share"], "ā", ""):
        refused(site.nobody.get(f"/v1/tables/{other}/export", share=share), 404, "table_not_found")
