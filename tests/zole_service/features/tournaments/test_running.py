"""A tournament over the API, from entry to final standings."""

import csv
import io

import pytest

from tests.support.clients import QUICK, first_move, ok, refused
from tests.support.histories import run_zole
from tests.support.tournaments import Club
from zole.instants import format_instant
from zole.tournaments.scoring import match_points

NEW = {"name": "Cup", "rounds": 2, "rules": QUICK | {"deals": 1}}
WHY = {"reason": "dispute", "note": "A test."}


def listed(caller, path="/v1/tournaments", **query):
    return [each["id"] for each in ok(caller.get(path, **query))["tournaments"]]


def test_it_starts_at_its_time_seats_by_the_standings_and_finishes_by_itself(site):
    club = Club(site, 7, starts_at=format_instant(site.time.now + 600_000))
    club.wait(599)
    refused(club.organiser.get(f"{club.path}/rounds/1"), 404, "round_not_found")
    club.wait(1)
    assert [len(table["players"]) for table in club.tables()] == [4, 3]

    club.play_round()
    between = club.view()
    assert (between["round"], between["next_round_at"]) == (
        1,
        format_instant(site.time.now + 60_000),
    )
    club.wait()
    seated = [player for table in club.tables(2) for player in table["players"]]
    assert seated == [row["player"] for row in between["standings"]]

    club.play_round()
    expected = dict.fromkeys(club.players, (0, 0))
    for table in club.tables(1) + club.tables(2):
        scores = [seat["score"] for seat in site.nobody.view(table["id"])["seats"]]
        for player, won, points in zip(table["players"], match_points(scores), scores, strict=True):
            expected[player] = expected[player][0] + won, expected[player][1] + points
    assert (club.view()["status"], club.totals()) == ("finished", expected)
    assert run_zole("audit", "verify", site=site).exit_code == 0


def test_each_player_is_told_their_table(site):
    club = Club(site, 3).start()
    (table,) = club.tables()
    player = club.players[table["players"][1]]
    assert (
        ok(player.get(club.path))["you"].items()
        >= {"status": "active", "table": table["id"]}.items()
    )
    (started,) = club.events("round_started")
    assert started["data"]["tables"] == [{"id": table["id"], "players": table["players"]}]
    site.run_due()
    notices = ok(player.get("/v1/players/me/notices", after=0))["notices"]
    told = [(x["tournament"], x["round"], x["table"]) for x in notices if "tournament" in x]
    assert told == [(club.id, 1, table["id"])]
    view = player.view(table["id"])
    assert (view["you"], view["origin"], view["fixture"]["tournament"]) == (
        1,
        "tournament",
        club.id,
    )


def test_the_standings_and_the_stream_follow_the_running_round_deal_by_deal(site):
    club = Club(site, 4, rules={"deals": 2}).start()
    (table,), version = club.tables(), club.view()["version"]
    scores = [seat["score"] for seat in club.play(table, deals=1)["seats"]]
    site.run_due()
    live = dict(zip(table["players"], zip(match_points(scores), scores, strict=True), strict=True))
    assert club.totals() == live
    stream = site.nobody.get(f"{club.path}/stream", after=version, view=True).text
    assert stream.count("data: ") == 1
    assert '"type":"scores_changed"' in stream
    assert f'"points":{max(scores)}' in stream.partition('"standings"')[2]


def test_the_results_download_as_a_protocol_in_which_names_stay_text(site):
    club = Club(site, 2)
    club.enter(site.player("=1+1"))
    club.start().enter(late := site.player("Žanis"))
    club.play_round()
    club.wait()
    club.play_round()
    text = site.nobody.get(f"{club.path}/results.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["player"] for row in rows] == list(club.totals())
    assert {"'=1+1", "Žanis"} < {row["name"] for row in rows}
    for row in rows:
        assert (row["round_1_table"], row["round_2_table"]) == (
            "1" * (row["player"] != late.id),
            "1",
        )
        for column in ("points", "match_points"):
            assert sum(int(row[f"round_{n}_{column}"] or 0) for n in (1, 2)) == int(row[column])


def test_open_ones_are_listed_and_so_are_a_players_own(site):
    public = Club(site, 1)
    site.advance(1)
    private = Club(site, 3, private=True)
    assert listed(site.nobody) == [public.id]
    page = ok(site.operator.get("/v1/tournaments", limit=1))
    assert listed(site.operator, after=page["next"]) == [public.id]
    (player,) = public.players.values()
    private.enter(player)
    assert listed(player, "/v1/players/me/tournaments") == [private.id, public.id]
    public.withdraw(player.id)
    assert listed(player, "/v1/players/me/tournaments") == [private.id]
    public.do("cancel")
    assert (listed(site.nobody), listed(site.nobody, status="cancelled")) == ([], [public.id])


def test_a_private_one_and_its_tables_are_hidden_from_all_but_the_invited(site):
    club, stranger = Club(site, 3, private=True).start(), site.player()
    refused(stranger.post(f"{club.path}/entries", {"invite": "é"}), 404, "tournament_not_found")
    refused(stranger.get(f"/v1/tables/{club.tables()[0]['id']}"), 404, "table_not_found")
    assert ok(stranger.get(club.path, invite=club.invite))["invite"] is None


def test_a_repeated_request_makes_one_tournament_and_adds_one_bot(site):
    anna = site.player()
    first, again = (ok(anna.post("/v1/tournaments", NEW, key="new"), 201) for _ in range(2))
    assert (again["id"], again["name"]) == (first["id"], "Cup")
    for _ in range(2):
        view = ok(anna.post(f"/v1/tournaments/{first['id']}/bots", {"level": "easy"}, key="bot"))
    assert [(row["player"], row["bot"]) for row in view["standings"]] == [("bot-1", "easy")]


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"rules": {}}, 422, "invalid_tournament"),
        ({"rules": {"deals": 4, "stake": 1}}, 422, "invalid_tournament"),
        ({"starts_at": 5}, 422, "invalid_request"),
        ({"starts_at": "2001-01-01T00:00:00Z"}, 422, "invalid_tournament"),
        ({"starts_at": "9999-12-31T23:59:59-12:00"}, 422, "invalid_tournament"),
        ({"name": "a\u202eb"}, 422, "invalid_request"),
        ({"entry_fee": 10_001}, 422, "entry_fee_too_high"),
        ({"rated": True}, 403, "forbidden"),
    ],
)
def test_a_refused_tournament_leaves_nothing_behind(site, change, status, code):
    refused(site.player().post("/v1/tournaments", NEW | change), status, code)
    assert site.service.redis.keys("*tournament*") == []


def test_every_act_of_the_organiser_and_of_an_operator_is_in_the_history(site):
    club = Club(site, 4, rules={"deals": 3})
    ok(club.organiser.delete(f"{club.path}/entries/{next(iter(club.players))}"))
    club.do("bots", {"level": "easy"})
    club.start().do("pause")
    (table,) = club.tables()
    for act in ("pause", "resume"):
        ok(site.operator.post(f"/v1/operator/tables/{table['id']}/{act}", WHY))
    club.do("rounds/1/end")
    site.run_due()
    view = club.play(table)
    assert (view["closed_reason"], view["deals_played"]) == ("round_ended", 1)
    club.wait(3600)
    assert club.view()["round"] == 1
    club.do("resume")
    site.run_due()
    ok(site.operator.post(f"{club.path}/cancel"))
    site.run_due()
    assert site.nobody.view(club.tables(2)[0]["id"])["closed_reason"] == "round_ended"

    own = [event["type"] for event in club.events() if event["by"]["id"] == club.organiser.id]
    assert own[2:] == [
        *("entrant_removed", "bot_entered", "tournament_started", "round_seated"),
        *("tournament_paused", "time_called", "tournament_resumed"),
    ]
    assert [x["data"]["act"] for x in club.events("operator_intervened")] == ["paused", "resumed"]
    assert club.events()[-1]["by"]["kind"] == "operator"
    assert run_zole("audit", "verify", site=site).exit_code == 0


@pytest.mark.parametrize("rated", [False, True])
def test_only_a_rated_tournament_moves_ratings(site, rated):
    club = Club(site, 3, organiser=site.operator, rounds=1, rated=rated)
    club.play(club.start().tables()[0], choose=first_move)
    club.wait()
    ratings = [ok(site.nobody.get(f"/v1/players/{player}/rating")) for player in club.players]
    assert [bool(rating["tables"]) for rating in ratings] == [rated] * 3


def test_erasing_the_organiser_forgets_the_name_and_leaves_nothing_waiting(site):
    playing = Club(site, 3).start()
    playing.do("pause")
    waiting, other = Club(site, 1, organiser=playing.organiser), Club(site, 0)
    other.enter(playing.organiser)
    assert playing.organiser.delete("/v1/players/me").status_code == 204
    views = [ok(site.nobody.get(club.path)) for club in (playing, waiting, other)]
    assert [(view["name"], view["status"], view["paused"], view["entrants"]) for view in views] == [
        (None, "playing", False, 3),
        (None, "cancelled", False, 1),
        ("Club evening", "open", False, 0),
    ]


def test_a_suspended_player_is_withdrawn_from_a_tournament_that_has_not_started(site):
    club, anna = Club(site, 0), site.player()
    club.enter(anna)
    why = {"reason": "other", "note": "Ticket 1"}
    ok(site.operator.post(f"/v1/operator/players/{anna.id}/suspend", why))
    assert ok(site.nobody.get(club.path))["entrants"] == 0


def test_a_suspended_player_is_not_seated_in_the_next_round_until_reinstated(site):
    club = Club(site, 4, rounds=3).start()
    anna = next(iter(club.players.values()))
    club.play_round()
    before = club.totals()
    ok(site.operator.post(f"/v1/operator/players/{anna.id}/suspend", WHY))
    club.wait()
    assert set(club.tables(2)[0]["players"]) == set(club.players) - {anna.id}
    assert club.totals()[anna.id] == before[anna.id]
    refused(anna.post(f"{club.path}/entries", {}), 403, "player_suspended")
    ok(site.operator.post(f"/v1/operator/players/{anna.id}/reinstate", WHY))
    club.enter(anna)
    club.play_round()
    club.wait()
    assert anna.id in club.tables(3)[0]["players"]
