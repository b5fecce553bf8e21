from tests.support.clients import ok, refused, seat_everyone
from tests.zole_service.features.results.club import STAKED, play, quick_matched


def test_a_profile_is_the_same_for_everyone_and_leaves_private_tables_out(site):
    players = site.players()
    anna, path = players[0], f"/v1/players/{players[0].id}"
    play(site, quick_matched(players, deals=1))
    play(site, seat_everyone(anna, players, rules=STAKED | {"deals": 2}, private=True))
    site.run_due()
    profile = ok(site.nobody.get(path))
    assert set(profile) == {"id", "name", "guest", "created_at", "rating", "statistics"}
    assert (profile["id"], profile["name"], profile["statistics"]["deals"]) == (anna.id, "Anna", 1)
    assert profile["rating"] == ok(site.nobody.get(f"{path}/rating"))
    assert ok(anna.get(path)) == ok(site.operator.get(path)) == profile


def test_an_erased_player_has_no_profile(site):
    anna = site.player()
    anna.delete("/v1/players/me")
    refused(site.nobody.get(f"/v1/players/{anna.id}"), 404, "player_not_found")
