import csv
import io

import pytest

from tests.support.clients import ok, refused
from tests.support.halls import SHEETS, Hall
from tests.support.histories import run_zole
from tests.support.tournaments import Club
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import delete
from zole_service.features.seasons import hooks

WHY = {"reason": "other", "note": "Ticket 1"}


class Season:
    def __init__(self, site, **options):
        self.site, self.organiser = site, site.player("Secretary")
        self.id = ok(self.organiser.post("/v1/seasons", {"name": "League"} | options), 201)["id"]
        self.path = f"/v1/seasons/{self.id}"

    def hall(self, people=4, **options):
        self.site.advance(1)
        return Hall(
            self.site, people, secretary=self.organiser, season=self.id, rounds=1, **options
        )

    def played(self, order, **options):
        """A finished stage of one table, in which `Person n` come in this order."""
        hall = self.hall(**options).start()
        enter_order(hall, order)
        hall.do("finish")
        return hall

    def send(self, method, path="", body=None, by=None):
        return (by or self.organiser).request(method, self.path + path, json=body)

    def view(self, by=None):
        return ok(self.send("GET", by=by or self.site.nobody))

    def column(self, name):
        return [row[name] for row in self.view()["standings"]]


def enter_order(hall, order, **more):
    rows = hall.rows()
    numbers = [int(rows[id]["name"][-1]) for id in hall.tables()[0]["players"]]
    ok(hall.result(1, 1, [SHEETS[4][order.index(n)] for n in numbers], **more))


@pytest.fixture
def season(site):
    return Season(site, counted=2)


def test_the_best_stages_count_and_a_corrected_stage_corrects_the_season(season):
    season.played([1, 2, 3, 4])
    season.played([2, 3, 1, 4])
    last = season.played([4, 1, 2, 3])
    assert season.column("name") == [f"Person {n}" for n in (1, 2, 4, 3)]
    assert season.column("match_points") == [10, 10, 6, 6]
    assert season.column("points") == [11, 11, 2, -2]
    assert season.column("results")[0] == [
        {"place": 1, "match_points": 6, "points": 9, "counted": True},
        {"place": 3, "match_points": 2, "points": -4, "counted": False},
        {"place": 2, "match_points": 4, "points": 2, "counted": True},
    ]
    last.do("reopen", {"note": "A protest"})
    enter_order(last, [2, 1, 4, 3], note="Upheld")
    assert season.column("name") == [f"Person {n}" for n in (2, 1, 3, 4)]
    assert season.column("match_points") == [12, 10, 6, 2]
    ok(season.send("PATCH", body={"by": "places", "counted": None, "name": "Cup"}))
    assert (season.column("places"), season.view()["name"]) == ([4, 6, 9, 11], "Cup")


def test_the_csv_has_each_stage_and_keeps_a_name_as_text(season):
    first = season.played([1, 2, 3, 4])
    season.hall()
    ok(first.send("PATCH", f"/entrants/{first.ids[0]}", {"name": "=1+1"}))
    text = season.send("GET", "/results.csv?separator=semicolon").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text), delimiter=";"))
    wanted = {"name": "'=1+1", "stage_1_place": "1", "stage_2_place": "", "match_points": "6"}
    assert (len(rows), rows[0].items() >= wanted.items()) == (4, True)


def test_cancelled_stages_do_not_count_and_private_ones_stay_private(season):
    season.played([1, 2, 3, 4], private=True)
    cancelled = season.hall().start()
    enter_order(cancelled, [4, 3, 2, 1])
    cancelled.do("cancel")
    public, own = season.view(), season.view(season.organiser)
    assert (public["standings"], public["stages_left_out"]) == ([], 1)
    assert [stage["counts"] for stage in own["stages"]] == [True, False]
    assert [row["match_points"] for row in own["standings"]] == [6, 4, 2, 0]


def test_only_the_organiser_adds_stages_or_changes_it(site, season, monkeypatch):
    stranger, stage = site.player(), {"name": "A", "venue": "hall", "rounds": 1}
    refused(stranger.post("/v1/tournaments", stage | {"season": season.id}), 403, "not_organiser")
    refused(stranger.post("/v1/tournaments", stage | {"season": "0" * 20}), 404, "season_not_found")
    refused(season.send("PATCH", body={"name": "Mine"}, by=stranger), 403, "not_organiser")
    refused(season.send("PATCH", body={"counted": 0}), 422, "invalid_request")
    assert season.view()["name"] == "League"
    monkeypatch.setattr(hooks, "MOST_STAGES", 1)
    season.hall(0)
    more = season.organiser.post("/v1/tournaments", stage | {"season": season.id})
    refused(more, 409, "season_full")
    assert ok(stranger.get("/v1/players/me/seasons"))["seasons"] == []


def test_a_repeated_creation_makes_one_season(site):
    anna = site.player()
    first, again = (ok(anna.post("/v1/seasons", {"name": "League"}, "k"), 201) for _ in range(2))
    assert first == again
    assert [each["id"] for each in ok(anna.get("/v1/players/me/seasons"))["seasons"]] == [
        first["id"]
    ]
    assert ok(anna.get("/v1/players/me/export"))["seasons"] == [
        {"id": first["id"], "name": "League"}
    ]


def test_one_person_is_one_entrant_in_a_hall_and_online(site, season):
    hall = season.played([1, 2, 3, 4])
    site.advance(1)
    online = Club(site, 3, organiser=season.organiser, season=season.id, rounds=1).start()
    online.play_round()
    (account, *others), person = online.players, hall.ids[0]

    def merge(entrant, into):
        return season.send("PUT", f"/merges/{entrant}", {"into": into})

    refused(merge(hall.ids[1], person), 409, "in_the_same_stage")
    refused(merge("0" * 20, person), 422, "unknown_entrant")
    rows = {row["entrant"]: row for row in ok(merge(account, person))["standings"]}
    assert (len(rows), rows[person]["name"], rows[person]["stages_played"]) == (6, "Person 1", 2)
    assert rows[person]["match_points"] == 6 + online.totals()[account][0]
    refused(merge(others[0], person), 409, "in_the_same_stage")
    refused(merge(person, others[0]), 409, "in_the_same_stage")
    refused(merge(hall.ids[1], account), 409, "already_merged")
    assert len(ok(season.send("DELETE", f"/merges/{account}"))["standings"]) == 7

    site.operator.delete(f"/v1/operator/players/{account}")
    assert dict(zip(season.column("entrant"), season.column("name"), strict=True))[account] is None


def test_an_erased_entrant_keeps_their_results_and_an_erased_organiser_takes_all_names(
    site, season
):
    first, _ = season.played([1, 2, 3, 4]), season.played([1, 2, 3, 4])
    ok(first.send("DELETE", f"/entrants/{first.ids[0]}/name"))
    assert season.column("name") == [None, "Person 2", "Person 3", "Person 4"]
    assert "Person 1" not in season.send("GET", "/results.csv").text
    season.organiser.delete("/v1/players/me")
    assert (season.view(site.operator)["name"], season.column("name")) == (None, [None] * 4)
    assert season.column("match_points") == [12, 8, 4, 0]


def test_a_mute_hides_the_organiser_s_words(site, season):
    season.played([1, 2, 3, 4])
    ok(site.operator.post(f"/v1/operator/players/{season.organiser.id}/mute", WHY))
    assert (season.view()["name"], season.column("name")) == (None, [None] * 4)
    refused(season.organiser.post("/v1/seasons", {"name": "Rude"}), 403, "player_muted")


def test_an_audit_finds_a_lost_stage_and_a_rebuild_brings_it_back(site, season):
    season.played([1, 2, 3, 4])
    site.run_due()
    before = season.view()
    delete(site, "*:tournament-index", "*:season-index")
    assert "is not on its list" in run_zole("audit", "verify", site=site).output
    assert run_zole("rebuild", site=site).exit_code == 0
    assert run_zole("audit", "verify", site=site).exit_code == 0
    assert season.view() == before


def test_a_backup_holds_a_season_with_its_names(site, season, tmp_path):
    season.played([1, 2, 3, 4])
    site.run_due()
    before, file = season.view(), tmp_path / "season.backup"
    run(site.settings, "backup", file)
    site.service.redis.flushdb()
    run(site.settings, "restore", file)
    assert season.view() == before


def test_the_house_s_limit_on_organisers_holds_for_seasons(start_site):
    site = start_site(organisers="operators")
    refused(site.player().post("/v1/seasons", {"name": "League"}), 403, "organisers_only")
    ok(site.operator.post("/v1/seasons", {"name": "League"}), 201)


def test_a_hall_is_in_an_account_s_download_and_erasure_after_it_left_the_online_stage(
    site, season
):
    online = Club(site, 1, organiser=season.organiser, season=season.id, rounds=1)
    (account,), hall = online.players.values(), season.hall(3)
    hall.do("entrants", {"entrant": account.id})
    online.withdraw(account.id)
    hall.start()
    for entrant in (account.id, hall.ids[0]):
        hall.do("rulings", {"entrant": entrant, "kind": "warning", "reason": "Table talk"})
    own = ok(account.get("/v1/players/me/export"))
    assert [each["id"] for each in own["tournaments"]] == [hall.id]
    assert [ruling["reason"] for ruling in own["rulings"]] == ["Table talk"]
    assert account.delete("/v1/players/me").status_code == 204
    assert [ruling["reason"] for ruling in hall.view()["rulings"]] == [None, "Table talk"]


def test_a_merge_into_someone_of_a_private_stage_shows_no_private_id(season):
    hidden = season.hall(0, private=True).do("entrants", {"name": "Private person"})["id"]
    first, second = season.played([1, 2, 3, 4]), season.hall(0)
    other = second.do("entrants", {"name": "Persona 1"})["id"]
    for entrant in (first.ids[0], other):
        ok(season.send("PUT", f"/merges/{entrant}", {"into": hidden}))
    assert season.view(season.organiser)["standings"][0]["entrant"] == hidden
    public = season.view()
    assert hidden not in str(public)
    assert public["merged"] == [{"entrant": other, "into": first.ids[0]}]
    assert public["standings"][0]["name"] == "Person 1"
