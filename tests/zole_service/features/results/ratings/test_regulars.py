from itertools import combinations

from tests.support.service import disagreements
from tests.zole_service.features.results.club import delete, of_player
from tests.zole_service.features.results.ratings.test_leaderboards import (
    assert_survives_a_rebuild,
    board,
    play_rated,
)
from zole_service.features.results.ratings.rating import replay
from zole_service.features.results.ratings.store import RatedTable, RulesVersions
from zole_service.store_format import migrate


def after_wins(lineups):
    """The ratings after tables that were each won by the first of its players."""
    ratings = {}
    replay([RatedTable("1", players, [2, -1, -1]) for players in lineups], ratings, RulesVersions())
    return ratings


def test_the_same_friends_earn_nothing_after_three_tables(site):
    friends = site.players()
    for seed in range(3):
        play_rated(site, friends, seed)
    given = board(site.nobody)
    for seed in range(2):
        play_rated(site, friends, seed)
    assert [row["tables"] for row in given["players"]] == [3, 3, 3]
    assert board(site.nobody) == given
    play_rated(site, [*friends[:2], site.player()])
    assert of_player(site, friends[0], "rating")["tables"] == 4
    assert_survives_a_rebuild(site)


def test_ratings_that_friends_were_given_before_an_upgrade_stand(site):
    friends = site.players()
    delete(site, "rated-as-before:2")  # As in a store of format 2.
    for seed in range(5):
        play_rated(site, friends, seed)
    given = board(site.nobody)
    assert [row["tables"] for row in given["players"]] == [5, 5, 5]
    assert list(disagreements(site.service)) == []
    migrate(site.service, done=())
    assert_survives_a_rebuild(site)
    assert board(site.nobody) == given
    for seed in range(4):
        play_rated(site, friends, seed)
    assert of_player(site, friends[0], "rating")["tables"] == 8


def test_playing_on_or_taking_turns_to_win_frees_nobody():
    turns = [("a", "b", "c"), ("b", "c", "a"), ("c", "a", "b")]
    early, late = after_wins(turns), after_wins(turns * 40)
    assert [late[each][:3] for each in "abc"] == [early[each][:3] for each in "abc"]


def test_a_circle_that_changes_its_lineups_stops_earning_too():
    lineups = [("a", *pair) for pair in combinations("bcde", 2)]
    assert after_wins(lineups * 30)["a"][:3] == after_wins(lineups * 3)["a"][:3]


def test_a_friend_who_always_comes_along_is_left_out_and_strangers_still_count():
    ratings = after_wins([("a", "b", f"new-{n}") for n in range(30)])
    assert (ratings["a"].tables, ratings["b"].tables) == (30, 30)
    thrown, tied = dict(ratings), dict(ratings)
    replay([RatedTable("2", ["a", "b", "x"], [0, -9, 9])], thrown, RulesVersions())
    replay([RatedTable("2", ["a", "b", "x"], [-9, 0, 9])], tied, RulesVersions())
    assert thrown["a"] == tied["a"] != ratings["a"]
