"""A hall over the API: its people, sheets, referee, assistants and proof."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import ok, refused
from tests.support.halls import SHEETS, Hall
from tests.support.histories import parse, run_zole
from tests.support.notices import notices_of
from tests.support.tournaments import Club
from zole.tournaments.terms import MOST_ENTRANTS
from zole_service.features.tournaments.names import Notes

FOUR = SHEETS[4]


def totals(hall, entrants):
    rows = hall.rows()
    return [(rows[id]["match_points"], rows[id]["points"]) for id in entrants]


def verify(site, export):
    key = ok(site.nobody.get("/v1/keys"))["keys"][0]["public_key"]
    return run_zole("audit", "verify", "-", "--public-key", key, "--json", stdin=export)


def stored(site):
    """Every name and note in the store."""
    client = site.service.tables.client
    keys = [*client.scan_iter("*entrant-names*", 1000), *client.scan_iter("*-notes:*", 1000)]
    return b" ".join(value for key in keys for value in client.hvals(key))


def test_a_day_with_a_wrong_sheet_is_proved_and_the_proof_names_the_correction(site):
    hall = Hall(site, name="Latvijas zoles čempionāts 2026 (1. posms)", round_minutes=50).start()
    first = hall.tables()[0]["players"]
    assert "not to 1" in refused(hall.result(1, 1, [1, 0, 0, 0]), 422, "invalid_result")["detail"]
    refused(hall.result(1, 3, FOUR), 404, "table_not_found")
    refused(hall.result(2, 1, FOUR), 404, "round_not_found")
    ok(hall.result(1, 1, FOUR))
    assert hall.view()["missing_tables"] == [2]
    refused(hall.send("POST", "/rounds"), 409, "results_missing")
    hall.enter_sheets(1)
    late = hall.do("entrants", {"name": "Late Comer"})
    ok(hall.send("DELETE", f"/entrants/{hall.ids[0]}"))
    site.advance(86_400)
    site.run_due()
    assert hall.view()["round"] == 1

    hall.do("rounds")
    seated = [table["players"] for table in hall.tables(2)]
    assert {id for table in seated for id in table} == {*hall.ids[1:], late["id"]}
    ok(hall.result(1, 1, FOUR[::-1], note="Read upside down"))
    assert totals(hall, first) == [(0, -7), (2, -4), (4, 2), (6, 9)]
    assert [table["players"] for table in hall.tables(2)] == seated
    swapped = hall.do("rounds/2/swaps", {"entrants": [seated[0][0], seated[1][3]]})["tables"]
    assert (swapped[1]["players"][3], swapped[0]["players"][0]) == (seated[0][0], seated[1][3])
    hall.enter_sheets(2)
    refused(hall.send("POST", "/rounds"), 409, "no_more_rounds")
    assert hall.do("finish")["status"] == "finished"
    refused(hall.result(1, 1, FOUR, note="Again"), 409, "tournament_finished")
    hall.do("reopen", {"note": "A protest"})
    ok(hall.result(2, 2, [0, 0, 0, 0], note="Upheld"))
    hall.do("finish")
    site.run_due()
    notes = [[x["note"] for x in hall.view(by)["reopenings"]] for by in (None, site.nobody)]
    assert notes == [["A protest"], [None]]

    export = hall.send("GET", "/export", by=site.nobody).content
    assert not any(word in export for word in (b"Person", b"Comer", b"upside", b"protest"))
    result = verify(site, export)
    report = parse(result.stdout)[0]
    assert (result.exit_code, report["verdict"]) == (0, "proved")
    told = " ".join(caveat["detail"] for caveat in report["caveats"])
    assert "the secretary's word" in told
    assert "table 1 in round 1 was corrected from [9, 2, -4, -7] to [-7, -4, 2, 9]" in told
    assert "swapped the seats" in told
    assert "reopened" in told
    before = hall.rows()
    assert run_zole("rebuild", site=site).exit_code == 0
    assert run_zole("audit", "verify", site=site).exit_code == 0
    assert hall.rows() == before
    assert "Late Comer" in hall.send("GET", "/results.csv").text


def test_of_two_assistants_who_enter_one_result_at_once_one_is_told(site):
    hall = Hall(site, 24).start()
    helpers = [site.player("Anna"), site.player("Ilze")]
    for helper in helpers:
        ok(hall.send("PUT", f"/assistants/{helper.id}"))
    sheets = [FOUR, FOUR[::-1]]

    def race(table, sheets, **more):
        with ThreadPoolExecutor() as pool:
            sent = [
                pool.submit(hall.result, 1, table, points, by, **more)
                for points, by in zip(sheets, helpers, strict=True)
            ]
        answers = [each.result() for each in sent]
        winner = [answer.status_code for answer in answers].index(200)
        latest = hall.tables()[table - 1]["versions"][-1]
        assert (latest["points"], latest["by"]["id"]) == (sheets[winner], helpers[winner].id)
        assert str(sheets[winner]) in answers[1 - winner].json()["detail"]
        return answers[1 - winner]

    for table in range(1, 7):
        refused(race(table, sheets), 409, "result_exists")
    corrections = [[1, -1, 0, 0], [2, -2, 0, 0]]
    refused(race(1, corrections, note="Recounted", replaces=1), 409, "result_changed")
    again = ok(hall.result(1, 1, hall.tables()[0]["points"], helpers[0]))
    assert again["tables"][0]["version"] == 2


def test_the_note_of_a_correction_that_loses_a_race_is_not_kept(site, monkeypatch):
    hall, add = Hall(site, 4).start(), Notes.add
    ok(hall.result(1, 1, FOUR))

    def let_another_in_first(*arguments):
        add(*arguments)
        monkeypatch.undo()
        ok(hall.result(1, 1, FOUR[::-1], site.operator, note="Recounted"))

    monkeypatch.setattr(Notes, "add", let_another_in_first)
    refused(hall.result(1, 1, [0] * 4, note="Too late", replaces=1), 409, "result_changed")
    assert (b"Recounted" in stored(site), b"Too late" in stored(site)) == (True, False)


def test_an_assistant_only_enters_results_and_only_the_staff_read_notes(site):
    hall, helper = Hall(site, private=True).start(), site.player("Anna")
    refused(hall.result(1, 1, FOUR, helper), 404, "tournament_not_found")
    ok(hall.send("PUT", f"/assistants/{helper.id}"))
    assert hall.view(helper)["role"] == "assistant"
    ok(hall.result(1, 1, FOUR, helper, key="one"))
    refused(hall.result(1, 2, FOUR, helper, key="one"), 422, "idempotency_key_reused")
    ok(hall.result(1, 1, FOUR[::-1], helper, note="Misread"))
    for act in ("/rounds", "/finish", "/cancel"):
        refused(hall.send("POST", act, by=helper), 403, "not_organiser")
    refused(hall.send("POST", "/entrants", {"name": "Friend"}, helper), 403, "not_organiser")
    public = ok(site.nobody.get(f"{hall.path}/rounds/1", invite=hall.view()["invite"]))["tables"]
    notes = [[x["note"] for x in tables[0]["versions"]] for tables in (hall.tables(), public)]
    assert notes == [[None, "Misread"], [None, None]]
    ok(hall.send("DELETE", f"/assistants/{helper.id}"))
    refused(hall.result(1, 2, FOUR, helper), 404, "tournament_not_found")
    assert helper.delete("/v1/players/me").is_success
    assert b"Misread" not in stored(site)


def test_an_assistant_is_told_once_and_can_step_down_but_not_remove_another(site):
    hall, anna, ilze = Hall(site, 4).start(), site.player("Anna"), site.player("Ilze")
    ok(hall.send("PUT", f"/assistants/{ilze.id}"))
    for own_id in (anna.id, "me"):
        ok(hall.send("PUT", f"/assistants/{anna.id}"))
        told = [(x["type"], x["tournament"], x["by"]) for x in notices_of(site, anna)]
        assert told == [("assistant_added", hall.id, hall.secretary.id)]
        refused(hall.send("DELETE", f"/assistants/{ilze.id}", by=anna), 403, "not_organiser")
        assert ok(hall.send("DELETE", f"/assistants/{own_id}", by=anna))["role"] is None
    refused(hall.result(1, 1, FOUR, anna), 403, "not_organiser")
    assert ok(anna.get("/v1/players/me/tournaments"))["tournaments"] == []
    hall.enter_sheets(1)
    hall.do("finish")
    assert verify(site, hall.send("GET", "/export").content).exit_code == 0


def test_a_key_that_is_used_again_for_another_entrant_is_refused(site):
    hall = Hall(site, 4)
    for _ in range(2):
        assert ok(hall.send("DELETE", f"/entries/{hall.ids[0]}", key="k"))["entrants"] == 3
    refused(hall.send("DELETE", f"/entries/{hall.ids[1]}", key="k"), 422, "idempotency_key_reused")


def test_a_stranger_s_file_is_not_read(site):
    hall = Hall(site, 0)
    hall.secretary = site.player()
    refused(hall.upload(b"\xff"), 403, "not_organiser")


def test_an_organiser_s_acts_have_a_limit_of_their_own(start_site):
    hall = Hall(start_site(rate_limits=True, tournament_acts_per_hour=2), 4).start()
    refused(hall.result(1, 1, FOUR), 429, "rate_limited")
    assert hall.view()["missing_tables"] == [1]


def test_erasing_a_name_erases_the_note_on_a_reopening(site):
    hall = Hall(site, 4).start()
    hall.enter_sheets(1)
    hall.do("finish")
    hall.do("reopen", {"note": "Person 1 protested"})
    ok(hall.send("DELETE", f"/entrants/{hall.ids[0]}/name"))
    assert b"Person 1" not in stored(site)


def test_namesakes_are_told_apart_and_names_are_corrected_and_erased(site):
    hall = Hall(site, 2)
    one = ok(hall.send("POST", "/entrants", {"name": "Jānis Ozols"}, key="k"), 201)
    assert ok(hall.send("POST", "/entrants", {"name": "Jānis Ozols"}, key="k"), 201) == one
    two = hall.do("entrants", {"name": "Jānis Ozols"})
    assert (one["number"], two["number"]) == (3, 4)
    renamed = ok(hall.send("PATCH", f"/entrants/{two['id']}", {"club": "Cēsis"}))
    assert renamed == two | {"club": "Cēsis"}
    mistake = hall.do("entrants", {"name": "Mistake"})
    ok(hall.send("DELETE", f"/entrants/{mistake['id']}"))
    hall.start().do("rulings", {"entrant": two["id"], "kind": "warning", "reason": "Ozols swore"})
    ok(hall.send("DELETE", f"/entrants/{two['id']}/name"))
    assert [hall.rows()[x["id"]]["name"] for x in (one, two)] == ["Jānis Ozols", None]
    assert not any(word.encode() in stored(site) for word in ("Cēsis", "swore", "Mistake"))
    assert b"Person 1" in stored(site)
    assert hall.secretary.delete("/v1/players/me").is_success
    assert stored(site) == b""


def test_a_list_that_is_sent_again_enters_only_the_new_people(site):
    hall = Hall(site, 3)
    file = "Vārds;Uzvārds\nPerson;2\nŽanis;Ķēniņš\n".encode("cp1257")
    refused(hall.upload(file), 422, "invalid_encoding")
    answer = ok(hall.upload(file, encoding="windows-1257"), 201)
    assert [x["name"] for x in answer["entrants"]] == ["Žanis Ķēniņš"]
    assert [x["id"] for x in answer["already_entered"]] == [hall.ids[1]]
    first, again = (ok(hall.upload("Anna\nIlze\n", key="k"), 201) for _ in range(2))
    assert (first, hall.view()["entrants"]) == (again, 6)


def test_a_list_or_a_field_past_its_limit_is_refused_whole(site):
    hall = Hall(site, 3, max_entrants=4)
    refused(hall.upload("Anna\nIlze\n"), 409, "tournament_full")
    long = "".join(f"P {number}\n" for number in range(MOST_ENTRANTS + 1))
    assert refused(hall.upload(long), 422, "invalid_list")["row"] == MOST_ENTRANTS + 1
    refused(hall.upload("Anna\n" * 20_000), 413, "body_too_large")
    assert hall.view()["entrants"] == 3
    assert b"Anna" not in stored(site)


def test_rulings_change_the_standings_until_they_are_revoked(site):
    hall = Hall(site, 4).start()
    seated = hall.tables()[0]["players"]
    ok(hall.result(1, 1, FOUR))
    for entrant, ruling in zip(
        seated,
        [
            {"kind": "round_disqualification"},
            {"kind": "penalty", "points": 10, "match_points": 1},
            {"kind": "disqualification"},
            {"kind": "warning"},
        ],
        strict=True,
    ):
        hall.do("rulings", ruling | {"entrant": entrant, "reason": "Table talk"})
    assert totals(hall, seated) == [(0, 9), (3, -8), (0, -4), (0, -7)]
    assert {x["reason"] for x in hall.view(site.nobody)["rulings"]} == {None}
    assert {x["reason"] for x in hall.view()["rulings"]} == {"Table talk"}
    refused(hall.send("POST", "/entrants", {"entrant": seated[2]}), 409, "entrant_removed")
    for number in (1, 2, 3):
        ok(hall.send("DELETE", f"/rulings/{number}"))
    assert totals(hall, seated) == [(6, 9), (4, 2), (2, -4), (0, -7)]
    hall.do("entrants", {"entrant": seated[2]})
    assert hall.rows()[seated[2]]["status"] == "active"


@pytest.mark.parametrize("kind", ["warning", "disqualification"])
def test_a_players_download_has_the_reasons_for_rulings_on_them_alone(site, kind):
    club, players = Club(site, 0), [site.player() for _ in range(4)]
    for player in players:
        club.enter(player)
    club.start()
    ruling = {"kind": kind, "reason": "Table talk"}
    ok(club.organiser.post(f"{club.path}/rulings", ruling | {"entrant": players[0].id}))
    own, others = (ok(x.get("/v1/players/me/export"))["rulings"] for x in players[:2])
    assert (own, others) == ([ruling | {"tournament": club.id, "number": 1}], [])


def test_where_there_is_a_fee_only_an_operator_referees_or_changes_the_terms(start_site):
    site = start_site(guest_stakes=True, credit_limit=0)
    club = Club(site, 0, entry_fee=10, prizes=[100], rounds=1)
    ok(club.organiser.request("PATCH", club.path, json={"prizes": [60, 40]}))
    for player in site.players():
        deposit = {"chips": 10, "reference": player.id}
        assert site.operator.post(f"/v1/operator/players/{player.id}/deposits", deposit).is_success
        club.enter(player)
    refused(club.organiser.request("PATCH", club.path, json={"prizes": []}), 403, "operator_needed")
    club.start()
    cheat = next(iter(club.players))
    ruling = {"entrant": cheat, "kind": "disqualification", "reason": "Collusion"}
    refused(club.organiser.post(f"{club.path}/rulings", ruling), 403, "operator_needed")
    ok(site.operator.post(f"{club.path}/rulings", ruling))
    refused(club.organiser.delete(f"{club.path}/rulings/1"), 403, "operator_needed")
    assert ok(club.players[cheat].get(club.path))["rulings"][0]["reason"] == "Collusion"
    club.play_round()
    prizes = {row["entrant"]: row["prize"] for row in club.view()["standings"]}
    assert (prizes[cheat], sorted(prizes.values())) == (0, [0, 12, 18])
    assert verify(site, club.export()).exit_code == 0


def test_a_club_edits_its_options_until_the_start(site):
    hall = Hall(site, 7)
    edited = ok(hall.send("PATCH", "", {"name": "Cup", "match_points": [8, 5, 3, 1], "rounds": 1}))
    assert (edited["name"], edited["rounds"], edited["match_points"]["3"]) == ("Cup", 1, [8, 5, 3])
    for wrong in ({"venue": "online"}, {"max_entrants": 6}, {"match_points": [1, 2, 3]}):
        refused(hall.send("PATCH", "", wrong | {"name": "Other"}), 422, "invalid_tournament")
    hall.start().enter_sheets(1)
    assert [table["match_points"] for table in hall.tables()] == [[8, 5, 3, 1], [8, 5, 3]]
    refused(hall.send("PATCH", "", {"name": "Other"}), 409, "tournament_playing")
    assert hall.view()["name"] == "Cup"


@pytest.mark.parametrize("act", ["entries", "bots", "pause", "rounds/1/end"])
def test_a_hall_has_no_accounts_bots_or_service_run_rounds(site, act):
    refused(Hall(site).start().send("POST", f"/{act}"), 409, "online_only")
