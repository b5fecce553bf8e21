import pytest

from tests.support.clients import is_closed, ok, play_until
from tests.support.service import disagreements
from tests.zole_service.features.results.club import delete, of_player, play, quick_matched
from zole.instants import parse_instant
from zole_service.features.results.ratings.periods import period_at
from zole_service.features.results.ratings.store import Rating
from zole_service.rebuilding import rebuild
from zole_service.store_format import migrate

WHY = {"reason": "other", "note": "Ticket 1"}


def board(caller, **query):
    return ok(caller.get("/v1/leaderboard", **query))


def ids(caller, **query):
    return [row["player"] for row in board(caller, **query)["players"]]


def play_rated(site, players, seed=0):
    site.advance(1)
    play(site, quick_matched(players, deals=1), seed=seed)
    site.run_due()


def shirk(site, players, bid):
    def choose(view):
        bidding = view["deal"]["phase"] == "bidding"
        return {"type": "bid", "contract": bid} if bidding else {"type": "concede"}

    site.advance(1)
    play_until(quick_matched(players, deals=1), players, is_closed, choose)
    site.run_due()


def assert_survives_a_rebuild(site):
    def shown():
        return [board(site.nobody, period=period) for period in ("all", "week", "month")]

    before = shown()
    assert list(disagreements(site.service)) == []
    delete(site, "{ratings}*")
    rebuild(site.service, lambda *_: None)
    assert shown() == before


def test_friends_who_only_pass_are_not_rated(site):
    friends = site.players()
    for _ in range(10):
        shirk(site, friends, "pass")
    assert ids(site.nobody) == []
    assert list(disagreements(site.service)) == []


def test_conceding_costs_the_conceder_and_earns_nobody_anything(site):
    friends = site.players()
    shirk(site, friends, "zole")
    (conceder,) = board(site.nobody)["players"]
    assert conceder["rating"] < 0
    for _ in range(9):
        shirk(site, friends, "zole")
    assert all(of_player(site, friend, "rating")["rating"] <= 0 for friend in friends)
    assert_survives_a_rebuild(site)


def test_ratings_that_an_earlier_release_gave_for_passing_stand(site):
    friends = site.players()
    site.service.redis.set("zole:rated-as-before", "9")  # Every table counts, as it did then.
    shirk(site, friends, "pass")
    given = board(site.nobody)
    delete(site, "rated-as-before", "{ratings}:1:week*", "{ratings}:1:month*")
    migrate(site.service, done=())
    shirk(site, friends, "pass")
    migrate(site.service, done=())  # As a restore does.
    assert len(given["players"]) == 3
    assert board(site.nobody) == board(site.nobody, period="month") == given
    assert_survives_a_rebuild(site)


def test_suspended_and_erased_players_leave_every_board_and_the_rest_move_up(site):
    play_rated(site, site.players())
    before = board(site.nobody)["players"]
    first, second, third = ids(site.nobody)
    ok(site.operator.post(f"/v1/operator/players/{first}/suspend", WHY))
    site.operator.delete(f"/v1/operator/players/{second}")
    for period in ("all", "week", "month"):
        assert board(site.nobody, period=period)["players"] == [before[2] | {"rank": 1}]
    assert ok(site.nobody.get(f"/v1/players/{first}/rating")) == before[0] | {"rank": None}
    assert_survives_a_rebuild(site)
    ok(site.operator.post(f"/v1/operator/players/{first}/reinstate", WHY))
    assert ids(site.nobody) == ids(site.nobody, period="week") == [first, third]
    assert list(disagreements(site.service)) == []


def test_a_week_and_a_month_count_only_their_own_tables(site):
    site.time.now = parse_instant("2031-01-05T23:59:00Z")  # A Sunday.
    earlier, later = site.players(), site.players()
    play_rated(site, earlier)
    site.advance(60)
    play_rated(site, later)
    assert set(ids(site.nobody, period="week")) == {player.id for player in later}
    assert set(ids(site.nobody, period="week", previous=True)) == {player.id for player in earlier}
    assert len(ids(site.nobody, period="month")) == 6
    assert_survives_a_rebuild(site)
    site.advance(31 * 86_400)
    assert (len(ids(site.nobody, period="month")), len(ids(site.nobody))) == (0, 6)


@pytest.mark.parametrize(
    ("length", "day", "start", "end"),
    [
        ("week", "2031-01-01", "2030-12-30", "2031-01-06"),
        ("month", "2030-12-31", "2030-12-01", "2031-01-01"),
        ("month", "2032-02-29", "2032-02-01", "2032-03-01"),
    ],
)
def test_periods_follow_the_calendar(length, day, start, end):
    period = period_at(length, parse_instant(f"{day}T23:59:59.999Z"))
    assert period[1:] == tuple(parse_instant(f"{each}T00:00Z") for each in (start, end))


def give_ratings(site, skills):
    store = site.service.ratings
    assert store.write(store.revision(), [], {p: Rating(mu, 1.0, 1) for p, mu in skills.items()})


def test_the_rows_around_a_player_have_them_in_the_middle(site):
    players = [site.player() for _ in range(7)]
    give_ratings(site, {player.id: 30.0 - n for n, player in enumerate(players)})
    page = board(players[3], around="me", limit=3)
    assert ([row["rank"] for row in page["players"]], page["next"]) == ([3, 4, 5], 5)
    assert ids(site.nobody, around=players[0].id, limit=2) == [players[0].id, players[1].id]
    assert ids(site.player(), around="me") == []


def test_pages_go_by_rank_and_reading_them_stores_nothing(site):
    give_ratings(site, {f"{n:020}": 20.0 + n // 4 for n in range(12)})  # With ties.
    everyone = board(site.nobody)["players"]
    keys = set(site.service.redis.keys())
    pages = [board(site.nobody, after=after, limit=4) for after in (0, 4, 8)]
    assert [page["next"] for page in pages] == [4, 8, None]
    assert [row for page in pages for row in page["players"]] == everyone
    assert set(site.service.redis.keys()) <= keys
