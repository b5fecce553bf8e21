import random

import pytest
from openskill.models import PlackettLuce

from tests.support.clients import ok, seat_everyone
from tests.support.service import disagreements
from tests.zole_service.features.results.club import STAKED, delete, of_player, play, quick_matched
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.judging import as_rated
from zole_service.features.results.ratings.rating import rate, rebuild_ratings


def leaderboard(site, **query):
    return ok(site.nobody.get("/v1/leaderboard", **query))


@pytest.fixture
def season(site):
    """Eight rated tables that close in the reverse of the order they were made, not projected."""
    players, chance = site.players(5), random.Random(1)
    tables = [quick_matched(chance.sample(players, 3 + n % 3), deals=2) for n in range(8)][::-1]
    for seed, table in enumerate(tables):
        site.advance(1)
        play(site, table, seed=seed)
    return tables


def test_ratings_are_openskill_s_in_order_of_closing(site, season):
    model, expected = PlackettLuce(), {}
    for table in season:
        seats = site.operator.view(table)["seats"]
        teams = [[expected.get(seat["player"], model.rating())] for seat in seats]
        rated = model.rate(teams, scores=[seat["score"] for seat in seats])
        expected |= {seat["player"]: new for seat, (new,) in zip(seats, rated, strict=True)}
    site.run_due()
    shown = leaderboard(site)["players"]
    assert {p["player"]: p["rating"] for p in shown} == pytest.approx(
        {player: rating.ordinal() for player, rating in expected.items()}
    )
    assert [p["rating"] for p in shown] == sorted((p["rating"] for p in shown), reverse=True)
    assert leaderboard(site, after=1, limit=2) == {"players": shown[1:3], "next": 3}
    assert ok(site.nobody.get(f"/v1/players/{shown[3]['player']}/rating")) == shown[3]


@pytest.mark.lengthy
def test_ratings_do_not_depend_on_the_order_of_jobs_or_on_repeats(site, season):
    for table in season:
        rate(site.service.get(RatingsEnv), table)
    in_order = leaderboard(site)
    for seed in range(5):
        delete(site, "{ratings}*")
        for table in random.Random(seed).sample(season * 2, 16):
            rate(site.service.get(RatingsEnv), table)
        assert leaderboard(site) == in_order
    assert list(disagreements(site.service)) == []


@pytest.mark.lengthy
def test_a_rebuild_keeps_the_tables_that_were_rated_while_it_worked(site, season):
    site.run_due()
    before = leaderboard(site)
    rebuild_ratings(
        site.service.get(RatingsEnv), [as_rated(site.service.tables.load(t)) for t in season[2:5]]
    )
    assert leaderboard(site) == before
    assert site.service.redis.keys("*draft*") == []


def test_only_quick_matches_of_people_alone_are_rated(site):
    players = site.players()
    anna, rules = players[0], STAKED | {"deals": 1}
    play(site, seat_everyone(anna, players, rules=rules))
    wanted = {"rules": rules, "bots_after_seconds": 0, "bot_level": "easy"}
    with_bots = ok(anna.post("/v1/quick-match", wanted))["id"]
    site.run_due()
    play(site, with_bots)
    matched = quick_matched(players, deals=1)
    site.run_due()
    assert leaderboard(site)["players"] == []
    assert of_player(site, anna, "rating")["rank"] is None

    play(site, matched)
    play(site, [ok(p.post(f"/v1/tables/{matched}/rematch"))["id"] for p in players][-1])
    site.run_due()
    assert [player["tables"] for player in leaderboard(site)["players"]] == [1, 1, 1]
